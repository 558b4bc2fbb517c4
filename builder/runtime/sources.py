"""Our Python and the project's own files, shipped as readable text."""

import base64
import re
from collections.abc import Mapping
from functools import cache

from builder.assets import HASH_LENGTH
from builder.fingerprints import fingerprint
from builder.listing import Files
from builder.runtime.interpreter import finished_packs
from builder.runtime.packs import PackSet, modules_in
from builder.toolchain import SITE_ASSETS, lab_core_files

PAGE_MODULES = sorted(SITE_ASSETS.glob("python/*.py"))
LATER = {
    # Our chapter's labs, and the numerics that the kit does not need.
    "library": r"lab_core/(labs/|numerics/(?!(__init__|arrays|double_double|elementary)\.py))",
    "cells": r"lab_core/cells/",
    # What compares replies, and what only Matplotlib's figures need.
    "kit-rest": r"lab_core/kit/(state/reachable|figures/(content|panel|picture|saved|sketches)"
    r"|replies/(abridged|allowance|causes|checks|clues|compare|likeness|numerals))",
}
OWN = "sources"  # the pack of the project's files
READABLE = (OWN, "kit", *LATER)
NEEDS = {"cells": ["kit-rest", "kit-rest-bytecode"]}


@cache
def our_files() -> dict[str, Files]:
    """By the names of their packs."""
    kit = lab_core_files() | {file.name: file.read_bytes() for file in PAGE_MODULES}
    later = {
        name: {path: kit.pop(path) for path in list(kit) if re.match(pattern, path)}
        for name, pattern in LATER.items()
    }
    return {"kit": kit} | later


def source_packs(own: Mapping[str, bytes], library_first: bool) -> list[PackSet]:
    return [_readable(OWN, own, first=True), *_our_packs(library_first)]


@cache
def _our_packs(library_first: bool) -> list[PackSet]:
    packs = []
    for name, files in our_files().items():
        first, code = name == "kit" or (library_first and name == "library"), f"{name}-bytecode"
        needs = [code, *NEEDS.get(name, ())]
        on_import = {"modules": modules_in(files), "needs": needs} if name in LATER else {}
        packs += [_readable(name, files, first=first, **on_import)]
        packs += [finished_packs(name).with_facts([code], first=first)]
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
