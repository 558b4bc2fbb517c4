"""The rows that have numbers in both columns, before any of them is doubted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lab_core.labs.fit.tables.layout import Layout
from lab_core.labs.fit.tables.records import cells_of, follows_a_blank
from lab_core.numerics.arrays import Array

FEWEST_ROWS = 3  # to judge another row by
FEWEST_IN_ORDER = 5  # fewer may be in order by chance
NEARBY = 40  # rows that show how the others are written


@dataclass(frozen=True)
class Candidates:
    """A row's place is its index here, counted from 0."""

    points: Array  # [x or y, place]
    columns: tuple[int, int]
    rows: Sequence[int]
    lines: Sequence[str]
    layout: Layout

    def __len__(self) -> int:
        return len(self.rows)

    def line(self, place: int) -> str:
        return self.lines[self.rows[place] - 1]

    def cells(self, place: int) -> list[str]:
        return cells_of(self.line(place), self.layout.separator)

    def follows_a_blank(self, place: int) -> bool:
        return follows_a_blank(self.lines, self.rows[place], self.layout.separator)


def keeps_step(values: Array) -> bool:
    """Whether the first value is the one that even steps through the next three lead to."""
    steps = np.diff(values[:4])
    return len(steps) == 3 and bool((abs(steps - steps[1]) < 0.01 * abs(steps[1])).all())


def in_order(values: Array) -> bool:
    """Whether the first few dozen values all rise, or all fall."""
    steps = np.diff(values[:NEARBY])
    return len(values) >= FEWEST_IN_ORDER and bool((steps > 0).all() or (steps < 0).all())


def breaks_order(values: Array) -> bool:
    """Whether the first value alone is out of order."""
    return in_order(values[1:]) and not in_order(values) and values[0] != values[1]
