"""A pack is what the worker loads in one go. It travels as one or more script assets."""

import base64
import json
import re
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from typing import Any, Self

from builder.assets import Asset, content_hash, payload_script
from builder.cache import locked, recall, remember
from builder.listing import Files

PART_BYTES = 800_000  # a megabyte as text, which the page's thread handles in milliseconds


class PackSet:
    """Once it is made, pages and threads share it, so it must not change."""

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

    def with_facts(self, names: Iterable[str], **facts: object) -> Self:
        """A copy, in which the packs of those names have these too."""
        other, chosen = copy(self), set(names)
        other.packs = {n: pack | facts if n in chosen else pack for n, pack in self.packs.items()}
        return other

    def as_files(self) -> Files:
        index = json.dumps({"packs": self.packs, "modules": self.modules})
        return {"packs.json": index.encode(), **dict(self.assets)}

    @classmethod
    def from_files(cls, files: Files) -> Self:
        self, index = cls(), json.loads(files["packs.json"])
        self.packs, self.modules = index["packs"], index["modules"]
        paths = [part["path"] for pack in self.packs.values() for part in pack["parts"]]
        self.assets = [Asset(path, files[path]) for path in paths]
        return self


def notice(title: str, text: str) -> str:
    return f"{'=' * 78}\n{title}\n{'=' * 78}\n\n{text.strip()}\n\n\n"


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


def remember_once[Made](key: str, make: Callable[[], Made]) -> Made:
    known: Made | None = recall("packs", key)
    if known:
        return known
    with locked("packs", key):  # a second build waits for the first one's work
        return remember("packs", key, make)
