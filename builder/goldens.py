"""Goldens, which a build writes and `verify` reads, and the index that lists their files."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from builder.assets import Asset

INDEX_FILE = "goldens.json"
INDEX_VERSION = 1


class Golden(NamedTuple):
    """A request, and the reply that the page must give."""

    name: str
    request: dict[str, Any]
    reply: str
    tolerance: float | None = None


def golden_file(name: str, goldens: Iterable[Golden]) -> Asset:
    lines = ",\n".join(json.dumps(golden._asdict(), sort_keys=True) for golden in goldens)
    return Asset.of(f"goldens-{name}.json", f"[\n{lines}\n]\n".encode())


def golden_index(
    goldens: Sequence[Asset], sources: Mapping[str, bytes], assets: list[Asset]
) -> Asset:
    code = {
        path: text.decode(errors="replace")
        for path, text in sources.items()
        if path.endswith(".py")
    }
    index = {
        "version": INDEX_VERSION,
        "goldens": [golden.path for golden in goldens],
        "sources": code,
        "assets": sorted({asset.path for asset in [*assets, *goldens]}),
    }
    return Asset(INDEX_FILE, json.dumps(index).encode())
