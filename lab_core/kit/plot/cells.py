"""A coarse grid over a plot, for finding out quickly what is drawn where.

A set of cells is an array with one number for each column, whose 64 bits are that column's rows.
"""

from collections.abc import Sequence

import numpy as np

from lab_core.kit.plot.paths import REACH, inside
from lab_core.numerics.arrays import Array, Indices

type Cells = np.typing.NDArray[np.uint64]

CELLS = 64  # along each side
COLUMNS = CELLS + 1  # the last stands for all that is outside
BELOW = np.array([(1 << row) - 1 for row in range(CELLS + 1)], dtype=np.uint64)
GAP = np.array([np.nan])
SIDES = np.array([[0.0], [1.0]])  # of a column


def within(values: Array, low: float, high: float) -> Array:
    return np.minimum(np.maximum(values, low), high)  # `clip` costs several times as much


def edges(places: Array) -> Indices:
    """The edge between cells at or before each place, and at most that of the plot."""
    return within(places, 0, CELLS).astype(np.intp)


def rows(bottom: Array, top: Array) -> Cells:
    return BELOW[edges(top)] & ~BELOW[edges(bottom)]


def outlines(curves: Sequence[tuple[Array, Array]]) -> tuple[Array, Array]:
    """The least and greatest height of each curve in each column, in cells.

    A curve with several rows of heights is taken to fill the space between them.
    """
    strands = [
        (owner, across, heights)
        for owner, (across, up) in enumerate(curves)
        for heights in ([up] if up.ndim == 1 else [np.fmin.reduce(up), np.fmax.reduce(up)])
    ]
    owners = np.array([each[0] for each in strands]).repeat([len(each[1]) + 1 for each in strands])
    joined = [np.concatenate([a for one in strands for a in (one[axis], GAP)]) for axis in (1, 2)]
    xs, ys = within(np.array(joined), -REACH, REACH) * CELLS
    # A segment leads from each point to the next. Before a gap it has no length.
    known = np.isfinite(xs + ys)
    [start] = known.nonzero()
    end = start + known[start + 1]
    columns = within(np.floor(xs[np.array([start, end])]), -1, CELLS).astype(np.intp)
    first, counts = np.minimum(*columns), abs(columns[1] - columns[0]) + 1
    # Each is cut into a piece for each column that it crosses.
    start, end = start.repeat(counts), end.repeat(counts)
    column = (first + counts - counts.cumsum()).repeat(counts) + np.arange(len(start))
    x, y = xs[start], ys[start]
    heights = y + within((column + SIDES - x) / (xs[end] - x + 1e-99), 0, 1) * (ys[end] - y)
    low, high = np.full(len(curves) * COLUMNS, np.inf), np.full(len(curves) * COLUMNS, -np.inf)
    place = owners[start] * COLUMNS + column  # column -1 is the outside of the curve before
    np.minimum.at(low, place, np.minimum(*heights))
    np.maximum.at(high, place, np.maximum(*heights))
    return low.reshape(-1, COLUMNS), high.reshape(-1, COLUMNS)


def cells_at(across: Array, up: Array) -> Cells:
    shown = inside(across, up)
    row = np.minimum(up[shown] * CELLS, CELLS - 1)
    cells = np.zeros(COLUMNS, dtype=np.uint64)
    np.bitwise_or.at(cells, edges(across[shown] * (CELLS - 0.01)), rows(row, row + 1))
    return cells


class Spans:
    """An array of runs of columns, each from a left edge to a right one."""

    def __init__(self, left: Array, right: Array) -> None:
        self._edges = edges(np.stack([left, right], axis=-1))

    def columns(self, *index: int) -> slice:
        return slice(*self._edges[index])

    def meet(self, cells: Cells) -> Cells:
        """The rows in which each run meets any of these cells."""
        met: Cells = np.bitwise_or.reduceat(cells, self._edges.ravel())
        return met.reshape(self._edges.shape)[..., 0]
