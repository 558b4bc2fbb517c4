"""Polynomial fits of any degree: which method serves where.

Below the threshold the fit is least squares. Past it the fit is the interpolant of smallest
coefficient norm, whose conditions go to anchors while the points are crowded for the degree, and
stay with the data once they are not. If they fail their checks there, anchors are tried too.
"""

from collections.abc import Sequence
from math import hypot, sqrt

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.basis import Basis
from lab_core.numerics.curves.fits import Fit
from lab_core.numerics.curves.low_degree_fit import LowDegreeFit
from lab_core.numerics.curves.series_fit import SeriesFit
from lab_core.numerics.elementary import arccos
from lab_core.numerics.interpolation.anchors import anchored_conditions
from lab_core.numerics.interpolation.divided_differences import clustered_conditions, crowding
from lab_core.numerics.interpolation.smallest_norm import smallest_series
from lab_core.numerics.least_squares.expansion import Expansion, expand
from lab_core.numerics.sizes import root_mean_square
from lab_core.numerics.work import Undefined, Work, share, stage

COMFORTABLE_CROWDING = 5  # up to this, the conditions can stay with the data
HOPELESS_CROWDING = 20  # from this on, they are not worth trying there
MOST_ANCHORED_TERMS = 6000  # anchors take time as the square of this

# Past these decays the low degrees would swamp a Gram matrix, so `smallest_series` keeps them out.
HEAVY_DECAY_AT_THE_DATA = 0.75
HEAVY_DECAY_AT_ANCHORS = 1.25
MOST_HEAVY_FEATURES = 48

TOO_CROWDED = "The points are too crowded to solve this degree to six digits."


class Fitter:
    """Fits to points with x in [−1, 1]. Where an x repeats, fits aim at the mean of its y."""

    def __init__(self, x: Array, y: Array) -> None:
        order = np.argsort(x, kind="stable")
        self.x, self.y = x[order], y[order]
        firsts = np.flatnonzero(np.concatenate([[True], self.x[1:] != self.x[:-1]]))
        repeats = np.diff(firsts, append=len(x))
        self.nodes, self.repeats = self.x[firsts], repeats.astype(float)
        self.angles = arccos(self.nodes)
        offsets = self.y - np.repeat(self.y[firsts], repeats)  # so that equal y keep every bit
        self.means = self.y[firsts] + np.add.reduceat(offsets, firsts) / self.repeats
        self.scatter = root_mean_square(self.y - np.repeat(self.means, repeats))
        self.threshold = len(self.nodes) - 1  # the lowest degree that passes through every point
        self._expansions: dict[bool, Expansion] = {}

    def fit(self, basis: Basis, degree: int) -> Work[tuple[Fit, float]]:
        """The fit and its training RMSE."""
        if degree <= self.threshold:
            expansion = yield from self.expansion([degree])
            if expansion.doubtful[degree]:
                raise Undefined(TOO_CROWDED)
            return LowDegreeFit(basis, expansion, degree), self.training_error(expansion, degree)
        (outcome,) = yield from self.interpolants(basis, [degree])
        if isinstance(outcome, Undefined):
            raise outcome
        return outcome, self.scatter

    def expansion(self, degrees: Sequence[int]) -> Work[Expansion]:
        """In doubles if they serve for all these degrees, or else in double-doubles."""
        for precise, shares in ((False, (0, 0.3)), (True, (0.3, 1))):
            if precise not in self._expansions:
                work = expand(self.nodes, self.means, self.repeats, precise)
                self._expansions[precise] = yield from stage(work, *shares)
            expansion = self._expansions[precise]
            if not any(expansion.doubtful[degree] for degree in degrees):
                break
        return expansion

    def training_error(self, expansion: Expansion, degree: int) -> float:
        return hypot(self.scatter, expansion.residuals[degree] / sqrt(len(self.x)))

    def prefers_anchors(self, degree: int) -> bool:
        count = degree + 1
        crowded = crowding(self.angles, count) > COMFORTABLE_CROWDING
        return count <= MOST_ANCHORED_TERMS and (crowded or count < 2 * len(self.nodes))

    def interpolants(self, basis: Basis, degrees: Sequence[int]) -> Work[list[Fit | Undefined]]:
        """Fits of rising degrees past the threshold. High degrees share most of their work."""
        found: dict[int, Fit | Undefined] = {}
        roomy = [
            degree
            for degree in degrees
            if basis.family != "monomial"
            and not self.prefers_anchors(degree)
            and crowding(self.angles, degree + 1) < HOPELESS_CROWDING
        ]
        done = 0.95 * len(roomy) / len(degrees)
        if roomy:
            found |= yield from stage(self._at_the_data(basis, roomy), 0, done)
        rest = [degree for degree in degrees if degree not in found]
        for place, degree in enumerate(rest):
            work = (
                self._powers(degree)
                if basis.family == "monomial"
                else self._at_anchors(basis, degree)
            )
            try:
                found[degree] = yield from stage(work, *share(place, len(rest), done))
            except Undefined as reason:
                found[degree] = reason
        return [found[degree] for degree in degrees]

    def _at_the_data(self, basis: Basis, degrees: list[int]) -> Work[dict[int, Fit]]:
        counts = [degree + 1 for degree in degrees]
        conditions = clustered_conditions(
            self.nodes, self.angles, self.means, basis, counts[0], counts[-1]
        )
        steep = basis.decay > HEAVY_DECAY_AT_THE_DATA
        heavy = min(MOST_HEAVY_FEATURES, len(self.nodes) // 3) if steep else 0
        solved = yield from smallest_series(conditions, basis, counts, heavy)
        pairs = zip(degrees, solved, strict=True)
        return {degree: SeriesFit(basis, terms) for degree, terms in pairs if terms is not None}

    def _at_anchors(self, basis: Basis, degree: int) -> Work[Fit]:
        count = degree + 1
        if count > MOST_ANCHORED_TERMS:
            raise Undefined(TOO_CROWDED)
        work = anchored_conditions(self.nodes, self.means, basis, count)
        conditions, exponent, free = yield from stage(work, 0, 0.25)
        heavy = count if basis.decay > HEAVY_DECAY_AT_ANCHORS else 0
        (terms,) = yield from stage(smallest_series(conditions, basis, [count], heavy), 0.25, 1)
        if terms is None:
            raise Undefined(TOO_CROWDED)
        return SeriesFit(basis, np.ldexp(terms, exponent), (self.nodes, self.means, free))

    def _powers(self, degree: int) -> Work[Fit]:
        # Imported here so that `decimal` loads only for a reader who asks for monomials.
        from lab_core.numerics.curves.power_fit import PowerFit
        from lab_core.numerics.interpolation.power_kernel import smallest_powers

        kernel = yield from smallest_powers(self.nodes, self.means, degree + 1)
        return PowerFit(kernel, self.means)
