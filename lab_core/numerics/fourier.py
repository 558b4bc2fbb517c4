"""The fast Fourier transform, in real arithmetic of a fixed order.

`np.fft` and even NumPy's complex product round differently from one processor to another, so a
complex array is here a pair of real ones.
"""

from functools import cache
from math import isqrt, pi

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.elementary import cos_sin

type Complex = tuple[Array, Array]


def times(a: Complex, b: Complex) -> Complex:
    return a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]


def turns(count: int, angle: float) -> Complex:
    """e^(i k angle) for k below `count`, as products from two short tables."""
    side = isqrt(count) + 1
    k = np.arange(float(side))
    real, imaginary = times(cos_sin(k[:, None] * (side * angle)), cos_sin(k * angle))
    return real.ravel()[:count], imaginary.ravel()[:count]


def fourier_sums(z: Complex) -> Complex:
    """Σₖ zₖ e^(2πi jk/n) for each j, where n is a power of two.

    Laid out as a square table, this is a transform of the columns, a turn of each entry, and a
    transform of the rows. That keeps every NumPy call working on long runs.
    """
    twiddles = _twiddles(len(z[0]))
    table = _of_columns(np.reshape(z, (2, *twiddles[0].shape)))
    real, imaginary = times((table[0], table[1]), twiddles)
    real, imaginary = _of_columns(np.array([real.T, imaginary.T], order="C"))
    return real.ravel(), imaginary.ravel()


def _of_columns(z: Array) -> Array:
    """Each pass merges the transforms of even and odd terms: even ± turn × odd.

    The real and imaginary parts are z[0] and z[1], so that each operation serves both.
    """
    rows, z = z.shape[1], z.reshape(2, 1, -1)
    while (done := z.shape[1]) < rows:
        half, (cosines, sines) = z.shape[2] // 2, _half_circle(rows, done)
        even, odd = z[:, :, :half], z[:, :, half:]
        turned = odd * cosines
        turned += odd[::-1] * sines
        z = np.empty((2, 2 * done, half))
        np.add(even, turned, z[:, :done])
        np.subtract(even, turned, z[:, done:])
    return z


@cache
def _half_circle(rows: int, count: int) -> Complex:
    """So many even steps along it, as columns: the cosines, and the sines with both signs."""
    cosines, sines = cos_sin(np.arange(0, rows // 2, rows // 2 // count) * (2 * pi / rows))
    return cosines[:, None], np.array([-sines, sines])[:, :, None]


@cache
def _twiddles(count: int) -> Complex:
    rows = 1 << count.bit_length() // 2
    multiples = np.arange(rows)[:, None] * np.arange(count // rows)
    cosines, sines = turns(count, 2 * pi / count)
    return cosines[multiples], sines[multiples]
