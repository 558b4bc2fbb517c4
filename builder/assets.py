"""Files that a page refers to, named by their content so that caches never go stale."""

import hashlib
import json
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple, Self

from builder.cache import StaleCache, keep, recall, store

HASH_LENGTH = 12


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:HASH_LENGTH]


class Asset(NamedTuple):
    """`read` is lazy, so that a build need not load what the site already holds."""

    path: str
    read: Callable[[], bytes]

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        file = PurePosixPath(name)
        return cls(f"assets/{file.stem}.{content_hash(data)}{file.suffix}", lambda: data)


def script_json(value: object) -> str:
    """JSON that is safe inside a script element."""
    return json.dumps(value, separators=(",", ":"), sort_keys=True).replace("<", "\\u003c")


def payload_script(name: str, payload: object) -> Asset:
    """Data as a classic script, the one kind of file that a page on file:// may load."""
    script = f"labpressAsset({script_json(name)},{script_json(payload)});\n"
    return Asset.of(f"{name}.js", script.encode())


def packed_script(name: str, payload: object) -> Asset:
    """A payload script for bulky JSON, which stays small in a single file and on any host."""
    import base64
    import zlib

    return payload_script(
        name, base64.b64encode(zlib.compress(json.dumps(payload).encode(), 9)).decode()
    )


def cached_asset(key: str, make: Callable[[], Asset]) -> Asset:
    """An asset that is made once, and not even read unless the site lacks it."""

    def remake() -> Asset:
        asset = make()
        store("assets", key, asset.read())
        store("asset-paths", key, asset.path.encode())
        return asset

    if not (stored := recall("asset-paths", key)) or not keep("assets", key):
        return remake()
    path = stored.decode()

    def read() -> bytes:
        data = recall("assets", key)
        if data is not None and content_hash(data) in path:
            return data
        if (asset := remake()).path != path:
            raise StaleCache(path)
        return asset.read()

    return Asset(path, read)
