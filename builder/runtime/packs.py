"""A pack is what the worker loads in one go. It travels as one or more script assets."""

import base64
import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from builder.assets import Asset, content_hash, payload_script
from builder.cache import locked, recall, remember

PART_BYTES = 800_000  # a megabyte as text, which the page's thread handles in milliseconds


class PackSet:
    def __init__(self, notices: str = "") -> None:
        self.packs: dict[str, dict[str, Any]] = {}  # as the page's config has them
        self.assets: list[Asset] = []
        self.notices = notices
        self.modules: list[str] = []  # all that they make importable, where that is known
        self.places: dict[str, str] = {}  # a package's folders and large files, with their packs

    def add(self, name: str, parts: Iterable[object], stamp: str, **facts: object) -> Self:
        """The stamp stands in each part and in the page, which so notices a stale file."""
        assets = [
            payload_script(f"{name}-{number}", {"stamp": stamp, "data": part})
            for number, part in enumerate(parts, 1)
        ]
        listed = [{"path": asset.path, "size": len(asset.data)} for asset in assets]
        self.packs[name] = {"stamp": stamp, "parts": listed, **facts}
        self.assets += assets
        return self

    def add_compressed(self, name: str, data: bytes, size: int, **facts: object) -> Self:
        """`data` unpacks to `size` bytes. It travels as base 85, with "." in place of "<"."""
        parts = (
            base64.b85encode(data[start : start + PART_BYTES]).decode().replace("<", ".")
            for start in range(0, len(data), PART_BYTES)
        )
        return self.add(name, parts, content_hash(data), size=size, **facts)


def module_name(path: str) -> str | None:
    """The module that a file on sys.path holds, if any."""
    found = re.fullmatch(r"([\w/-]+?)(/__init__)?\.(pyc?|([\w-]+\.)?so)", path)
    return found[1].replace("/", ".") if found else None


def modules_in(paths: Iterable[str]) -> list[str]:
    """What a pack lists, so that an import can fetch it. A package stands for its own modules."""
    names = set(filter(None, map(module_name, paths)))
    return sorted(name for name in names if name.rpartition(".")[0] not in names)


def archive(files: Mapping[str, bytes]) -> bytes:
    """A line of JSON with each file's path and size, then the files' bytes."""
    paths = sorted(files)
    index = json.dumps([[path, len(files[path])] for path in paths], separators=(",", ":"))
    return b"".join([index.encode(), b"\n", *(files[path] for path in paths)])


def remember_packs(key: str, make: Callable[[], PackSet]) -> PackSet:
    known: PackSet | None = recall("packs", key)
    if known:
        return known
    with locked("packs", key):  # a second build waits for the first one's work
        return remember("packs", key, make)
