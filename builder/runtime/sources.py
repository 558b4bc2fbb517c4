"""The project's own files, shipped as readable text."""

import base64
import re
from collections.abc import Mapping
from pathlib import Path

from builder.assets import HASH_LENGTH
from builder.cache import fingerprint
from builder.runtime.packs import PackSet, archive, modules_in, remember_packs
from builder.runtime.pyodide import cached_bytecode, compress, recipe

PAGE_MODULE = Path(__file__).with_name("labpress_page.py")
# Our chapter's labs, and the numerics that the kit does not need.
LIBRARY = re.compile(
    r"lab_core/(labs/|numerics/(?!(__init__|arrays|double_double|elementary)\.py))"
)


def source_packs(sources: Mapping[str, bytes], library_first: bool) -> list[PackSet]:
    library = {path: data for path, data in sources.items() if LIBRARY.match(path)}
    files = {path: data for path, data in sources.items() if path not in library}
    files[PAGE_MODULE.name] = PAGE_MODULE.read_bytes()
    packs = [_readable("sources", files, first=True), _bytecode("bytecode", files, first=True)]
    if library:
        facts = {"modules": modules_in(library), "needs": ["library-bytecode"]}
        packs.append(_readable("library", library, first=library_first, **facts))
        packs.append(_bytecode("library-bytecode", library, first=library_first))
    return packs


def _readable(name: str, files: Mapping[str, bytes], **facts: object) -> PackSet:
    listing = {path: _text_or_base64(data) for path, data in files.items()}
    paths = sorted(files)
    stamp = fingerprint(*paths, *map(files.__getitem__, paths))[:HASH_LENGTH]
    return PackSet().add(name, [listing], stamp, **facts)


def _text_or_base64(data: bytes) -> str | dict[str, str]:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(data).decode()}


def _bytecode(name: str, files: Mapping[str, bytes], first: bool) -> PackSet:
    """Only for labpress's own code: an author's edit should not wait for Pyodide to start."""
    ours = {
        path: data
        for path, data in sorted(files.items())
        if path.startswith(("lab_core/", PAGE_MODULE.name)) and path.endswith(".py")
    }

    def make() -> PackSet:
        blob = archive(cached_bytecode(ours))
        return PackSet().add_compressed(name, compress({"all": blob})["all"], len(blob))

    packs = remember_packs(fingerprint(recipe("sources"), name, *ours, *ours.values()), make)
    packs.packs[name]["first"] = first
    return packs
