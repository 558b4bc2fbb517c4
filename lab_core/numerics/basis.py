"""The features of a polynomial fit, and the recurrence that generates them.

Legendre and Chebyshev polynomials, once rescaled to a common size, obey one kind of rule:

    R₀ = 1,   Rₖ₊₁(x) = stepₖ x Rₖ(x) − Rₖ₋₁(x).

All the work is done on these R. A basis only says how large each feature is: φₖ = scaleₖ Rₖ.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.elementary import exp, log
from lab_core.numerics.series.multipole import legendre_to_chebyshev


@dataclass(frozen=True)
class Basis:
    """With `decay` s, Legendre's features are (k + ½)^(½ − s) Pₖ; s = 0 is orthonormal."""

    family: Literal["monomial", "legendre", "chebyshev"]
    decay: float = 0.5

    @property
    def is_one_at_one(self) -> bool:
        """Whether every φₖ(1) = 1, so that a fit's coefficients add up to its value there."""
        return self.family != "legendre" or self.decay == 0.5

    def steps(self, count: int) -> Array:
        if self.family == "chebyshev":
            return np.minimum(np.arange(1.0, count + 1), 2)
        k, sizes = np.arange(float(count)), _legendre_sizes(count + 1)
        steps: Array = (2 * k + 1) / (k + 1) * sizes[:-1] / sizes[1:]
        return steps

    def scales(self, count: int) -> Array:
        if self.family != "legendre":
            return np.ones(count)
        if self.decay == 0.5:
            return _legendre_sizes(count)
        return _legendre_sizes(count) * exp((0.5 - self.decay) * log(np.arange(count) + 0.5))

    def times_x(self, count: int) -> Callable[[Array], Array]:
        """Multiplication by x, on `count` terms: x xᵏ = xᵏ⁺¹, and x Rₖ = (Rₖ₊₁ + Rₖ₋₁) / stepₖ."""
        monomial, steps = self.family == "monomial", self.steps(count)

        def times_x(terms: Array) -> Array:
            product, shares = np.zeros(count), terms if monomial else terms / steps
            product[1:] = shares[:-1]
            if not monomial:
                product[:-1] += shares[1:]
            return product

        return times_x

    def to_chebyshev(self, series: Array) -> Array:
        """The Chebyshev coefficients of Σ seriesₖ Rₖ."""
        if self.family == "chebyshev":
            return series
        return legendre_to_chebyshev(series / _legendre_sizes(len(series)))


def _legendre_sizes(count: int) -> Array:
    """Pₖ / Rₖ, which is (k − 1)/k · (k − 3)/(k − 2) · … and falls like 1/√k."""
    k = np.arange(2.0, count + 2 + count % 2)
    ratios = np.concatenate([[1.0, 1.0], (k - 1) / k])
    return np.cumprod(ratios.reshape(-1, 2), axis=0).ravel()[:count]
