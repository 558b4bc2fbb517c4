"""Thirty-two digits from pairs of doubles.

The rounding error of a sum or a product of two doubles is itself a double, and a few more
operations find it exactly (Knuth's and Dekker's algorithms). So a number can be kept as an
unevaluated sum, high + low. Unlike `np.longdouble`, this is the same on every machine.

Products need factors below 1e300 in size, and lose their low part below 1e-290.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lab_core.numerics.arrays import Array, Numbers

SPLITTER = float((1 << 27) + 1)

type Real = Array | float
type Operand = DoubleDouble | Real


def two_sum(a: Any, b: Any) -> tuple[Array, Array]:
    """The rounded sum a + b, and exactly what the rounding lost."""
    total = a + b
    part_of_b = total - a
    return total, (a - (total - part_of_b)) + (b - part_of_b)


def halves(a: Any) -> tuple[Array, Array]:
    """Two numbers of 26 bits that add up to a, so that products of halves are exact."""
    spread = SPLITTER * a
    upper = spread - (spread - a)
    return upper, a - upper


def two_product(a: Any, b: Any) -> tuple[Array, Array]:
    """The rounded product a b, and exactly what the rounding lost."""
    product = a * b
    (a_upper, a_lower), (b_upper, b_lower) = halves(a), halves(b)
    lost = (a_upper * b_upper - product) + a_upper * b_lower + a_lower * b_upper
    return product, lost + a_lower * b_lower


class DoubleDouble:
    """An array of numbers high + low, with + - * / and indexing. `high` is the nearest double."""

    __slots__ = ("high", "low")
    __array_ufunc__ = None  # makes `array * self` come here, and not loop over objects

    def __init__(self, high: Array, low: Array) -> None:
        self.high, self.low = high, low

    @classmethod
    def of(cls, values: Numbers) -> "DoubleDouble":
        high = np.array(values, dtype=float)
        return cls(high, np.zeros_like(high))

    @classmethod
    def joined(cls, parts: Sequence["DoubleDouble"]) -> "DoubleDouble":
        highs, lows = [part.high for part in parts], [part.low for part in parts]
        return cls(np.concatenate(highs), np.concatenate(lows))

    def __len__(self) -> int:
        return len(self.high)

    def __getitem__(self, index: Any) -> "DoubleDouble":
        return DoubleDouble(self.high[index], self.low[index])

    def __setitem__(self, index: Any, value: "DoubleDouble") -> None:
        self.high[index], self.low[index] = value.high, value.low

    def __neg__(self) -> "DoubleDouble":
        return DoubleDouble(-self.high, -self.low)

    def __add__(self, other: Operand) -> "DoubleDouble":
        """The error is 1e-32 of the larger operand, however much of the sum cancels."""
        if isinstance(other, DoubleDouble):
            total, lost = two_sum(self.high, other.high)
            return _tidied(total, lost + (self.low + other.low))
        total, lost = two_sum(self.high, other)
        return _tidied(total, lost + self.low)

    def __sub__(self, other: Operand) -> "DoubleDouble":
        return self + -other

    def __rsub__(self, other: Real) -> "DoubleDouble":
        return -self + other

    def __mul__(self, other: Operand) -> "DoubleDouble":
        if isinstance(other, DoubleDouble):
            product, lost = two_product(self.high, other.high)
            return _tidied(product, lost + (self.high * other.low + self.low * other.high))
        product, lost = two_product(self.high, other)
        return _tidied(product, lost + self.low * other)

    def __truediv__(self, other: Operand) -> "DoubleDouble":
        """Long division, with a double for each of its two digits."""
        divisor = other if isinstance(other, DoubleDouble) else DoubleDouble.of(other)
        first = self.high / divisor.high
        return _tidied(first, (self - divisor * first).high / divisor.high)

    def __rtruediv__(self, other: Real) -> "DoubleDouble":
        return DoubleDouble.of(other) / self

    __radd__ = __add__
    __rmul__ = __mul__

    def sqrt(self) -> "DoubleDouble":
        """One step of Newton's method from the double's root. The numbers must be positive."""
        root = np.sqrt(self.high)
        return _tidied(root, (self - DoubleDouble(*two_product(root, root))).high / (2 * root))

    def scaled(self, exponent: Any) -> "DoubleDouble":
        """Times 2 to the exponent, exactly."""
        return DoubleDouble(np.ldexp(self.high, exponent), np.ldexp(self.low, exponent))

    def sum(self, axis: int = 0) -> "DoubleDouble":
        """Adds each half of the terms to the other until one term is left."""
        highs, lost = np.moveaxis(self.high, axis, 0), self.low.sum(axis)
        while len(highs) > 1:
            half = len(highs) // 2
            totals, errors = two_sum(highs[:half], highs[half : 2 * half])
            highs = np.concatenate([totals, highs[-1:]]) if len(highs) % 2 else totals
            lost = lost + errors.sum(0)
        return DoubleDouble(*two_sum(highs.sum(0), lost))


def _tidied(large: Array, small: Array) -> DoubleDouble:
    high = large + small
    return DoubleDouble(high, small - (high - large))
