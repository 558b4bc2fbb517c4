"""Files that a page refers to, named by their content so that caches never go stale."""

import hashlib
import json
import re
import zlib
from base64 import b64encode
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple, Self

HASH_LENGTH = 12
ASSET_PATH = re.compile(r"assets/[\w.-]+\.[0-9a-f]{12}\.\w+")


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:HASH_LENGTH]


class Asset(NamedTuple):
    path: str
    data: bytes

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        file = PurePosixPath(name)
        return cls(f"assets/{file.stem}.{content_hash(data)}{file.suffix}", data)

    @property
    def is_named_by_content(self) -> bool:
        return self.path.startswith("assets/")


def with_addresses(html: str, addresses: Mapping[str, str]) -> str:
    """A path holds the hash of its file, so wherever it stands, it stands for that file."""
    return ASSET_PATH.sub(lambda path: addresses.get(path[0], path[0]), html) if addresses else html


def script_json(value: object) -> str:
    """JSON that is safe inside a script element."""
    return json.dumps(value, separators=(",", ":"), sort_keys=True).replace("<", "\\u003c")


def payload_script(name: str, payload: object) -> Asset:
    """Data as a classic script, the one kind of file that a page on file:// may load."""
    script = f"labpressAsset({script_json(name)},{script_json(payload)});\n"
    return Asset.of(f"{name}.js", script.encode())


def packed_script(name: str, payload: object) -> Asset:
    """A payload script for bulky JSON, which stays small in a single file and on any host."""
    return payload_script(name, b64encode(zlib.compress(json.dumps(payload).encode(), 9)).decode())
