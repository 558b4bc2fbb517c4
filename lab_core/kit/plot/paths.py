"""SVG path data for positions given as shares of the plot's width and height."""

from itertools import pairwise

import numpy as np

from lab_core.kit.plot.memory import remembered
from lab_core.numerics.arrays import Array, Mask, constant

GRID = 2000  # path coordinates are whole numbers on this grid, finer than any screen's pixels
REACH = 40.0  # plot sizes; far enough that a clipped segment keeps its direction
COLUMNS = 700  # about one for each pixel of the widest plot
MOST_DOTS = 4000


def within(values: Array, low: float, high: float) -> Array:
    return np.minimum(np.maximum(values, constant(low)), constant(high))  # quicker than `clip`


def _grid(across: Array, up: Array) -> np.ndarray:
    points = within(np.array([across, constant(1) - up]), -REACH, REACH)
    grid: np.ndarray = np.rint(points * constant(GRID))
    return grid.T.astype(np.int32, order="C")


def _each(pattern: str, rows: np.ndarray) -> str:
    """The pattern, filled in with each row. One `%` for all of them is twice as fast as a loop."""
    return pattern * len(rows) % tuple(rows.ravel().tolist())


def inside(across: Array, up: Array) -> Mask:
    middle = constant(0.5)
    return np.maximum(abs(across - middle), abs(up - middle)) <= constant(0.5001)


def _thin(across: Array, up: Array) -> tuple[Array, Array]:
    """Keep the lowest and highest point of each pixel column, in order, so that spikes survive."""
    if len(across) <= 2 * COLUMNS or (across[1:] < across[:-1]).any():
        return across, up
    column = np.floor(across.clip(-0.01, 1.01) * COLUMNS)
    begins = np.concatenate([[True], column[1:] != column[:-1]])
    starts = np.flatnonzero(begins)
    run = np.cumsum(begins) - 1
    kept = np.zeros(len(up), dtype=bool)
    kept[[0, -1]] = True
    for extreme in (np.minimum, np.maximum):
        places = np.flatnonzero(up == extreme.reduceat(up, starts)[run])
        kept[places[np.searchsorted(places, starts)]] = True
    return across[kept], up[kept]


@remembered
def curve(across: Array, up: Array) -> str:
    """A line through the points, broken at each NaN."""
    gaps = (np.isnan(across) | np.isnan(up)).nonzero()[0].tolist()
    pieces = []
    for gap, end in pairwise([-1, *gaps, len(up)]):
        if gap + 1 < end:
            points = _grid(*_thin(across[gap + 1 : end], up[gap + 1 : end]))
            moves = _each(",%d %d", points[1:] - points[:-1]).replace(",0 0", "")[1:]
            pieces.append(f"M{points.item(0)} {points.item(1)}l{moves or '1 0'}")
    return "".join(pieces).replace(",", " ").replace(" -", "-")


def rule(share: float, upright: bool) -> str:
    """A line across the whole plot."""
    if upright:
        return f"M{round(share * GRID)} {GRID}V0"
    return f"M0 {round((1 - share) * GRID)}H{GRID}"


@remembered
def dots(across: Array, up: Array) -> str:
    """A tiny stroke at each point inside the plot; its line cap is the marker."""
    visible = inside(across, up)
    points = _grid(across[visible], up[visible])
    cell, shown = 4, points
    while len(shown) > MOST_DOTS:  # one point for each cell keeps the cloud's outline and outliers
        side = GRID // cell + 1
        taken = np.full(side * side, len(points), dtype=np.int32)
        cells = points[:, 0] // cell * side + points[:, 1] // cell
        np.minimum.at(taken, cells, np.arange(len(points), dtype=np.int32))
        cell, shown = 2 * cell, points[taken[taken < len(points)]]
    # Steps from left to right compress far better than positions.
    steps = shown[shown[:, 0].argsort(kind="stable")]
    steps[1:] = steps[1:] - steps[:-1]
    return _each("m%d.1 %dh-.1", steps)


def uprights(across: Array, start: Array, end: Array) -> str:
    """A vertical stroke at each position; where they crowd, the tallest of each pixel column."""
    low, high = np.minimum(start, end), np.maximum(start, end)
    known = ~(np.isnan(across) | np.isnan(low))
    across, low, high = across[known], low[known], high[known]
    if len(across) > COLUMNS:
        column = np.rint(across.clip(-0.01, 1.01) * COLUMNS)
        order = np.argsort(column, kind="stable")
        starts = np.flatnonzero(np.diff(column[order], prepend=-COLUMNS))
        across = column[order][starts] / COLUMNS
        low, high = (
            np.minimum.reduceat(low[order], starts),
            np.maximum.reduceat(high[order], starts),
        )
    ends = np.concatenate([_grid(across, low), _grid(across, high)[:, 1:]], axis=1)
    return _each("M%d %dV%d", ends)


def boxes(left: Array, right: Array, bottom: Array, top: Array) -> str:
    known = ~(np.isnan(left) | np.isnan(bottom) | np.isnan(top))
    corners = np.hstack([_grid(left[known], bottom[known]), _grid(right[known], top[known])])
    return _each("M%d %dH%dV%dH%dz", corners[:, [0, 1, 2, 3, 0]])
