"""A record of one build's baking and drawing, which stands in for them in the next.

A drawing may depend on those before it, so the record serves only until the first request that
differs. Then the embeds are baked after all. Work that met a problem is never recorded.
"""

import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from builder.assets import Asset
from builder.cache import StaleCache, recall, store
from builder.document.embed import Draw, Embed
from builder.embeds import Baked
from builder.problems import Problems


class Drawing(NamedTuple):
    place: int  # of the embed, in reading order
    body: str
    html: str


class Replay:
    def __init__(
        self, key: str, embeds: list[Embed], bake: Callable[[], Baked], problems: Problems
    ) -> None:
        self._key, self._embeds, self._bake, self._problems = key, embeds, bake, problems
        self._places = {embed: place for place, embed in enumerate(embeds)}
        self._recorded: list[Drawing] = []
        self._drawn: list[Drawing] = []
        self._replaying = self._troubled = False

    def baked(self) -> Baked:
        drawers: dict[str, Draw] = {embed.kind: self._draw for embed in self._embeds}
        if not (record := recall("drawings", self._key)):
            return replace(self._real, drawers=drawers)
        stored: tuple[Baked, list[str], list[str], list[Drawing]] = pickle.loads(record)
        baked, asset_paths, golden_paths, self._recorded = stored
        self._replaying = True
        assets, goldens = ([*map(self._asset, paths)] for paths in (asset_paths, golden_paths))
        return replace(baked, drawers=drawers, assets=assets, goldens=goldens)

    def save(self) -> None:
        if not (self._replaying or self._troubled):
            baked = self._real
            paths = ([asset.path for asset in files] for files in (baked.assets, baked.goldens))
            plain = replace(baked, drawers={}, assets=[], goldens=[])
            store("drawings", self._key, pickle.dumps((plain, *paths, self._drawn)))

    @cached_property
    def _real(self) -> Baked:
        return self._watched(self._bake)

    def _draw(self, embed: Embed, body: str) -> str:
        place, count = self._places[embed], len(self._drawn)
        expected = self._recorded[count] if count < len(self._recorded) else None
        if self._replaying and expected and (expected.place, expected.body) == (place, body):
            self._drawn.append(expected)
            return expected.html
        if self._replaying:
            self._replaying = False
            for earlier in self._drawn:
                self._real.draw(self._embeds[earlier.place], earlier.body)
        html = self._watched(partial(self._real.draw, embed, body))
        self._drawn.append(Drawing(place, body, html))
        return html

    def _watched[Result](self, work: Callable[[], Result]) -> Result:
        before = len(self._problems.found)
        result = work()
        self._troubled |= len(self._problems.found) > before
        return result

    def _asset(self, path: str) -> Asset:
        def read() -> bytes:
            for asset in [*self._real.assets, *self._real.goldens]:
                if asset.path == path:
                    with suppress(StaleCache):
                        return asset.read()
            store("drawings", self._key, b"")
            raise StaleCache(path)

        return Asset(path, read)
