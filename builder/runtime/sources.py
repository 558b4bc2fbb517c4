"""The project's own files, shipped as readable text."""

import base64
from collections.abc import Mapping
from pathlib import Path

from builder.assets import HASH_LENGTH
from builder.cache import fingerprint
from builder.runtime.packs import PackSet, archive, remember_packs
from builder.runtime.pyodide import cached_bytecode, compress, recipe

PAGE_MODULE = Path(__file__).with_name("labpress_page.py")


def source_packs(sources: Mapping[str, bytes]) -> list[PackSet]:
    files = {**sources, PAGE_MODULE.name: PAGE_MODULE.read_bytes()}
    return [_readable(files), _bytecode(files)]


def _readable(files: Mapping[str, bytes]) -> PackSet:
    listing = {path: _text_or_base64(data) for path, data in files.items()}
    paths = sorted(files)
    stamp = fingerprint(*paths, *map(files.__getitem__, paths))[:HASH_LENGTH]
    return PackSet().add("sources", [listing], stamp)


def _text_or_base64(data: bytes) -> str | dict[str, str]:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(data).decode()}


def _bytecode(files: Mapping[str, bytes]) -> PackSet:
    """Only for labpress's own code: an author's edit should not wait for Pyodide to start."""
    ours = {
        path: data
        for path, data in sorted(files.items())
        if path.startswith(("lab_core/", PAGE_MODULE.name)) and path.endswith(".py")
    }

    def make() -> PackSet:
        blob = archive(cached_bytecode(ours))
        return PackSet().add_compressed("bytecode", compress({"all": blob})["all"], len(blob))

    return remember_packs(fingerprint(recipe("sources"), *ours, *ours.values()), make)
