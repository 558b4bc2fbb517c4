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
from lab_core.kit.plot.cells import CELLS, COLUMNS, Cells, Spans, cells_at, outlines, rows
from lab_core.kit.plot.paths import within
from lab_core.numerics.arrays import Array, Indices, constant

CHARACTER = 1.9  # the width of one; those of Chinese, Japanese and Korean count twice
LINE = 8  # from a spot to the far side of its text
TALL = 1.7  # how many cells up are as long as one cell across
CLEARANCE = 2  # between a label and what is not its own curve
OVERHANG = 2  # into the margins above and to the right
TURNING = 8  # how far a label moves along its curve before it would rather change sides

# A label stands above its spot (1) or below (-1), and runs both ways (0), right (1) or left (-1).
# An array of spots holds each of these choices at each step along the curve. It is flat, since
# NumPy is far quicker on short arrays that need no broadcasting.
LIFTS = np.array([1.0, -1.0]).repeat(3 * CELLS)
LEANS = np.tile(np.array([0, 1, -1]).repeat(CELLS), 2)
STEPS = np.tile(np.arange(CELLS), 6)

# The rows that a text takes, by the room wanted above and below it and by its bottom row.
BOTTOMS = np.arange(CELLS + OVERHANG - LINE + 2.0)  # the last stands for all that is off the plot
OFF_THE_PLOT = np.append(np.zeros(len(BOTTOMS) - 1), np.inf)  # as a cost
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
    crossed = rows(low, high + constant(1))
    so_far = np.bitwise_or.accumulate(crossed)
    crossed_twice = np.bitwise_or.reduce(crossed[1:] & so_far[:-1])
    others = crossed_twice | (so_far[-1] ^ crossed)  # for each curve, what the rest of them cross
    sides = _sides(low, high)
    taken = cells_at(dots)
    for index, (across, _, label) in enumerate(curves):
        if not label:
            continue
        width = width_of(label.text) * narrowing
        if len(across) == 2 and across[0] == across[1]:
            spots = _beside(across[0] * CELLS, low[index].min(), high[index].max(), width)
            own = None  # the text begins in the line's own column
        else:
            spots, own = _along(label, sides[index], width), crossed[index]
        yield label, _take_best(spots, own, others[index], taken)


def width_of(text: str) -> float:
    letters = label_text(text)
    broad = 0 if letters.isascii() else sum(letter >= "\u2e80" for letter in letters)
    return CHARACTER * (len(letters) + broad) + 1


def _take_best(spots: Spots, own: Cells | None, others: Cells, taken: Cells) -> Spot | None:
    layout = spots.layout
    bottom = within(np.floor(spots.up) + TO_BOTTOM, -1, BOTTOMS[-1]).astype(np.intp)
    reach = np.ceil(spots.fall + constant(CLEARANCE)).astype(np.intp)
    clashes = layout.room.meet(others) & BANDS[reach, bottom]
    clashes |= layout.room.meet(taken) & BANDS[CLEARANCE][bottom]
    if own is not None:
        clashes |= layout.text.meet(own) & BANDS[0][bottom]
    cost = spots.cost + OFF_THE_PLOT[bottom]
    cost[clashes.astype(bool)] = np.inf
    best = int(cost.argmin())
    if not cost.item(best) < np.inf:
        return None
    taken[layout.text.columns(best)] |= BANDS[0, bottom.item(best), ...]
    across, up = layout.across.item(best), spots.up.item(best)
    return Spot(across / CELLS, up / CELLS, LEANS.item(best), int(LIFTS.item(best)))


def _sides(low: Array, high: Array) -> Array:
    """How far out each curve lies in each column: its upper side, and then its lower one."""
    shown = (high >= constant(0)) & (low <= constant(CELLS))
    shown[:, CELLS] = False
    return np.concatenate([np.where(shown, side, constant(-np.inf)) for side in (high, -low)], 1)


def _along(label: Label, sides: Array, width: float) -> Spots:
    """A spot on each side of a curve, in each column."""
    at_the_spot, on_a_phone, on_a_screen = _toward_the_middle(width)
    inner = np.minimum(sides[on_a_phone], sides[on_a_screen])
    out = np.maximum(sides[at_the_spot], constant(-2 * CELLS))
    fall = within(out - inner, 0, _half_length(width))
    cost = _detours(width, label.goal, label.lift) + fall / constant(4)
    return Spots(_layout(width, None), LIFTS * out, fall, cost)


@lru_cache(maxsize=32)
def _detours(width: float, goal: float, lift: int) -> Array:
    """How far each spot is from the one that the label would like."""
    return abs(STEPS - goal * CELLS) + TURNING * (lift != LIFTS) + _layout(width, None).cost


@lru_cache(maxsize=32)
def _beside(across: float, low: float, high: float, width: float) -> Spots:
    """A spot on each side of an upright line, in each row. The highest is best."""
    up, layout = STEPS + 1.0, _layout(width, across)
    usable = (LIFTS < 0) & (low + LINE <= up) & (up <= high) & (LEANS != 0)
    cost = np.where(usable, TURNING * (LEANS < 0) - up, np.inf) + layout.cost
    return Spots(layout, up, _half_length(width), cost)


def _half_length(width: float) -> float:
    """In cells up. A text's middle is never much farther than this from its spot."""
    return min(TALL * width / 2, CELLS)


@lru_cache(maxsize=32)
def _layout(width: float, upright_at: float | None) -> Layout:
    across = STEPS + 0.5 if upright_at is None else np.full(len(STEPS), upright_at)
    start = across + width * (LEANS - 1) / 2
    left, right = np.floor(start), np.ceil(start + width)
    cost = np.where((left >= 0) & (right <= CELLS + OVERHANG), 0, np.inf)
    return Layout(across, Spans(left, right), Spans(left - CLEARANCE, right + CLEARANCE), cost)


@lru_cache(maxsize=32)
def _toward_the_middle(width: float) -> list[Indices]:
    """The places in `_sides` of each spot, and of its label's middle on a phone and on a screen."""
    half = min(ceil(width / 2), CELLS)
    columns = [STEPS + distance * LEANS for distance in (0, half, half // 2)]
    return [np.where((c >= 0) & (c < CELLS), c, CELLS) + COLUMNS * (LIFTS < 0) for c in columns]
