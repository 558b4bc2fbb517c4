"""The elementary functions, with the same bits on every machine.

IEEE 754 fixes the result of + - * / and the square root, but not of `np.exp` or `math.cos`: each
maths library rounds those in its own way. These functions use the fixed operations alone. Each
one shrinks its argument by an identity, and sums a short Taylor series on what is left.

They take numbers or arrays, cover every double, and err by at most a few units in the last place.
Outside a function's domain the result is NaN, and past the largest double it is infinite.
"""

from collections.abc import Sequence
from functools import cache
from math import factorial, pi

import numpy as np

from lab_core.numerics.arrays import Array, Numbers, constant
from lab_core.numerics.double_double import DoubleDouble, two_sum

# Constants in pieces so short that a whole multiple of each is exact.
LOG_2 = (0.6931471803691238, 1.9082149292705877e-10)
HALF_PI = (1.5707963267341256, 6.077100506303966e-11, 2.0222662487111665e-21, 8.4784276603689e-32)
LARGEST_PLAIN_ANGLE = 1e6
PI_BITS = 1200  # enough to place the largest double within its quarter turn

EXPM1_SERIES = [1 / factorial(k + 1) for k in range(14)]
COS_SERIES = [(1 - k % 2 * 2) / factorial(2 * k) for k in range(10)]
SIN_SERIES = [(1 - k % 2 * 2) / factorial(2 * k + 1) for k in range(1, 10)]
ARTANH_SERIES = [constant(1 / (2 * k + 1)) for k in range(13)]

without_warnings = np.errstate(all="ignore")


def horner(coefficients: Sequence[float | Array], x: Array) -> Array:
    """c₀ + x (c₁ + x (c₂ + …))."""
    total = np.full_like(x, coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        total *= x
        total += coefficient
    return total


@without_warnings
def exp(x: Numbers) -> Array:
    """eˣ = 2ᵏ eʳ, where x = k log 2 + r."""
    return _exp(np.asarray(x, float), 0.0)


@without_warnings
def expm1(x: Numbers) -> Array:
    """eˣ − 1, without the cancellation near 0."""
    x = np.asarray(x, float)
    twice_half = x * horner(EXPM1_SERIES, x / 2)
    near_zero = twice_half + twice_half * twice_half / 4
    result: Array = np.where(abs(x) < 0.7, near_zero, exp(x) - 1)[()]
    return result


def _exp(high: Array, low: Array | float) -> Array:
    clipped = np.minimum(np.maximum(high, -800), 800)
    doublings = np.rint(np.fmax(clipped, -800) / LOG_2[0])  # a whole number even for NaN
    rest = (clipped - doublings * LOG_2[0]) - doublings * LOG_2[1] + low
    result: Array = np.ldexp(1 + rest * horner(EXPM1_SERIES, rest), doublings.astype(np.int32))
    return result


def _near_one(x: Array) -> tuple[Array, Array]:
    """m and k with x = 2ᵏ m and 1/√2 ≤ m < √2."""
    mantissa, exponent = np.frexp(x)
    small = (mantissa < constant(0.7071067811865476)).astype(float)
    return mantissa * (small + constant(1)), exponent.astype(float) - small


@without_warnings
def log(x: Numbers) -> Array:
    """log 2ᵏm = k log 2 + 2 artanh((m − 1) / (m + 1))."""
    x = np.asarray(x, float)
    mantissa, doublings = _near_one(x)
    ratio = (mantissa - constant(1)) / (mantissa + constant(1))
    rest = (ratio + ratio) * horner(ARTANH_SERIES, ratio * ratio)
    result: Array = doublings * constant(LOG_2[0]) + (rest + doublings * constant(LOG_2[1]))
    if (usual := (x > constant(0)) & (x < constant(np.inf))).all():
        return result
    return np.where(usual, result, np.where(x == 0, -np.inf, np.where(x > 0, np.inf, np.nan)))[()]


def log10(x: Numbers) -> Array:
    return log(x) / 2.302585092994046


def _long_log(x: Array) -> DoubleDouble:
    """The logarithm of a positive number to twenty digits."""
    mantissa, doublings = _near_one(x)
    ratio = (mantissa - 1) / DoubleDouble(*two_sum(mantissa, 1.0))
    square = ratio * ratio
    tail = square * (square * horner(ARTANH_SERIES[2:], square.high) + DoubleDouble.of(1) / 3.0)
    return (ratio + ratio * tail).scaled(1) + doublings * LOG_2[0] + doublings * LOG_2[1]


@without_warnings
def power(base: Numbers, exponent: Numbers) -> Array:
    """bᵖ = exp(p log b). The exponential magnifies errors, so the logarithm has extra digits."""
    base, exponent = np.asarray(base, float), np.asarray(exponent, float)
    rough = exponent * log(abs(base))
    fine = _long_log(abs(base)) * exponent
    in_range = abs(rough) < 800
    size = _exp(np.where(in_range, fine.high, rough), np.where(in_range, fine.low, 0))
    size = np.where((exponent == 0) | (abs(base) == 1), 1.0, size)
    signed = np.where(np.signbit(base) & (exponent % 2 == 1), -size, size)
    not_real = (base < 0) & (base > -np.inf) & (exponent != np.rint(exponent))
    return np.where(not_real, np.nan, signed)[()]


@without_warnings
def tanh(x: Numbers) -> Array:
    """tanh x = (1 − e⁻²ˣ) / (1 + e⁻²ˣ)."""
    x = np.asarray(x, float)
    fall = expm1(-2 * abs(x))
    return np.copysign(fall / (2 + fall), x)


@without_warnings
def cbrt(x: Numbers) -> Array:
    """∛(8ᵏ m) = 2ᵏ ∛m, and Newton's method finds ∛m from a straight line's guess."""
    x = np.asarray(x, float)
    mantissa, exponent = np.frexp(abs(x))
    mantissa = np.ldexp(mantissa, exponent % 3)
    root = 0.72 + 0.24 * mantissa
    for _ in range(5):
        root += (mantissa / (root * root) - root) / 3
    result = np.copysign(np.ldexp(root, exponent // 3), x)
    return np.where(np.isfinite(x) & (x != 0), result, x)[()]


@cache
def _long_half_pi() -> int:
    """π/2 = 8 arctan(1/5) − 2 arctan(1/239), times 2 to the PI_BITS."""
    total = 0
    for factor, inverse in ((8, 5), (-2, 239)):
        term = (factor << PI_BITS) // inverse
        for odd in range(1, PI_BITS // 2, 2):
            total += term // odd
            term //= -inverse * inverse
    return total


def _exact_quarter_turns(angle: float) -> tuple[int, float]:
    numerator, denominator = angle.as_integer_ratio()
    half_pi = _long_half_pi()
    turns, rest = divmod((numerator << PI_BITS) // denominator + half_pi // 2, half_pi)
    return turns % 4, (rest - half_pi // 2) / (1 << PI_BITS)


@without_warnings
def cos_sin(angle: Numbers) -> tuple[Array, Array]:
    """Both at once. Whole quarter turns only swap them and their signs, and leave |r| ≤ π/4."""
    angles = np.asarray(angle, float).ravel()
    turns = np.rint(angles * (2 / pi))
    rest = angles.copy()
    for piece in HALF_PI:
        rest -= turns * piece
    for index in np.flatnonzero((abs(angles) > LARGEST_PLAIN_ANGLE) & np.isfinite(angles)):
        turns[index], rest[index] = _exact_quarter_turns(float(angles[index]))
    square = rest * rest
    cosine, sine = horner(COS_SERIES, square), rest + rest * square * horner(SIN_SERIES, square)
    quarter = turns.astype(np.int32)
    swapped, sign = (quarter & 1) == 1, 1.0 - (quarter & 2)
    cosine, sine = sign * np.where(swapped, -sine, cosine), sign * np.where(swapped, cosine, sine)
    return cosine.reshape(np.shape(angle))[()], sine.reshape(np.shape(angle))[()]


def cos(angle: Numbers) -> Array:
    return cos_sin(angle)[0]


def sin(angle: Numbers) -> Array:
    return cos_sin(angle)[1]


@without_warnings
def arctan(x: Numbers) -> Array:
    """arctan x = π/2 − arctan(1/x), and u / (1 + √(1 + u²)) is the tangent of half the angle."""
    x = np.asarray(x, float)
    steep = abs(x) > 1
    slope = np.where(steep, 1 / abs(x), abs(x))
    wide = slope > 0.2
    for _ in range(2):
        slope = np.where(wide, slope / (1 + np.sqrt(1 + slope * slope)), slope)
    angle = np.where(wide, 4, 1) * slope * horner(ARTANH_SERIES, -slope * slope)
    result: Array = np.copysign(np.where(steep, pi / 2 - angle, angle), x)
    return result


@without_warnings
def arccos(x: Numbers) -> Array:
    """arccos x = 2 arctan √((1 − x) / (1 + x))."""
    x = np.asarray(x, float)
    return 2 * arctan(np.sqrt((1 - x) / (1 + x)))
