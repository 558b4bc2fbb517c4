"""Every least-squares degree at once, from the polynomials that are orthonormal on the data.

In those polynomials the best fit of degree d is the first d + 1 terms of one series, Σ cₖ qₖ, and
its squared residual is the sum of the other cₖ². They obey a three-term rule,

    linkₖ₊₁ qₖ₊₁ = (x − centreₖ) qₖ − linkₖ qₖ₋₁,

whose numbers form a tridiagonal matrix: diag(x), rotated. Arnoldi's process finds them in n³ steps.
Gragg and Harrod's takes n²: add one point at a time, and rotate it down the diagonal until the
matrix is tridiagonal again. Each point follows one step behind the last, so all can move at once.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import Any

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.double_double import DoubleDouble
from lab_core.numerics.series.lagrange import chebyshev_nodes
from lab_core.numerics.sizes import length
from lab_core.numerics.work import Work

TOLERANCE = 1e-7  # for an estimate that is usually ten times the true error or more


@dataclass(frozen=True, eq=False)
class Expansion:
    centres: Array
    links: Array
    coefficients: Array
    uncertainty: float  # what rounding may have added to each coefficient

    def polynomials(self, one: Array, times_x: Callable[[Array], Array]) -> Iterator[Array]:
        """q₀, q₁, …, as values or as coefficients: whichever `one` and `times_x` speak of."""
        before, now = 0 * one, one / self.links[0]
        centres, links = self.centres.tolist(), self.links.tolist()
        for centre, link, next_link in zip(centres, links, links[1:], strict=False):
            yield now
            following = times_x(now) - centre * now
            following -= link * before
            following *= 1 / next_link
            before, now = now, following
        yield now

    def fits(self, one: Array, times_x: Callable[[Array], Array]) -> Iterator[Array]:
        """The fits of degree 0, 1, …"""
        total = 0 * one
        for weight, q in zip(self.coefficients, self.polynomials(one, times_x), strict=True):
            total = total + weight * q
            yield total

    @cached_property
    def residuals(self) -> Array:
        """The length of the residual at each degree."""
        squares = self.coefficients[:0:-1] * self.coefficients[:0:-1]
        lengths: Array = np.sqrt(np.append(np.cumsum(squares)[::-1], 0))
        return lengths

    @cached_property
    def doubtful(self) -> list[bool]:
        """For each degree, whether rounding might show in the fit or in its residual."""
        probes = np.concatenate([[-1.0, 1.0], chebyshev_nodes(30)])
        table = np.array(list(self.polynomials(np.ones(len(probes)), lambda q: probes * q)))
        fit_sizes = abs(np.cumsum(table * self.coefficients[:, None], axis=0)).max(1)
        errors = self.uncertainty * np.maximum.accumulate(abs(table).max(1))
        # The last degree has no residual to spoil.
        negligible = 1e-16 * length(self.coefficients)
        rough = self.uncertainty > TOLERANCE * (self.residuals + negligible)
        rough[-1] = False
        return list(rough | (errors > TOLERANCE * fit_sizes))


def expand(x: Array, y: Array, repeats: Array, precise: bool) -> Work[Expansion]:
    """x must rise strictly; each point counts `repeats` times. `precise` doubles the digits."""
    count = len(x)
    number: Any = DoubleDouble.of if precise else np.array
    root: Any = DoubleDouble.sqrt if precise else np.sqrt
    centres, links, coefficients = (number(np.zeros(count)) for _ in range(3))

    # What each point carries down the diagonal. They are stored last first, to line up with it.
    bulges = root(number(repeats[::-1]))
    own_centres, own_values = number(x[::-1]), bulges * y[::-1]
    cosines, sines = number(np.ones(count)), number(np.zeros(count))

    for time in range(2 * count - 1):
        # Point i is at place time − i. Each rotation folds a point's bulge into the link there,
        # turns the 2 × 2 block of centres and the pair of values, and leaves a new bulge.
        place = slice(max(0, time - count + 1), time // 2 + 1)
        point = slice(place.start + count - 1 - time, place.stop + count - 1 - time)
        kept, coupling = cosines[point] * links[place], -sines[point] * links[place]
        link = root(kept * kept + bulges[point] * bulges[point])
        cosine, sine = kept / link, bulges[point] / link
        turned = sine * (own_centres[point] - centres[place]) + cosine * (coupling + coupling)
        moved = sine * turned
        links[place], bulges[point] = link, cosine * turned - coupling
        centres[place], own_centres[point] = centres[place] + moved, own_centres[point] - moved
        old, own = coefficients[place], own_values[point]
        coefficients[place], own_values[point] = (
            cosine * old + sine * own,
            cosine * own - sine * old,
        )
        cosines[point], sines[point] = cosine, sine
        if time % 8 == 7:
            yield time / (2 * count)

    # The result is exact for x and y moved by a few roundings; moving x acts through the slope.
    slope = abs((y[1:] - y[:-1]) / (x[1:] - x[:-1])).max(initial=0)
    exposure = length(y) + float(slope * abs(x).max())
    uncertainty = (1e-31 if precise else 1e-16) * sqrt(count) * exposure
    if precise:
        centres, links, coefficients = centres.high, links.high, coefficients.high
    return Expansion(centres, links, coefficients, uncertainty)
