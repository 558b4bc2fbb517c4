"""The smallest-norm fit in powers of x, which needs more digits than any float has.

Its Gram matrix is a geometric sum, K(x, t) = Σₖ (x t)ᵏ = (1 − xᴺ tᴺ) / (1 − x t), and the fit is
p(t) = Σᵢ αᵢ K(xᵢ, t) with K α = y. At 50 points the α reach 1e45 and all but cancel, so the
arithmetic is decimal, with as many digits as the α turn out to need.

A matrix of the form (gᵢ gⱼ − hᵢ hⱼ) / (1 − xᵢ xⱼ) keeps that form as elimination proceeds. Schur's
algorithm updates only g and h, and takes n² steps where elimination takes n³.
"""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.double_double import DoubleDouble
from lab_core.numerics.elementary import log10
from lab_core.numerics.work import Undefined, Work, stage

type Decimals = np.typing.NDArray[np.object_]

MOST_POINTS = 120
MOST_DIGITS = 1000
SPARE_DIGITS = 18
FEW_POINTS = 20
MOST_CANCELLATION = 1e17  # of a double-double's 1e31
PRODUCTS_A_TURN = 1_500_000  # each counted once for every digit


def decimals(values: Array) -> Decimals:
    return np.array([*map(Decimal, values.ravel().tolist())], object).reshape(values.shape)


def precision(digits: int) -> AbstractContextManager[Context]:
    """Never held across a `yield`, where other work would inherit it."""
    return localcontext(Context(prec=digits, traps=[]))


@dataclass(frozen=True)
class KernelSum:
    """Σᵢ αᵢ K(xᵢ, t), the polynomial whose coefficients are Σᵢ αᵢ xᵢᵏ for k below `count`."""

    x: Array
    multipliers: Decimals
    count: int
    digits: int

    def mirrored(self, points: Array) -> Work[tuple[Array, Array]]:
        """p(t) and p(−t), where p = (u − tᴺ v) / Π (1 − xᵢ t)."""
        table, numerators = self._numerators, np.full((2, len(points)), np.nan)
        if len(points) > FEW_POINTS:
            numerators = self._in_double_doubles(points)
        yield 0.1
        lost = np.flatnonzero(np.isnan(numerators[0]))
        size = max(1, PRODUCTS_A_TURN // (2 * len(self.x) * self.digits))
        for start in range(0, len(lost), size):
            batch = lost[start : start + size]
            with precision(self.digits):
                numerators[:, batch] = self._both_sides(table, decimals(points[batch]))
            yield 0.1 + 0.9 * start / len(lost)
        products = DoubleDouble.of(self.x[:, None]) * points
        right, left = (1 - products).high.prod(0), (1 + products).high.prod(0)
        return numerators[0] / right, numerators[1] / left

    def _in_double_doubles(self, points: Array) -> Array:
        """The numerators at a fraction of the cost, or NaN where they cancel too much."""
        rounded = self._numerators.astype(float)
        with precision(self.digits):
            table = DoubleDouble(rounded, (self._numerators - decimals(rounded)).astype(float))
        sides = np.array([side.high for side in self._both_sides(table, DoubleDouble.of(points))])
        sizes = self._both_sides(abs(rounded) * [1, -1], abs(points))[0]
        return np.where(sizes < MOST_CANCELLATION * abs(sides).min(0), sides, np.nan)

    def _both_sides(self, table: Any, t: Any) -> tuple[Any, Any]:
        """u − tᴺ v at t and at −t, from their even and odd parts, in any kind of number."""
        square, top, parts = t * t, t, table[-1][:, :, None]
        for bit in f"{self.count:b}"[1:]:
            top = top * top * t if bit == "1" else top * top
        for power in reversed(range(len(table) - 1)):
            parts = parts * square + table[power][:, :, None]
        even, odd = parts[0], parts[1] * t
        right, left = even + odd, even - odd
        return right[0] - top * right[1], left[0] - (-top if self.count % 2 else top) * left[1]

    def coefficients(self, degrees: list[int]) -> Array:
        """Quickest for rising degrees whose spacing seldom changes."""
        gaps = [degree - before for before, degree in pairwise([0, *degrees])]
        x, terms, found = decimals(self.x), self.multipliers, []
        with precision(self.digits):
            leaps = {gap: x**gap if gap else 1 for gap in set(gaps)}
            for gap in gaps:
                terms = terms * leaps[gap]
                found.append(float(terms.sum()))
        return np.array(found)

    def above(self, degree: int) -> "KernelSum":
        """The terms past a degree, divided by the first of their powers."""
        with precision(self.digits):
            multipliers = self.multipliers * decimals(self.x) ** (degree + 1)
        return KernelSum(self.x, multipliers, self.count - degree - 1, self.digits)

    def norm(self, values: Array) -> float:
        """The coefficients' norm, √(α · K α), given K α: the values at x."""
        with precision(self.digits):
            return float(abs((self.multipliers * decimals(values)).sum()).sqrt())

    @cached_property
    def _numerators(self) -> Decimals:
        """u and v of Σ αᵢ / (1 − xᵢ t) and Σ αᵢ xᵢᴺ / (1 − xᵢ t): [power // 2, parity, which]."""
        table = np.zeros((len(self.x) + 2 - len(self.x) % 2, 3), object)
        table[0, 2] = 1  # the third column is the common denominator
        terms = zip(decimals(self.x), self.multipliers, strict=True)
        with precision(self.digits):
            for known, (x, alpha) in enumerate(terms, 1):
                gained = table[:known, 2:] * np.array([alpha, alpha * x**self.count])
                table[1 : known + 1] -= table[:known] * x
                table[:known, :2] += gained
        return table[:, :2].reshape(-1, 2, 2)


def smallest_powers(x: Array, y: Array, count: int) -> Work[KernelSum]:
    if len(x) > MOST_POINTS:
        raise Undefined(
            f"Past the threshold, monomials are solved for at most {MOST_POINTS} points: "
            "each point costs more than a digit of extra precision."
        )
    if abs(x).max() >= 1:
        raise Undefined("Past the threshold, monomials need every point strictly inside (−1, 1).")
    spare = SPARE_DIGITS + len(str(count)) + _digits_lost_in_evaluation(x)
    digits = spare + _likely_digits_of_multipliers(x)
    done = 0.0
    while digits <= MOST_DIGITS:
        multipliers = yield from stage(_schur(x, y, count, digits), done, 0.8 + done / 5)
        done = 0.8 + done / 5
        needed = digits if multipliers is None else max(a.adjusted() for a in multipliers)
        if multipliers is not None and needed + spare <= digits:
            return KernelSum(x, multipliers, count, max(needed, 0) + spare)
        digits = max(needed + spare, digits + digits // 2)
    raise Undefined(f"These monomials cancel by more than {MOST_DIGITS:,} digits.")


def _digits_lost_in_evaluation(x: Array) -> int:
    """The terms of Π (1 − xᵢ t) add up to Π (1 + |xᵢ|) in size, yet it is far less on one side."""
    factors = np.array([1 + abs(x), 1 - np.maximum(x, 0), 1 + np.minimum(x, 0)])
    terms, right, left = log10(factors).sum(1)
    return int(terms - min(right, left))


def _likely_digits_of_multipliers(x: Array) -> int:
    """A first guess: 1.2 digits a point, and 2 more each time the spread shrinks tenfold."""
    half_spread = (x[-1] - x[0] or 2) / 2
    return int(len(x) * (1.2 - 2 * float(log10(half_spread)))) + 5


def _schur(nodes: Array, values: Array, count: int, digits: int) -> Work[Decimals | None]:
    """α, or None if the digits run out. K is a sum of terms weight × column × columnᵀ."""
    x, rest = decimals(nodes), decimals(values)
    with precision(digits):
        g, h = decimals(np.ones(len(x))), x**count
    growth, steps = Decimal(1), []
    for done in range(len(x)):
        with precision(digits):
            ratio = h[0] / g[0]
            if not abs(ratio) < 1:
                return None
            growth /= 1 - ratio * ratio
            column, h = (g - ratio * h) / (1 - x * x[0]), h[1:] - ratio * g[1:]
            amount = rest[0] / column[0]
            steps.append((column, amount / (growth * (1 - x[0] * x[0]))))
            g, rest, x = column[1:] * (x[1:] - x[0]), rest[1:] - amount * column[1:], x[1:]
        yield done / len(nodes)
    multipliers = np.zeros(len(nodes), object)
    with precision(digits):
        for index, (column, amount) in reversed(list(enumerate(steps))):
            known = (column[1:] * multipliers[index + 1 :]).sum()
            multipliers[index] = (amount - known) / column[0]
    return multipliers if all(alpha.is_finite() for alpha in multipliers) else None
