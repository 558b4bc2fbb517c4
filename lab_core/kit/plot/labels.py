"""Where the labels of curves stand: near their curves, and clear of those, points and each other.

Sizes are shares of a phone's plot, where text takes the most room.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lab_core.numerics.arrays import Array

LINE = 0.085  # the height of a line of text
CHARACTER = 0.026  # the width of one character
MARKER_WIDTH, MARKER_HEIGHT = 0.025, 0.04  # the room that a point needs on each side
FARTHEST = 3 * LINE  # past this from its curve, a label would rather cover it, or a point
TURNING = 1.5 * LINE  # how far a label moves before it would rather change sides or be centred


class Label(NamedTuple):
    up: float
    across: float
    text: str
    colour: str
    lean: int  # which way the text runs from its point: -1 left, 0 both ways, 1 right
    lift: int  # -1 below its point, 1 above
    curve: tuple[Array, Array] | None = None  # its own, as shares across and up

    @property
    def middle(self) -> float:
        return self.up + self.lift * LINE / 2

    def extent(self) -> tuple[float, float]:
        width = len(self.text) * CHARACTER
        left = self.across + width * (self.lean - 1) / 2
        return left, left + width


def arrange(wanted: Sequence[Label], points: Sequence[tuple[Array, Array]]) -> list[Label]:
    across, up = (np.concatenate([[], *(pair[axis] for pair in points)]) for axis in (0, 1))
    placed: list[Label] = []
    for label in wanted:
        over_its_curve = label._replace(curve=None)
        placed.append(
            _nearest_place(label, placed, across, up, FARTHEST)
            or _nearest_place(over_its_curve, placed, across, up, FARTHEST)
            or _nearest_place(over_its_curve, placed, across[:0], up[:0], 1)
            or label
        )
    return placed


def _nearest_place(
    wanted: Label, others: list[Label], across: Array, up: Array, farthest: float
) -> Label | None:
    """On the side of its curve that it wants, or else on the other, or else centred over it."""
    choices = [(wanted, 0.0), (wanted._replace(lean=-wanted.lean, lift=-wanted.lift), TURNING)]
    if wanted.curve:
        half = len(wanted.text) * CHARACTER / 2 + 1e-9
        centred = wanted._replace(across=min(max(wanted.across, half), 1 - half), lean=0)
        choices.append((centred, TURNING))
    best, least = None, float("inf")
    for choice, cost in choices:
        if cost >= least:
            break
        label = _inside(choice)
        rise = _rise(label, others, across, up)
        label = label._replace(up=label.up + label.lift * rise)
        if rise <= farthest and 0 <= label.middle <= 1 and cost + rise < least:
            best, least = label, cost + rise
    return best


def _inside(label: Label) -> Label:
    left, right = label.extent()
    lean = label.lean if left >= 0 and right <= 1 else -1 if label.across > 0.5 else 1
    overhang = max(label.middle - 1 + LINE / 4, 0) + min(label.middle - LINE / 4, 0)
    return label._replace(up=label.up - overhang, lean=lean)


def _rise(label: Label, others: list[Label], across: Array, up: Array) -> float:
    """How far from its curve the label must move to be clear."""
    left, right = label.extent()
    beside = up[(left - MARKER_WIDTH < across) & (across < right + MARKER_WIDTH) & (up == up)]
    gaps = (label.lift * (beside - label.up)).tolist()
    blocked = [(gap - LINE - MARKER_HEIGHT, gap) for gap in gaps]
    for other in others:
        other_left, other_right = other.extent()
        if left < other_right and other_left < right:
            gap = label.lift * (other.middle - label.middle)
            blocked.append((gap - LINE, gap + LINE))
    rise = _crest(label)
    for start, end in sorted(blocked):
        if start + 1e-9 < rise < end:
            rise = end
    return rise


def _crest(label: Label) -> float:
    """How far past the label's point its own curve reaches, along the length of the text."""
    if label.curve is None:
        return 0.0
    (across, up), (left, right) = label.curve, label.extent()
    beside = up[(left < across) & (across < right)]
    return float((label.lift * (beside - label.up)).max(initial=0))
