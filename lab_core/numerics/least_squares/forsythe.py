"""Least squares of every degree at once, for many rows.

Polynomials q₀, q₁, … that are orthonormal on the data make each weight a plain average,
wₖ = mean(qₖ(t) y), and a fit of one more degree keeps all the earlier weights. Forsythe's
recurrence builds each polynomial from the two before it,

    βₖ₊₁ qₖ₊₁ = (t − αₖ) qₖ − βₖ qₖ₋₁,    αₖ = mean(t qₖ²),    q₀ = 1,

where βₖ₊₁ gives qₖ₊₁ a mean square of one. So a degree costs a few passes over the rows, however
high it is. Rounding can spoil the right angles when inputs are few or crowded; a running sum of
the earlier columns notices, and Gram-Schmidt then repairs the new one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import sqrt
from typing import NamedTuple

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.work import Pausing

RANK_CUTOFF = 1e-12  # a smaller β means that the inputs cannot tell one more degree apart
WORST_ANGLE = 1e-14  # the largest cosine that passes as a right angle


class Step(NamedTuple):
    """qₖ₊₁ = shrink × ((t − alpha) qₖ − beta qₖ₋₁ − Σ part × qⱼ, over the repairs (j, part))"""

    alpha: float
    beta: float
    shrink: float
    repairs: Sequence[tuple[int, float]] = ()


def mean_product(u: Array, v: Array) -> float:
    return float((u * v).sum()) / len(u)


def polynomials(steps: Sequence[Step], t: Array) -> list[Array]:
    """q₀(t), q₁(t), …, by the very operations that made them, so with the same rounding."""
    columns = [np.ones_like(t)]
    for step in steps:
        column = t * columns[-1] - step.beta * columns[max(len(columns) - 2, 0)]
        column -= step.alpha * columns[-1]
        for j, part in step.repairs:
            column -= part * columns[j]
        columns.append(column * step.shrink)
    return columns


class Series(NamedTuple):
    """The polynomial Σ weightₖ qₖ(t)."""

    steps: Sequence[Step]
    weights: Sequence[float]

    def __call__(self, t: Array) -> Array:
        terms = zip(self.weights, polynomials(self.steps, t), strict=True)
        return sum((weight * column for weight, column in terms), np.zeros_like(t))


@dataclass(frozen=True)
class LeastSquares:
    """The fits of degree 0 to `highest`. One step too many is kept if the rank rule refused it."""

    steps: list[Step]
    weights: list[float]

    @property
    def highest(self) -> int:
        return len(self.weights) - 1

    def series(self, degree: int) -> Series:
        return Series(self.steps[:degree], self.weights[: degree + 1])

    def predictions(self, t: Array) -> Iterator[Array]:
        """Those of each degree in turn."""
        columns = polynomials(self.steps[: self.highest], t)
        return accumulate(w * column for w, column in zip(self.weights, columns, strict=True))

    def parameters(self, degree: int) -> float:
        return degree + 1


def least_squares(t: Array, y: Array, degree: int) -> Pausing[LeastSquares]:
    """Fit up to `degree`, or as far as the inputs allow. It pauses after each degree."""
    columns = [np.ones_like(t)]
    witness, witness_square = columns[0].copy(), 1.0
    steps: list[Step] = []
    weights = [mean_product(columns[0], y)]
    residual, beta = y - weights[0], 0.0
    for k in range(degree):
        column = t * columns[k] - beta * columns[max(k - 1, 0)]
        alpha = mean_product(column, columns[k])
        column -= alpha * columns[k]
        length, repairs = sqrt(mean_product(column, column)), []
        if abs(mean_product(column, witness)) > WORST_ANGLE * length * sqrt(witness_square):
            for j in [*range(k + 1)] * 2:  # the second pass removes what rounding left behind
                part = mean_product(column, columns[j])
                column -= part * columns[j]
                repairs.append((j, part))
            length = sqrt(mean_product(column, column))
        if length <= RANK_CUTOFF:
            steps.append(Step(alpha, beta, 0.0))
            break
        steps.append(Step(alpha, beta, 1 / length, repairs))
        column *= 1 / length
        columns.append(column)
        weights.append(mean_product(column, residual))
        residual -= weights[-1] * column
        witness += sqrt(k + 2) * column  # uneven shares, so that errors do not cancel in the sum
        witness_square, beta = witness_square + k + 2, length
        yield None
    return LeastSquares(steps, weights)
