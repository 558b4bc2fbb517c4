"""How large numbers are, found without overflow or underflow on the way."""

from math import frexp, inf, isfinite, ldexp, sqrt

from lab_core.numerics.arrays import Array


def binary_size(values: Array) -> int:
    """The e for which values / 2ᵉ are below 1 in size. That division is exact, in any units."""
    return frexp(float(abs(values).max()))[1]


def root_mean_square(values: Array) -> float:
    """Infinite if any value is not finite. Scaling first lets the squares pass 1e308."""
    largest = float(abs(values).max())
    if not isfinite(largest):
        return inf
    unit = ldexp(1, max(frexp(largest)[1] - 1, -1000))
    scaled = values * (1 / unit)
    return unit * sqrt((scaled * scaled).sum() / len(values))


def length(values: Array) -> float:
    """The Euclidean norm."""
    return root_mean_square(values) * sqrt(len(values))


def finite(value: float) -> float | None:
    """A result holds None in place of infinity or NaN."""
    return float(value) if isfinite(value) else None
