"""A mark that shows a grid of values as shades."""

from dataclasses import KW_ONLY

import numpy as np

from lab_core.kit.display.numbers import rounded
from lab_core.kit.plot import paths
from lab_core.kit.plot.canvas import SWATCH, Canvas, fill
from lab_core.kit.plot.marks import Mark
from lab_core.kit.plot.scales import Values, floats
from lab_core.kit.record import record
from lab_core.numerics.arrays import Array

SHADES = 12
MOST_CELLS = 250_000


@record
class HeatMap(Mark):
    """values[row, column] as shades, with row 0 at the bottom: blue above centre, else orange."""

    values: Values
    label: str = ""
    _: KW_ONLY
    x: tuple[float, float] | None = None  # outer edges; by default cells centre on their indices
    y: tuple[float, float] | None = None
    centre: float = 0  # the value that gets no shade
    limit: float | None = None  # the distance from it that gets the darkest shade

    def __post_init__(self) -> None:
        values = floats(self.values)
        if values.ndim != 2 or not 0 < values.size <= MOST_CELLS:
            raise ValueError(f"HeatMap needs a two-dimensional array of 1 to {MOST_CELLS:,} values")

    def _edges(self) -> tuple[Array, Array]:
        rows, columns = floats(self.values).shape
        x, y = self.x or (-0.5, columns - 0.5), self.y or (-0.5, rows - 0.5)
        return np.linspace(x[0], x[1], columns + 1), np.linspace(y[0], y[1], rows + 1)

    def extent(self) -> tuple[list[Array], list[Array]]:
        x, y = self._edges()
        return [x], [y]

    def data(self) -> list[Array]:
        x, y = ((edges[1:] + edges[:-1]) / 2 for edges in self._edges())
        return [np.tile(x, len(y)), np.repeat(y, len(x)), floats(self.values).ravel()]

    def draw(self, canvas: Canvas) -> None:
        values = floats(self.values) - self.centre
        limit = self.limit or float(abs(values[np.isfinite(values)]).max(initial=0)) or 1
        shades = np.rint(np.nan_to_num(values / limit).clip(-1, 1) * SHADES)
        x_edges, y_edges = self._edges()
        across, up = canvas.x.place(x_edges), canvas.y.place(y_edges)
        for shade in range(-SHADES, SHADES + 1):
            turns = np.diff(shades == shade, axis=1, prepend=False, append=False)
            row, column = np.nonzero(turns)  # in pairs: where each run starts and ends
            if shade and len(row):
                path = paths.boxes(
                    across[column[::2]], across[column[1::2]], up[row[::2]], up[row[::2] + 1]
                )
                colour = "blue" if shade > 0 else "orange"
                canvas.shapes.append(fill(path, colour, abs(shade) / SHADES))
        keys = [-1, -0.5] * bool((shades < 0).any()) + [0.5, 1] * bool((shades > 0).any())
        for key in keys:
            swatch = fill(SWATCH, "blue" if key > 0 else "orange", abs(key))
            prefix = f"{self.label} " if key == keys[0] and self.label else ""
            canvas.legend.append(
                (swatch, prefix + rounded(self.centre + key * limit, 4 if self.centre else 2))
            )
