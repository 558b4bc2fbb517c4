"""Colours that stand for numbers, and the bar beside a plot that tells which is which."""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from lab_core.kit.display.markup import escape
from lab_core.kit.plot.paint import ink, percent
from lab_core.kit.plot.scales import Scale, tick_labels

type Band = tuple[str, float]  # a colour and its opacity

LEVELS = 24  # steps from one end of a map to the other
ROOM = 64  # pixels for one bar and ticks of up to five characters


def _ramp(anchors: str) -> tuple[Band, ...]:
    """Even steps through a few colours."""
    known, bands = [bytes.fromhex(anchor) for anchor in anchors.split()], []
    for level in range(LEVELS + 1):
        before, rest = divmod(level * (len(known) - 1), LEVELS)
        channels = zip(known[before], known[before + bool(rest)], strict=True)
        bands.append((f"#{bytes(a + (b - a) * rest // LEVELS for a, b in channels).hex()}", 1))
    return tuple(bands)


# Viridis, by Smith, van der Walt and Firing (CC0). It grows evenly lighter, so it prints in grey.
SEQUENTIAL = _ramp("440154 472d7b 3b528b 2c728e 21918c 28ae80 5ec962 addc30 fde725")
# Its middle is the page's own ground, light or dark.
DIVERGING = tuple(
    ("blue" if 2 * level > LEVELS else "orange", abs(2 * level / LEVELS - 1))
    for level in range(LEVELS + 1)
)
# For thin curves, which need colours that show on both grounds.
SHADES = _ramp("3f63c8 8d55bd cc5288 e8862f")


class ColourBar(NamedTuple):
    label: str
    scale: Scale
    bands: tuple[Band, ...]  # centred on evenly spaced values, from low to high

    def levels(self, values: np.typing.ArrayLike) -> np.ndarray:
        """The band of each value: the nearest one, or -1 for NaN."""
        steps = np.rint(self.scale.place(values).clip(0, 1) * (len(self.bands) - 1))
        return np.where(np.isnan(steps), -1, steps).astype(np.intp)


@lru_cache(maxsize=16)
def room_for(*bars: ColourBar) -> int:
    """Pixels for each. It grows in large steps, so that a plot seldom moves between frames."""
    lengths = [len(label) for bar in bars for label in tick_labels(bar.scale).values()]
    return ROOM + ROOM // 2 * ceil((max([5, *lengths]) - 5) / 4)


@lru_cache(maxsize=16)
def draw_bar(bar: ColourBar, offset: int) -> str:
    left, steps, parts = 14 + offset, len(bar.bands) - 1, []
    for level, (colour, opacity) in enumerate(bar.bands):
        top, bottom = (min(max(1 - (level + half) / steps, 0), 1) for half in (0.5, -0.5))
        parts.append(
            f'<rect x="{left}" y="{percent(top)}" width="10" height="{percent(bottom - top)}"'
            f' {ink(colour)} fill="currentColor" opacity="{opacity:.2f}"/>'
        )
    labels = tick_labels(bar.scale)
    ticks = "".join(
        f'<text x="{left + 15}" y="{percent(abs(1 - share))}" dy=".35em">{escape(label)}</text>'
        for share, label in zip(bar.scale.place([*labels]).tolist(), labels.values(), strict=True)
    )
    return (
        f'<svg x="100%" overflow="visible" shape-rendering="crispEdges">{"".join(parts)}'
        f'<g {ink("grey")} fill="currentColor">{ticks}</g></svg>'
    )
