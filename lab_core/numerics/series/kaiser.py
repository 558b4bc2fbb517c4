"""Kaiser's window: of all bumps of its width, nearly the one with the least high-frequency content.

Past frequency β its Fourier transform is smaller than its peak by a factor of about e^β.
"""

from math import factorial

from lab_core.numerics.arrays import Array
from lab_core.numerics.elementary import horner

TERMS = 42  # enough for β up to 30
BESSEL_SERIES = [1 / (factorial(k) * factorial(k)) for k in range(TERMS)]
SINH_SERIES = [2 / factorial(2 * k + 1) for k in range(TERMS)]


def kaiser(z: Array, beta: float) -> Array:
    """I₀(β √(1 − z²)) for z in [−1, 1]."""
    return horner(BESSEL_SERIES, beta * beta / 4 * (1 - z * z))


def kaiser_transform(frequency: Array, beta: float) -> Array:
    """∫ kaiser(z) cos(frequency z) dz = 2 sinh(r) / r, where r² = β² − frequency²."""
    return horner(SINH_SERIES, beta * beta - frequency * frequency)
