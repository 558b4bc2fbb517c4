"""How far apart two numbers may be and still agree."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from lab_core.kit.replies.numerals import last_digit

RELATIVE = 1e-8
FIRST_DIGITS = 1e-3
LEFT_OF_ZERO = 1e-13  # of the largest number in the result
LEFT_IN_A_LIST = 1e-10  # of the largest in the same list, as among the coefficients of a fit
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

    Numbers must agree to eight digits. A small one beside large ones may have lost some of those,
    but if it has lost its first three too, it must be small enough to be taken for a zero, like the
    residual of an exact fit. Its digits cannot tell that from a tiny quantity in other units, so
    `zeros` lists each, and `seen` says whether other numbers show that rounding was at work.
    """

    excuses_pixels = False

    def __init__(self, frame: dict[str, Any]) -> None:
        size = largest(frame.get("result")) or largest(frame.get("plotted"))
        self._noise = LEFT_OF_ZERO * size
        self._widest_gap = 0.0  # in the result
        self._moved: list[float] = []  # the sizes of the numbers that rounding has changed
        self.zeros: list[tuple[str, float, float]] = []

    @property
    def seen(self) -> bool:
        return len(self._moved) > len(self.zeros)

    def accepts(self, path: str, expected: float, actual: float, neighbours: float) -> bool:
        gap, size, in_result = abs(expected - actual), abs(expected), path.startswith("result")
        inherited = 0 if in_result else AMPLIFIED * self._widest_gap
        is_zero = gap > FIRST_DIGITS * size
        if is_zero:
            allowed = max(LEFT_IN_A_LIST * neighbours, self._noise * (size <= RELATIVE), inherited)
        else:
            allowed = max(RELATIVE * (size + neighbours), self._noise, inherited)
        if gap > min(allowed, RELATIVE * (1 + size)):
            return False
        if is_zero:
            self.zeros.append((path, expected, actual))
        if in_result:
            self._widest_gap = max(self._widest_gap, gap)
        self._moved.append(size)
        return True

    def accepts_printed(self, path: str, expected: Decimal, actual: Decimal) -> bool:
        """A last digit may flip only where a number that rounding changed lies on the very edge."""
        gap, digit = abs(expected - actual), last_digit(expected, actual)
        is_count = digit == 1 and abs(expected) < LARGEST_COUNT
        if not gap or (not is_count and self.accepts(path, float(expected), float(actual), 0)):
            return True
        edge = abs(float(expected + actual)) / 2
        edges = (edge, edge / 100)  # it may be printed in per cent
        return gap == digit and any(
            abs(size - at) <= RELATIVE * at for size in self._moved for at in edges
        )


def largest(value: object) -> float:
    return max(map(abs, _floats(value)), default=0)


def _floats(value: object) -> Iterator[float]:
    if isinstance(value, float):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _floats(part)
