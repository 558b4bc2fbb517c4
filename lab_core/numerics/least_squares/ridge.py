"""Ridge regression in the decay basis, for every degree at once.

With φₖ the orthonormal Legendre polynomial times (k + ½)⁻ˢ, minimise

    mean((Σ θₖ φₖ(t) − y)²) + λ (θ₁² + θ₂² + …).

The constant is free, so a heavy penalty leaves the training mean. This is plain least squares with
one more row, √λ θₖ = 0, for each penalised weight. The rows of data are not needed again: in the
polynomials that are orthonormal on them, n rows shrink to at most degree + 1.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.elementary import power
from lab_core.numerics.least_squares.forsythe import LeastSquares, Series, Step, polynomials
from lab_core.numerics.least_squares.orthonormal import factorise


def legendre_steps(degree: int) -> list[Step]:
    """The recurrence of √(2k + 1) Pₖ, which has a mean square of one on [-1, 1]."""
    betas = [0.0] + [k / sqrt(4 * k * k - 1) for k in range(1, degree + 1)]
    return [Step(0.0, betas[k], 1 / betas[k + 1]) for k in range(degree)]


@dataclass(frozen=True)
class Ridge:
    weights: Array  # row d holds the Legendre weights of the fit of degree d
    freedoms: Array  # the trace of each fit's hat matrix

    @property
    def highest(self) -> int:
        return len(self.weights) - 1

    def series(self, degree: int) -> Series:
        return Series(legendre_steps(degree), self.weights[degree, : degree + 1].tolist())

    def predictions(self, t: Array) -> Iterator[Array]:
        columns = np.array(polynomials(legendre_steps(self.highest), t))
        for count, weights in enumerate(self.weights, 1):
            yield (weights[:count, None] * columns[:count]).sum(axis=0)

    def parameters(self, degree: int) -> float:
        """The effective number, which a penalty brings below degree + 1."""
        return float(self.freedoms[degree])


def ridge(plain: LeastSquares, degree: int, penalty: float, decay: float) -> Ridge:
    """`plain` is the unpenalised fit of the same rows, asked for the same degree."""
    rank, orders = len(plain.weights), np.arange(degree + 1.0)
    sizes = sqrt(0.5) * power(orders + 0.5, -decay)  # φₖ over √(2k + 1) Pₖ
    prices = sqrt(penalty) / sizes * (orders > 0)
    stacked = factorise(np.hstack([_legendre_on_data(plain, degree), np.diag(prices)]))
    targets = np.append(plain.weights, np.zeros(degree + 1))
    freedoms = (stacked.q[:, :rank] ** 2).sum(axis=1).cumsum()
    return Ridge(stacked.fits(targets), freedoms)


def _legendre_on_data(plain: LeastSquares, degree: int) -> Array:
    """Each Legendre polynomial as weights of the qⱼ, using t qⱼ = βⱼ qⱼ₋₁ + αⱼ qⱼ + βⱼ₊₁ qⱼ₊₁."""
    rank = len(plain.weights)
    alphas = np.array([*(step.alpha for step in plain.steps), 0.0][:rank])
    betas = np.array([1 / step.shrink for step in plain.steps[: rank - 1]])
    rows = np.zeros((degree + 1, rank))
    rows[0, 0] = 1
    for k, step in enumerate(legendre_steps(degree)):
        times_t = alphas * rows[k]
        times_t[1:] += betas * rows[k, :-1]
        times_t[:-1] += betas * rows[k, 1:]
        rows[k + 1] = (times_t - step.beta * rows[k - 1]) * step.shrink
    return rows
