"""Where a curve's label stands: against that curve, on nothing, and nearer to it than to any other.

Of all such spots it takes the one nearest its goal, and with none it is left to the legend.
Lengths are in cells of a phone's plot, where text takes the most room. On a larger plot a label
shrinks toward its spot, and so stays inside the room that was found for it.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from lab_core.kit.display.tex import label_text
from lab_core.kit.plot.cells import CELLS, Cells, Spans, cells_at, outlines, rows, within
from lab_core.numerics.arrays import Array, Indices

CHARACTER = 1.9  # the width of one; those of Chinese, Japanese and Korean count twice
LINE = 8  # from a spot to the far side of its text
TALL = 1.7  # how many cells up are as long as one cell across
CLEARANCE = 2  # between a label and what is not its own curve
OVERHANG = 2  # into the margins above and to the right
TURNING = 8  # how far a label moves along its curve before it would rather change sides

# A label stands above its spot (1) or below (-1), and runs both ways (0), right (1) or left (-1).
# An array of spots has an axis for each of these choices, and one for the steps along the curve.
LIFTS = np.array([1.0, -1.0]).reshape(2, 1, 1)
LEANS = np.array([0, 1, -1]).reshape(3, 1)
STEPS = np.arange(CELLS)
NOWHERE = np.full((2, CELLS), -np.inf)

# The rows that a text takes, by the room wanted above and below it and by its bottom row.
BOTTOMS = np.arange(CELLS + 1.0)
ROOMS = np.arange(CELLS + CLEARANCE + 1.0)[:, None]
BANDS = rows(BOTTOMS - ROOMS, BOTTOMS + LINE + ROOMS)
TO_BOTTOM = np.where(LIFTS > 0, 1.0, -LINE)  # from the spot's row, which the text leaves free


class Label(NamedTuple):
    text: str
    colour: str
    swatch: str  # its curve's look, for the legend
    goal: float  # the share of the way across at which it would like to stand
    lift: int  # the side that it would like


class Curve(NamedTuple):
    across: Array
    up: Array  # one curve, or one in each row
    label: Label | None


class Spot(NamedTuple):
    across: float
    up: float
    lean: int
    lift: int
    clearance: int = 0  # further pixels up or down, for a marker that may be there


class Layout(NamedTuple):
    """What follows from a label's width and its spots' columns, which most edits leave alone."""

    across: Array
    text: Spans
    room: Spans  # the text and its clearance
    cost: Array  # infinite where the text would leave the plot


class Spots(NamedTuple):
    layout: Layout
    up: Array
    fall: Array | float  # how much farther the curve is from the text's middle than from the spot
    cost: Array


def arrange(
    curves: Sequence[Curve], dots: Sequence[tuple[Array, Array]], narrowing: float = 1
) -> Iterator[tuple[Label, Spot | None]]:
    if not any(curve.label for curve in curves):
        return
    low, high = outlines([(across, up) for across, up, _ in curves])
    crossed = rows(low, high + 1)
    taken = cells_at(*(np.concatenate([[], *(pair[axis] for pair in dots)]) for axis in (0, 1)))
    for index, (across, _, label) in enumerate(curves):
        if not label:
            continue
        width = width_of(label.text) * narrowing
        own = crossed[index]
        others = np.bitwise_or.reduce(crossed[np.arange(len(curves)) != index])
        if len(across) == 2 and across[0] == across[1]:
            spots = _beside(across[0] * CELLS, low[index].min(), high[index].max(), width)
            own = np.zeros_like(own)  # the text begins in the line's own column
        else:
            spots = _along(label, low[index, :CELLS], high[index, :CELLS], width)
        yield label, _take_best(spots, own, others, taken)


def width_of(text: str) -> float:
    return CHARACTER * sum(1 + (letter >= "\u2e80") for letter in label_text(text)) + 1


def _take_best(spots: Spots, own: Cells, others: Cells, taken: Cells) -> Spot | None:
    layout, wanted = spots.layout, np.floor(spots.up) + TO_BOTTOM
    bottom = within(wanted, 0, CELLS + OVERHANG - LINE).astype(np.intp)
    reach = np.ceil(spots.fall + CLEARANCE).astype(np.intp)
    clashes = layout.room.meet(others) & BANDS[reach, bottom]
    clashes = clashes | layout.room.meet(taken) & BANDS[CLEARANCE][bottom]
    clashes |= layout.text.meet(own) & BANDS[0][bottom]
    cost = np.where((clashes == 0) & (bottom == wanted), spots.cost + layout.cost, np.inf)
    lift, lean, step = np.unravel_index(cost.argmin(), cost.shape)
    if cost[lift, lean, step] == np.inf:
        return None
    taken[layout.text.columns(lean, step)] |= BANDS[0, bottom[lift, 0, step]]
    across, up = float(layout.across[step]), float(spots.up[lift, 0, step])
    return Spot(across / CELLS, up / CELLS, int(LEANS[lean, 0]), int(LIFTS[lift, 0, 0]))


def _along(label: Label, low: Array, high: Array, width: float) -> Spots:
    """A spot on each side of a curve, in each column."""
    # How far out each side lies, with room to look past both ends of the plot.
    sides = np.where((high >= 0) & (low <= CELLS), [high, -low], NOWHERE)
    inner = np.concatenate([NOWHERE, sides, NOWHERE], axis=1)[:, _toward_the_middle(width)].min(1)
    out = np.maximum(sides, -2 * CELLS)[:, None]
    fall = within(out - inner, 0, _half_length(width))
    cost = abs(STEPS - label.goal * CELLS) + TURNING * (label.lift != LIFTS) + fall / 4
    return Spots(_layout(width, None), LIFTS * out, fall, cost)


def _beside(across: float, low: float, high: float, width: float) -> Spots:
    """A spot on each side of an upright line, in each row. The highest is best."""
    up = STEPS + abs(LIFTS)
    usable = (LIFTS < 0) & (low + LINE <= up) & (up <= high) & (LEANS != 0)
    cost = np.where(usable, TURNING * (LEANS < 0) - up, np.inf)
    return Spots(_layout(width, across), up, _half_length(width), cost)


def _half_length(width: float) -> float:
    """In cells up. A text's middle is never much farther than this from its spot."""
    return min(TALL * width / 2, CELLS)


@lru_cache(maxsize=32)
def _layout(width: float, upright_at: float | None) -> Layout:
    across = STEPS + 0.5 if upright_at is None else np.full(CELLS, upright_at)
    start = across + width * (LEANS - 1) / 2
    left, right = np.floor(start), np.ceil(start + width)
    cost = np.where((left >= 0) & (right <= CELLS + OVERHANG), 0, np.inf)
    return Layout(across, Spans(left, right), Spans(left - CLEARANCE, right + CLEARANCE), cost)


@lru_cache(maxsize=32)
def _toward_the_middle(width: float) -> Indices:
    """The columns of a label's middle on a phone and on a wide screen, each plus CELLS."""
    half = min(ceil(width / 2), CELLS)
    return CELLS + STEPS + np.array([half * LEANS, half // 2 * LEANS])
