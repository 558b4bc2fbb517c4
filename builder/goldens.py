"""Goldens, which a build writes and `verify` reads, and the index that lists their files."""

import json
import lzma
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from builder.assets import Asset
from builder.toolchain import lab_core_files

if TYPE_CHECKING:  # it would bring half of the kit
    from lab_core.kit.lab import Tolerance

INDEX_FILE = "goldens.json"
INDEX_VERSION = 2


class Golden(NamedTuple):
    """A request, and the reply that the page must give."""

    name: str
    request: dict[str, Any]
    reply: str  # as much of it as its tolerance needs
    tolerance: "Tolerance" = None
    digest: str = ""  # of the whole reply
    clues: Mapping[str, Sequence[tuple[str, int]]] = {}  # from `watch`, to explain a difference
    extra: bool = False  # a state that the build or the prose chose, and not the lab
    untried: str = ""  # why there is no reply


class PageGoldens(NamedTuple):
    url: str
    source: str
    goldens: Sequence[str]  # the paths of their files
    sources: Mapping[str, str]  # the author's Python that made them


def golden_file(name: str, goldens: Iterable[Golden]) -> Asset:
    """A line of JSON for each. Such files can be joined without being opened."""
    text = "".join(json.dumps(golden._asdict(), sort_keys=True) + "\n" for golden in goldens)
    preset = 6 if len(text) > 100_000 else 0  # the higher one is slow to start
    return Asset.of(f"goldens-{name}.xz", lzma.compress(text.encode(), preset=preset))


def python_in(files: Mapping[str, bytes]) -> dict[str, str]:
    return {path: files[path].decode(errors="replace") for path in files if path.endswith(".py")}


def golden_index(pages: Sequence[PageGoldens], assets: Iterable[str]) -> Asset:
    index = {
        "version": INDEX_VERSION,
        "pages": [page._asdict() for page in pages],
        "sources": python_in(lab_core_files()),
        "assets": sorted(assets),
    }
    return Asset(INDEX_FILE, json.dumps(index).encode())
