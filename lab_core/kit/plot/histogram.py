"""A mark that counts values in bins."""

from dataclasses import KW_ONLY
from functools import cached_property
from math import ceil, isqrt
from typing import Literal

import numpy as np

from lab_core.kit.plot.canvas import Canvas
from lab_core.kit.plot.marks import Bar, Tinted
from lab_core.kit.plot.paint import Colour
from lab_core.kit.plot.scales import Values, floats, span_of, take_ends
from lab_core.kit.record import record
from lab_core.numerics.arrays import Array

MOST_BINS = 40  # unless the author asks for more
LARGEST_COUNT = 1e15  # beyond it, every float looks whole
FILLED = 0.94  # of a bin's width, so that neighbours of one height stay apart


@record
class Histogram(Tinted):
    """It counts as `np.histogram` does, but passes over values that are not finite."""

    values: Values
    label: str = ""
    _: KW_ONLY
    bins: int | str | Values | None = None  # how many, their edges, or one of NumPy's rules
    range: tuple[float, float] | None = None  # that so many bins cover
    density: bool = False  # the bars' areas add up to 1
    colour: Colour | Literal["auto"] = "auto"
    opacity: float = 0.6

    def __post_init__(self) -> None:
        take_ends(self, "range")
        _ = self._bars  # so that a fault is reported at the lab's own line

    @cached_property
    def _bars(self) -> Bar:
        values = floats(self.values).ravel()
        values = values[np.isfinite(values)]
        counts, edges = np.histogram(values, self._edges(values))
        if not np.isfinite(edges).all():
            raise ValueError("the edges of a Histogram's bins must be finite")
        widths = np.diff(edges)
        heights = counts / widths / (counts.sum() or 1) if self.density else counts
        look = {"width": FILLED * widths, "colour": self.colour, "opacity": self.opacity}
        return Bar(edges[:-1] + widths / 2, heights, self.label, **look)  # type: ignore[arg-type]

    def _edges(self, values: Array) -> Array:
        if self.bins is not None:
            return np.histogram_bin_edges(values, self.bins, self.range)  # type: ignore[arg-type]
        _, low, high = span_of(self.range or values)
        count = min(isqrt(len(values)) + 1, MOST_BINS)
        if self.range or not len(values) or max(-low, high) > LARGEST_COUNT or (values % 1).any():
            return np.linspace(low, high, count + 1)
        # Bins that held one and two whole numbers by turns would show peaks that are not there.
        low, span = values.min(), np.ptp(values) + 1
        width = 1 if span <= max(MOST_BINS, isqrt(len(values))) else ceil(span / count)
        return floats(low - 0.5 + width * np.arange(ceil(span / width) + 1))

    def extent(self) -> tuple[list[Array], list[Array]]:
        return self._bars.extent()

    def data(self) -> list[Array]:
        return self._bars.data()

    def draw(self, canvas: Canvas) -> None:
        self._bars.draw(canvas)
