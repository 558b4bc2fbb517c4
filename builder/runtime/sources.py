"""The project's own files, shipped as readable text."""

import base64
import re
from collections.abc import Mapping

from builder.assets import HASH_LENGTH
from builder.cache import fingerprint
from builder.runtime.packs import PackSet, archive, modules_in, remember_packs
from builder.runtime.pyodide import cached_bytecode, compress, recipe
from builder.toolchain import SITE_ASSETS

PAGE_MODULE = SITE_ASSETS / "python/labpress_page.py"
LATER = {
    # Our chapter's labs, and the numerics that the kit does not need.
    "library": r"lab_core/(labs/|numerics/(?!(__init__|arrays|double_double|elementary)\.py))",
    "cells": r"lab_core/cells/",
}


def source_packs(sources: Mapping[str, bytes], library_first: bool) -> list[PackSet]:
    files, later = {**sources, PAGE_MODULE.name: PAGE_MODULE.read_bytes()}, []
    for name, pattern in LATER.items():
        own = {path: files.pop(path) for path in sources if re.match(pattern, path)}
        first, code = library_first and name == "library", f"{name}-bytecode"
        later += [_readable(name, own, first=first, modules=modules_in(own), needs=[code])]
        later += [_bytecode(code, own, first)]
    return [_readable("sources", files, first=True), _bytecode("bytecode", files, True), *later]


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
