"""How far apart two numbers may be and still agree."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np

from lab_core.kit.replies.numerals import last_digit
from lab_core.numerics.arrays import Array

RELATIVE = 1e-8
LEFT_OF_ZERO = 1e-13  # of the largest number in the result
AMPLIFIED = 10  # what a view may make of the differences in its result
FINE = Decimal("0.01")
LARGEST_COUNT = 10**15  # beyond it, digits with no point may be a float's


class Declared:
    """The author's tolerance × (1 + |value|). Besides, a last digit may flip and a pixel move."""

    excuses_pixels = True

    def __init__(self, tolerance: float) -> None:
        self.tolerance = tolerance

    def accepts(self, path: str, expected: float, actual: float, neighbours: float) -> bool:
        return abs(expected - actual) <= self.tolerance * (1 + abs(expected))

    def accepts_printed(self, path: str, expected: Decimal, actual: Decimal) -> bool:
        """Rounding is no excuse for 3 against 4, or 0.5 against 0.6."""
        digit = last_digit(expected, actual)
        is_count = digit == 1 and abs(expected) >= 10_000  # `rounded` writes no such number
        flips = digit <= max(FINE, abs(expected) / 1000) and not is_count
        allowed = Decimal(self.tolerance) * (1 + abs(expected))
        return abs(expected - actual) <= allowed + digit * flips


class Rounding:
    """What a lab gets unasked, so it excuses only what rounding explains, in any units.

    Numbers must agree to eight digits, of their own or of the largest in their list. One that is
    tiny beside the whole result, like the residual of an exact fit, is taken for a zero. Nothing
    can tell that from a tiny quantity in other units, so `zeros` lists each for the author to see.
    """

    excuses_pixels = False

    def __init__(self, frame: dict[str, Any]) -> None:
        self._frame = frame
        size = largest(frame.get("result")) or largest(frame.get("plotted"))
        self._noise = LEFT_OF_ZERO * size
        self._widest_gap = 0.0  # in the result
        self.zeros: list[tuple[str, float, float]] = []

    def accepts(self, path: str, expected: float, actual: float, neighbours: float) -> bool:
        gap, in_result = abs(expected - actual), path.startswith("result")
        if gap > RELATIVE * (abs(expected) + min(neighbours, 1)):
            inherited = 0 if in_result else AMPLIFIED * self._widest_gap
            if gap > min(max(self._noise, inherited), RELATIVE):
                return False
            self.zeros.append((path, expected, actual))
        if in_result:
            self._widest_gap = max(self._widest_gap, gap)
        return True

    def accepts_printed(self, path: str, expected: Decimal, actual: Decimal) -> bool:
        """A last digit may flip only where one of the frame's numbers lies on the very edge."""
        gap, digit = abs(expected - actual), last_digit(expected, actual)
        is_count = digit == 1 and abs(expected) < LARGEST_COUNT
        if not gap or (not is_count and self.accepts(path, float(expected), float(actual), 0)):
            return True
        edge = abs(float(expected + actual)) / 2
        on_edge = (abs(self._sizes - at) <= RELATIVE * at for at in (edge, edge / 100))  # per cent
        return gap == digit and any(map(np.any, on_edge))

    @cached_property
    def _sizes(self) -> Array:
        return np.abs([*_floats(self._frame.get("result")), *_floats(self._frame.get("plotted"))])


def largest(value: object) -> float:
    return max(map(abs, _floats(value)), default=0)


def _floats(value: object) -> Iterator[float]:
    if isinstance(value, float):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _floats(part)
