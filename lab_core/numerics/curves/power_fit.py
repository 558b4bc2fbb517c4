"""The smallest-norm fit in powers of x, as a curve.

Each exact value is costly, but few are needed: on [−1, 1], tᵏ is a Chebyshev series whose terms
fall like e^(−j²/2k). So a polynomial of degree 100,000 with modest coefficients is, to the last
digit, one of degree 3,000, and that many samples fix it.
"""

from dataclasses import dataclass, field, replace
from math import hypot, isqrt

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.basis import Basis
from lab_core.numerics.curves.fits import Curve, Fit
from lab_core.numerics.curves.spectrum import Spectrum, band_starts
from lab_core.numerics.elementary import power
from lab_core.numerics.interpolation.power_kernel import KernelSum
from lab_core.numerics.series.cosine_sums import Grid
from lab_core.numerics.series.lagrange import chebyshev_nodes, interpolate
from lab_core.numerics.series.recurrence import moments
from lab_core.numerics.sizes import root_mean_square
from lab_core.numerics.work import Work, stage

FALL = 30  # Chebyshev terms are kept until they have fallen by e to this
SAMPLING_ERROR = 1e-11


@dataclass
class PowerFit(Fit):
    kernel: KernelSum
    y: Array | None  # its values at the data, unless it is truncated
    _samples: Array | None = field(default=None, init=False)

    def on(self, grid: Grid) -> Work[Array]:
        nodes, samples = yield from stage(self._sampled(), 0, 0.8)
        return (yield from stage(_through_samples(nodes, samples, grid), 0.8, 1))

    def at(self, points: Array) -> Work[Array]:
        values = np.full(len(points), np.nan)
        inside = abs(points) <= 1
        if self.y is not None and inside.any():
            values[inside] = yield from stage(self._around_the_data(self.y, points[inside]), 0, 0.5)
        if (exact := np.isnan(values)).any():
            values[exact] = (yield from stage(self.kernel.mirrored(points[exact]), 0.5, 1))[0]
        return values

    def _around_the_data(self, y: Array, points: Array) -> Work[Array]:
        """p = L + ω q, where L interpolates the data and ω vanishes there. Only q is sampled.

        NaN marks a value that would show on a plot as wrong, or spoil an error among the data.
        """
        nodes, samples = yield from stage(self._sampled(), 0, 0.5)
        both, x, count = np.concatenate([nodes, points]), self.kernel.x, len(nodes)
        lagrange = (yield from stage(interpolate(x, y, both), 0.5, 0.8)).value()
        omega = (both - x[:, None]).prod(0)
        quotients = (samples - lagrange[:count]) / omega[:count]
        quotient = yield from stage(_through_samples(nodes, quotients, Grid(points)), 0.8, 1)
        values = lagrange[count:] + omega[count:] * quotient
        sizes = (abs(samples) + abs(lagrange[:count])) / abs(omega[:count])
        errors = SAMPLING_ERROR * sizes.max() * abs(omega[count:])
        among_data = root_mean_square(np.append(values[abs(points) <= abs(x).max()], 1))
        good = (errors < 1e-3 * (1 + abs(values))) & (errors < 1e-6 * (among_data + abs(values)))
        trusted: Array = np.where(good, values, np.nan)
        return trusted

    def spectrum(self) -> Work[Spectrum]:
        """With the first coefficient of each band."""
        degrees = band_starts(self.kernel.count)
        values = self.kernel.coefficients(degrees)
        at_one, _ = yield from stage(self.kernel.mirrored(np.ones(1)), 0.9, 1)
        assert self.y is not None
        return Spectrum(degrees, values, self.kernel.norm(self.y), float(at_one[0]))

    def truncated(self, degree: int, x: Array, y: Array, error: float) -> Work[tuple[Curve, float]]:
        dropped = (yield from self.kernel.above(degree).mirrored(x))[0] * power(x, degree + 1)
        kept = PowerFit(replace(self.kernel, count=degree + 1), None)
        return kept, hypot(error, root_mean_square(dropped))

    def _sampled(self) -> Work[tuple[Array, Array]]:
        count = self.kernel.count
        pairs = (min(count, len(self.kernel.x) + isqrt(2 * FALL * count)) + 1) // 2
        nodes = chebyshev_nodes(2 * pairs)
        if self._samples is None:
            right, left = yield from self.kernel.mirrored(nodes[:pairs])
            self._samples = np.concatenate([right, left[::-1]])
        return nodes, self._samples


def _through_samples(nodes: Array, samples: Array, grid: Grid) -> Work[Array]:
    """The polynomial with these values at the Chebyshev nodes: cₖ = (2/n) Σ valueⱼ Tₖ(nodeⱼ)."""
    series = yield from moments(Basis("chebyshev"), nodes, samples * (2 / len(nodes)), len(nodes))
    series[0] /= 2
    return grid.chebyshev_sum(series)
