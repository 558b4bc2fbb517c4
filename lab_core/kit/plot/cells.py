"""A coarse grid over a plot, for finding out quickly what is drawn where.

A set of cells is an array with one number for each column, whose 64 bits are that column's rows.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from lab_core.kit.plot.paths import REACH, inside, within
from lab_core.numerics.arrays import Array, Indices, constant

type Cells = np.typing.NDArray[np.uint64]

CELLS = 64  # along each side
COLUMNS = CELLS + 1  # the last stands for all that is outside
BELOW = np.array([(1 << row) - 1 for row in range(CELLS + 1)], dtype=np.uint64)
GAP = np.array([np.nan])
SIDES = np.array([[0.0], [1.0]])  # of a column
UNCROSSED = np.array([[np.inf], [-np.inf]])  # the least and greatest height in an empty column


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
    joined = [np.concatenate([a for one in strands for a in (one[axis], GAP)]) for axis in (1, 2)]
    xs, ys = within(np.array(joined), -REACH, REACH) * constant(CELLS)
    xs[np.isnan(ys)] = np.nan
    lengths = tuple([(owner, len(across) + 1) for owner, across, _ in strands])
    start, end, shares, place = _pieces(xs.tobytes(), lengths)
    y = ys[start]
    left, right = y + shares * (ys[end] - y)
    low, high = UNCROSSED.repeat(len(curves) * COLUMNS, axis=1)
    np.minimum.at(low, place, np.minimum(left, right))
    np.maximum.at(high, place, np.maximum(left, right))
    return low.reshape(-1, COLUMNS), high.reshape(-1, COLUMNS)


@lru_cache(maxsize=4)  # most edits move a curve's points only up or down
def _pieces(
    across: bytes, strands: tuple[tuple[int, int], ...]
) -> tuple[Indices, Indices, Array, Indices]:
    """Each segment, cut into a piece for each column that it crosses.

    A piece has its segment's two points, how far between them it begins and ends, and its place
    among the columns of all curves. A strand has its curve's number, and its count of points.
    """
    xs = np.frombuffer(across)
    owners = np.array([owner for owner, _ in strands]).repeat([count for _, count in strands])
    # A segment leads from each point to the next. Before a gap it has no length.
    known = np.isfinite(xs)
    [start] = known.nonzero()
    end = start + known[start + 1]
    columns = within(np.floor(xs[np.array([start, end])]), -1, CELLS).astype(np.intp)
    first, counts = np.minimum(*columns), abs(columns[1] - columns[0]) + 1
    start, end = start.repeat(counts), end.repeat(counts)
    column = (first + counts - counts.cumsum()).repeat(counts) + np.arange(len(start))
    x = xs[start]
    shares = within((column + SIDES - x) / (xs[end] - x + 1e-99), 0, 1)
    # Column -1 is the outside of the curve before.
    return start, end, shares, owners[start] * COLUMNS + column


def cells_at(dots: Sequence[tuple[Array, Array]]) -> Cells:
    cells = np.zeros(COLUMNS, dtype=np.uint64)
    if dots:
        across, up = map(np.concatenate, zip(*dots, strict=True))
        shown = inside(across, up)
        row = within(up[shown] * constant(CELLS), -1, CELLS - 1)
        column = edges(across[shown] * constant(CELLS - 0.01))
        np.bitwise_or.at(cells, column, rows(row, row + constant(1)))
    return cells


class Spans:
    """Runs of columns, each from a left edge to a right one. Many of them are the same."""

    def __init__(self, left: Array, right: Array) -> None:
        runs = edges(left) * COLUMNS + edges(right)
        [distinct] = np.bincount(runs).nonzero()
        self._edges = np.array(np.divmod(distinct, COLUMNS)).ravel("F")  # left, right, left, …
        self._places = 2 * distinct.searchsorted(runs)

    def columns(self, index: int) -> slice:
        place = self._places.item(index)
        return slice(self._edges.item(place), self._edges.item(place + 1))

    def meet(self, cells: Cells) -> Cells:
        """The rows in which each run meets any of these cells."""
        met: Cells = np.bitwise_or.reduceat(cells, self._edges)
        return met[self._places]
