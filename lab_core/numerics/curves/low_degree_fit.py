"""A least-squares fit. It is the same curve in every basis; only its coefficients differ."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from math import hypot

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.basis import Basis
from lab_core.numerics.curves.fits import Curve, Fit
from lab_core.numerics.curves.series_fit import SeriesFit
from lab_core.numerics.curves.spectrum import Spectrum
from lab_core.numerics.elementary import horner
from lab_core.numerics.least_squares.expansion import Expansion
from lab_core.numerics.series.cosine_sums import Grid
from lab_core.numerics.sizes import root_mean_square
from lab_core.numerics.work import Undefined, Work, stage

MOST_CANCELLATION = 1e6
QUICK = 64  # so many degrees need no pause on the way
RUN = 16  # the fits of so many neighbouring degrees are kept together, for a slider's next steps


@dataclass(frozen=True)
class LowDegreeFit(Fit):
    basis: Basis
    expansion: Expansion
    degree: int

    def at(self, points: Array) -> Work[Array]:
        return self._fit(np.ones(len(points)), lambda values: points * values)

    def on(self, grid: Grid) -> Work[Array]:
        if self.degree >= QUICK:
            return (yield from self.at(grid.points))
        run, place = divmod(self.degree, RUN)
        return _run_of_fits(self.expansion, grid, run)[place].copy()

    def spectrum(self) -> Work[Spectrum]:
        terms = yield from self._terms()
        return Spectrum.of(terms / self.basis.scales(len(terms)))

    def truncated(self, degree: int, x: Array, y: Array, error: float) -> Work[tuple[Curve, float]]:
        terms = yield from stage(self._terms(), 0, 0.5)
        if self.basis.family != "monomial":
            series = SeriesFit(self.basis, terms)
            return (yield from stage(series.cut_from(self, degree, x, y, error), 0.5, 1))
        dropped = terms * (np.arange(len(terms)) > degree)
        curve = LowPowers(self, terms[: degree + 1].tolist(), dropped.tolist())
        ends = np.linspace(-1, 1, 21)
        curve.check(ends, (yield from stage(curve.at(ends), 0.5, 1)))
        kept_size, dropped_size = curve.sizes(x)
        if kept_size.max() < dropped_size.max():
            return curve, curve.check(x, horner(curve.kept, x) - y)
        return curve, hypot(error, curve.check(x, horner(curve.dropped, x)))

    def _terms(self) -> Work[Array]:
        """The recurrence that gives the values gives the coefficients too."""
        count = self.degree + 1
        return self._fit(np.eye(1, count)[0], self.basis.times_x(count))

    def _fit(self, one: Array, times_x: Callable[[Array], Array]) -> Work[Array]:
        fits = self.expansion.fits(one, times_x)
        for degree in range(self.degree):
            next(fits)
            if (degree + 1) % QUICK == 0:
                yield degree / self.degree
        return next(fits)


@lru_cache(maxsize=1)
def _run_of_fits(expansion: Expansion, grid: Grid, run: int) -> list[Array]:
    fits = expansion.fits(np.ones(len(grid.points)), lambda values: grid.points * values)
    return [*islice(fits, run * RUN, (run + 1) * RUN)]


@dataclass(frozen=True)
class LowPowers(Curve):
    """The low powers of a fit: their sum, or the whole less the others, whichever cancels less."""

    whole: Curve
    kept: list[float]
    dropped: list[float]

    def at(self, points: Array) -> Work[Array]:
        remainder = (yield from self.whole.at(points)) - horner(self.dropped, points)
        return np.where(np.less(*self.sizes(points)), horner(self.kept, points), remainder)

    def sizes(self, points: Array) -> tuple[Array, Array]:
        kept, dropped = ([abs(term) for term in terms] for terms in (self.kept, self.dropped))
        return horner(kept, abs(points)), horner(dropped, abs(points))

    def check(self, points: Array, sums: Array) -> float:
        """The root mean square of sums of these powers, unless it is mostly rounding."""
        size = root_mean_square(sums)
        if not np.minimum(*self.sizes(points)).max() <= MOST_CANCELLATION * size < np.inf:
            raise Undefined("The powers that are kept cancel by more digits than a double holds.")
        return size
