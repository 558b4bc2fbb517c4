"""A mark that shows a grid of values as colours."""

from dataclasses import KW_ONLY
from functools import cached_property
from typing import Literal

import numpy as np

from lab_core.kit.options import one_of
from lab_core.kit.plot import paths
from lab_core.kit.plot.canvas import Canvas
from lab_core.kit.plot.colour_bar import DIVERGING, LEVELS, SEQUENTIAL, ColourBar
from lab_core.kit.plot.marks import Mark
from lab_core.kit.plot.paint import fill
from lab_core.kit.plot.scales import Values, floats, span_of, take_ends
from lab_core.kit.record import record
from lab_core.numerics.arrays import Array

MOST_CELLS = 250_000


@record
class HeatMap(Mark):
    """values[row, column] as colours, with row 0 at the bottom. NaN leaves a cell empty."""

    snug = True

    values: Values
    label: str = ""
    _: KW_ONLY
    x: tuple[float, float] | None = None  # outer edges; by default cells centre on their indices
    y: tuple[float, float] | None = None
    colours: Literal["diverging", "sequential"] = "diverging"
    centre: float = 0  # of a diverging map: blue above it, orange below
    limit: float | None = None  # the distance from it that gets the darkest shade
    range: tuple[float, float] | None = None  # of a sequential map; by default, that of the values

    def __post_init__(self) -> None:
        if self._values.ndim != 2 or not 0 < self._values.size <= MOST_CELLS:
            raise ValueError(f"HeatMap needs a two-dimensional array of 1 to {MOST_CELLS:,} values")
        take_ends(self, "x", "y", "range")
        one_of(("diverging", "sequential"), "colour map", self.colours)
        if self.range if self.colours == "diverging" else self.centre or self.limit:
            raise ValueError(
                'a diverging HeatMap takes `centre` and `limit`, and colours="sequential" `range`'
            )

    @cached_property
    def _values(self) -> Array:
        return floats(self.values)

    def _edges(self) -> tuple[Array, Array]:
        rows, columns = self._values.shape
        x, y = self.x or (-0.5, columns - 0.5), self.y or (-0.5, rows - 0.5)
        return np.linspace(x[0], x[1], columns + 1), np.linspace(y[0], y[1], rows + 1)

    def extent(self) -> tuple[list[Array], list[Array]]:
        x, y = self._edges()
        return [x], [y]

    def data(self) -> list[Array]:
        x, y = ((edges[1:] + edges[:-1]) / 2 for edges in self._edges())
        return [np.tile(x, len(y)), np.repeat(y, len(x)), self._values.ravel()]

    def _bar(self) -> ColourBar:
        if self.colours == "sequential":
            return ColourBar(self.label, span_of(self.range or self._values), SEQUENTIAL)
        offsets = self._values[np.isfinite(self._values)] - self.centre
        limit = self.limit or float(abs(offsets).max(initial=0)) or 1
        ends = floats([self.centre - limit, self.centre + limit])
        if self.limit or (offsets < -limit / LEVELS).any():
            return ColourBar(self.label, span_of(ends), DIVERGING)
        return ColourBar(self.label, span_of([self.centre, ends[1]]), DIVERGING[LEVELS // 2 :])

    def draw(self, canvas: Canvas) -> None:
        bar = self._bar()
        levels = bar.levels(self._values)
        x_edges, y_edges = self._edges()
        across, up = canvas.x.place(x_edges), canvas.y.place(y_edges)
        # Neighbours in a row that have one colour are one box.
        row, first = np.diff(levels, axis=1, prepend=-2).nonzero()
        last = np.append(first[1:], 0)
        last[last == 0] = levels.shape[1]
        level_of, cells = levels[row, first], ""
        corners = across[first], across[last], up[row], up[row + 1]
        for level, (colour, opacity) in enumerate(bar.bands):
            if opacity and (own := level_of == level).any():
                cells += fill(paths.boxes(*(side[own] for side in corners)), colour, opacity)
        canvas.shapes.append(f'<g shape-rendering="crispEdges">{cells}</g>')
        canvas.bars[bar] = None
