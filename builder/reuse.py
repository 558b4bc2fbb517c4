"""A book's pages are kept, and one is made again only if an answer on its trail has changed."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from typing import Any

from builder.assets import Asset
from builder.cache import recall, store
from builder.fingerprints import fingerprint
from builder.trail import Question, following


class Dropped(Exception):
    """The cache no longer has an asset."""


class PageCache:
    """Pages share assets, so each asset is stored once, and a stored page holds only its path."""

    def __init__(self, place: str, version: str) -> None:
        """`place` names the book. `version` is a hash of the inputs that no trail records."""
        self._place, self._version = place, version
        self._assets: dict[str, Asset] = {}

    def reused[T](self, name: str, make: Callable[[], T], answer: Callable[[Question], str]) -> T:
        """What `make` gave last time, if `answer` still agrees with its trail, or else anew."""
        slot = fingerprint(self._place, name)
        version, trail, packed = recall("pages", slot) or ("", {}, b"")
        if version == self._version and all(answer(asked) == told for asked, told in trail.items()):
            with suppress(Dropped):
                kept: T = _Unpacker(packed, self._fetch).load()
                return kept
        with following() as trail:
            _Packer(file := BytesIO(), self._keep).dump(make())
        store("pages", slot, (self._version, trail, file.getvalue()))
        made: T = _Unpacker(file.getvalue(), self._fetch).load()
        return made

    def _keep(self, asset: Asset) -> None:
        try:
            self._fetch(asset.path)
        except Dropped:
            store("pages", asset.path, self._assets.setdefault(asset.path, asset))

    def _fetch(self, path: str) -> Asset:
        if not (asset := self._assets.get(path) or recall("pages", path)):
            raise Dropped
        return self._assets.setdefault(path, asset)


class _Packer(pickle.Pickler):
    def __init__(self, file: BytesIO, keep: Callable[[Asset], None]) -> None:
        super().__init__(file)
        self._keep = keep

    def persistent_id(self, part: Any) -> str | None:
        if not (isinstance(part, Asset) and part.is_named_by_content):
            return None
        self._keep(part)
        return part.path


class _Unpacker(pickle.Unpickler):
    def __init__(self, packed: bytes, fetch: Callable[[str], Asset]) -> None:
        super().__init__(BytesIO(packed))
        self._fetch = fetch

    def persistent_load(self, path: str) -> Asset:
        return self._fetch(path)
