"""The project's own files, shipped as readable text."""

import base64
import re
from collections.abc import Mapping
from functools import cache

from builder.assets import HASH_LENGTH
from builder.cache import fingerprint, remember
from builder.runtime.packs import PackSet, archive, modules_in, remember_packs
from builder.runtime.pyodide import cached_bytecode, compress, recipe
from builder.toolchain import SITE_ASSETS, lab_core_files

PAGE_MODULE = SITE_ASSETS / "python/labpress_page.py"
LATER = {
    # Our chapter's labs, and the numerics that the kit does not need.
    "library": r"lab_core/(labs/|numerics/(?!(__init__|arrays|double_double|elementary)\.py))",
    "cells": r"lab_core/cells/",
}


def source_packs(own: Mapping[str, bytes], library_first: bool) -> list[PackSet]:
    kit, ours = _our_packs(library_first)
    return [_readable("sources", kit | dict(own), first=True), *ours]


@cache
def _our_packs(library_first: bool) -> tuple[dict[str, bytes], list[PackSet]]:
    """The files that load at the start, and the packs of all else that is ours."""
    files = lab_core_files() | {PAGE_MODULE.name: PAGE_MODULE.read_bytes()}

    def make() -> tuple[list[str], list[PackSet]]:
        left, later = dict(files), []
        for name, pattern in LATER.items():
            own = {path: left.pop(path) for path in files if re.match(pattern, path)}
            first, code = library_first and name == "library", f"{name}-bytecode"
            later += [_readable(name, own, first=first, modules=modules_in(own), needs=[code])]
            later += [_bytecode(code, own, first)]
        return list(left), [_bytecode("bytecode", left, True), *later]

    key = fingerprint(recipe(), str(library_first), *files, *files.values())
    at_the_start, packs = remember("packs", key, make)
    return {path: files[path] for path in at_the_start}, packs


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

    def make() -> PackSet:
        blob = archive(cached_bytecode(files))
        frame = compress({"all": blob})["all"]
        return PackSet().add_compressed(name, frame, len(blob), first=first)

    return remember_packs(fingerprint(recipe(), name, str(first), *files, *files.values()), make)
