"""A long Chebyshev series at many points: the non-uniform fast Fourier transform.

At x = cos θ the series is Σ cₖ cos kθ. A Fourier transform gives such a sum at evenly spaced
angles, and a weighted mean of the nearest few gives it anywhere. The mean blurs: it multiplies
each cₖ by the transform of the weights. So divide each cₖ by that first.
"""

from functools import cache
from math import pi

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lab_core.numerics.arrays import Array, Indices
from lab_core.numerics.elementary import arccos
from lab_core.numerics.fourier import Complex, fourier_sums, times, turns
from lab_core.numerics.series.kaiser import kaiser, kaiser_transform

NEIGHBOURS = 12  # for about eleven digits
BETA = 0.74 * pi * NEIGHBOURS
FEWEST_ANGLES = 2048  # so that all short series share one set of weights


class Grid:
    """Points of [−1, 1], which remember their weights from one series to the next."""

    def __init__(self, points: Array) -> None:
        self.points = points
        self._means: dict[int, tuple[Indices, Array]] = {}

    def chebyshev_sum(self, coefficients: Array) -> Array:
        angles = max(FEWEST_ANGLES, 2 << (len(coefficients) - 1).bit_length())
        if angles not in self._means:
            self._means[angles] = self._mean_weights(angles)
        firsts, weights = self._means[angles]
        neighbours = sliding_window_view(_at_even_angles(coefficients, angles), NEIGHBOURS)[firsts]
        values: Array = np.multiply(neighbours.T, weights, order="C").sum(0)
        return values

    def _mean_weights(self, angles: int) -> tuple[Indices, Array]:
        """For each point, the index of its first neighbour, and the weights of them all."""
        place = arccos(self.points) * (angles / pi) - 0.5
        reach = NEIGHBOURS // 2
        near = np.floor(place) + np.arange(1.0 - reach, reach + 1)[:, None]
        weights = kaiser((place - near) / reach, BETA) / reach
        return near[0].astype(np.intp) + NEIGHBOURS, weights


def _at_even_angles(coefficients: Array, angles: int) -> Array:
    """The sharpened sum at θ = (j + ½) π / angles, with NEIGHBOURS more mirrored at each end.

    The real parts of one transform give even j rising, then odd j falling. Real results need only
    half of a complex transform, so pairs of them ride as its real and imaginary parts.
    """
    half = angles // 2
    shift, spin = _factors(angles)
    padded = np.concatenate([coefficients, np.zeros(half - len(coefficients))])
    real, imaginary = padded * shift[0], padded * shift[1]
    mirror = np.concatenate([[0], real[:0:-1]]), np.concatenate([[0], -imaginary[:0:-1]])
    real[0] *= 2
    odd = times((real - mirror[0], imaginary - mirror[1]), spin)
    pairs = fourier_sums((real + mirror[0] - odd[1], imaginary + mirror[1] + odd[0]))
    folded, sums = np.stack(pairs, axis=1).ravel(), np.empty(angles)
    sums[0::2], sums[1::2] = folded[:half], folded[: half - 1 : -1]
    return np.concatenate([sums[NEIGHBOURS - 1 :: -1], sums, sums[: -NEIGHBOURS - 1 : -1]])


@cache
def _factors(angles: int) -> tuple[Complex, Complex]:
    half, half_step = angles // 2, pi / (2 * angles)
    blur = 2 * kaiser_transform(np.arange(half) * (half_step * NEIGHBOURS), BETA)
    cosines, sines = turns(half, half_step)
    return (cosines / blur, sines / blur), turns(half, 2 * pi / angles)
