"""A mark that counts values in bins."""

from dataclasses import KW_ONLY
from functools import cached_property
from math import isqrt
from typing import Literal

import numpy as np

from lab_core.kit.plot.canvas import Canvas
from lab_core.kit.plot.marks import Bar, Tinted
from lab_core.kit.plot.paint import Colour
from lab_core.kit.plot.scales import Values, real, span_of
from lab_core.kit.record import record
from lab_core.numerics.arrays import Array

MOST_BINS = 40  # unless the author asks for more
FILLED = 0.94  # of a bin's width, so that neighbours of one height stay apart


@record
class Histogram(Tinted):
    """Values that are not finite, or outside the bins, are not counted."""

    values: Values
    label: str = ""
    _: KW_ONLY
    bins: int | Values | None = None  # how many, or their edges
    range: tuple[float, float] | None = None  # that so many bins cover
    density: bool = False  # each bar's area is its share of all the finite values
    colour: Colour | Literal["auto"] = "auto"
    opacity: float = 0.6

    def __post_init__(self) -> None:
        _ = self._bars  # so that a fault is reported at the lab's own line

    @cached_property
    def _bars(self) -> Bar:
        values = real(self.values).ravel()
        values = values[np.isfinite(values)]
        _, low, high = span_of(self.range or values)
        bins = min(isqrt(len(values)) + 1, MOST_BINS) if self.bins is None else self.bins
        counts, edges = np.histogram(values, np.asarray(bins), (low, high))
        widths = np.diff(edges)
        heights = counts / widths / max(len(values), 1) if self.density else counts
        look = {"width": FILLED * widths, "colour": self.colour, "opacity": self.opacity}
        return Bar(edges[:-1] + widths / 2, heights, self.label, **look)  # type: ignore[arg-type]

    def extent(self) -> tuple[list[Array], list[Array]]:
        return self._bars.extent()

    def data(self) -> list[Array]:
        return self._bars.data()

    def draw(self, canvas: Canvas) -> None:
        self._bars.draw(canvas)
