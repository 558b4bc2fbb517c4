"""Multiples of the golden ratio, whose fractional parts stand in for random numbers."""

import numpy as np

from lab_core.numerics.arrays import Array, Indices

GOLDEN = 0.6180339887498949


def patternless(count: int) -> Array:
    """Numbers between −½ and ½ that follow no slow trend and no steady wave."""
    fractions: Array = (np.arange(1.0, count + 1) ** 2 * GOLDEN) % 1
    return fractions - 0.5


def scattered_order(count: int) -> Indices:
    """An order of 0 … count − 1 in which every stretch is spread evenly over them all."""
    return np.argsort(np.arange(count) * GOLDEN % 1)
