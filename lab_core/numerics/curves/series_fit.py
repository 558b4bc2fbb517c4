"""A fit as a Legendre or Chebyshev series."""

from dataclasses import dataclass
from functools import cached_property
from math import hypot

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.basis import Basis
from lab_core.numerics.curves.fits import Curve, Fit, Remainder
from lab_core.numerics.curves.spectrum import Spectrum
from lab_core.numerics.curves.top_terms import top_terms
from lab_core.numerics.elementary import exp, log
from lab_core.numerics.series.cosine_sums import Grid
from lab_core.numerics.series.lagrange import interpolate
from lab_core.numerics.sizes import length, root_mean_square
from lab_core.numerics.work import Work, stage

NEGLIGIBLE_EXPONENT = 50  # a term that has fallen by e to this no longer counts
RESOLVED = 1e-4  # a smaller share of a wild series is too rough as the solver left it
FAINTEST = 1e-9  # of the largest coefficient


@dataclass(frozen=True)
class SeriesFit(Fit):
    """Σ termsₖ Rₖ. A wild one is known better as the curve through the data and some free nodes."""

    basis: Basis
    terms: Array
    through: tuple[Array, Array, Array] | None = None  # x, y and the free nodes

    @cached_property
    def chebyshev(self) -> Array:
        return self.basis.to_chebyshev(self.terms)

    @cached_property
    def _nodes_and_values(self) -> tuple[Array, Array]:
        assert self.through
        x, y, free = self.through
        return np.append(x, free), np.append(y, Grid(free).chebyshev_sum(self.chebyshev))

    def on(self, grid: Grid) -> Work[Array]:
        coefficients = self.chebyshev
        yield 0.5
        return grid.chebyshev_sum(coefficients)

    def at(self, points: Array) -> Work[Array]:
        if self.through:
            return (yield from interpolate(*self._nodes_and_values, points)).value()
        values, inside = np.empty(len(points)), abs(points) <= 1
        if inside.any():
            values[inside] = Grid(points[inside]).chebyshev_sum(self.chebyshev)
        yield 0.5
        values[~inside] = self._beyond(points[~inside])
        return values

    def _beyond(self, x: Array) -> Array:
        """Tₖ(x) = (zᵏ + z⁻ᵏ) / 2 for z = x ± √(x² − 1). The top power of z is applied last."""
        top = len(self.terms) - 1
        z = x + np.copysign(np.sqrt((x - 1) * (x + 1)), x)
        rates = log(abs(z))
        small, large = np.empty((2, len(x)))
        for index, (ratio, rate) in enumerate(zip(1 / z, rates.tolist(), strict=True)):
            falling = np.full(min(top, int(NEGLIGIBLE_EXPONENT / rate)) + 1, ratio)
            falling[0] = 0.5
            falling = np.cumprod(falling)
            small[index] = (self.chebyshev[: len(falling)] * falling).sum()
            large[index] = (self.chebyshev[::-1][: len(falling)] * falling).sum()
        half_growth = exp(top / 2 * rates)
        return small + large * half_growth * half_growth * (np.sign(x) if top % 2 else 1)

    def spectrum(self) -> Work[Spectrum]:
        """It stops where the coefficients of a wild fit sink towards the solver's rounding."""
        yield 0
        spectrum = Spectrum.of(self.terms / self.basis.scales(len(self.terms)))
        if not self.through:
            return spectrum
        sizes = abs(spectrum.values)
        stop = len(sizes) - int((sizes >= FAINTEST * sizes.max())[::-1].argmax())
        return spectrum._replace(degrees=spectrum.degrees[:stop], values=spectrum.values[:stop])

    def truncated(self, degree: int, x: Array, y: Array, error: float) -> Work[tuple[Curve, float]]:
        series, top = self, self.terms[degree + 1 :]
        if self.through and length(top) < RESOLVED * length(self.terms):
            work = top_terms(self.basis, *self._nodes_and_values, len(top))
            top = yield from stage(work, 0, 0.9)
            series = SeriesFit(self.basis, np.append(self.terms[: degree + 1], top))
        return (yield from stage(series.cut_from(self, degree, x, y, error), 0.9, 1))

    def cut_from(
        self, whole: Curve, degree: int, x: Array, y: Array, error: float
    ) -> Work[tuple[Curve, float]]:
        """Truncate a curve that has these terms, by way of the smaller part: kept or dropped."""
        kept = SeriesFit(self.basis, self.terms[: degree + 1])
        dropped = SeriesFit(self.basis, self.terms * (np.arange(len(self.terms)) > degree))
        if length(kept.terms) < length(dropped.terms):
            return kept, root_mean_square((yield from kept.on(Grid(x))) - y)
        misfit = root_mean_square((yield from dropped.on(Grid(x))))
        plain = whole is self and not self.through
        return kept if plain else Remainder(whole, dropped), hypot(error, misfit)
