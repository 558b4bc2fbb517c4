"""How nearly the columns of a matrix repeat one another.

The condition number of X is its largest singular value over its smallest: the most by which X
stretches a vector, over the least. With X = QR it is ‖R‖ ‖R⁻¹‖, so only largest singular values are
needed, and those are easy: squaring RRᵀ again and again leaves only its strongest direction.

Matrices here are lists of columns, so that columns[k] is one feature at every input.
"""

from math import sqrt

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.least_squares.orthonormal import factorise

LARGEST_CONDITION = 1e12  # past it, rounding would reach the digits that we show
MOST_SQUARINGS = 40


def inner_products(columns: Array) -> Array:
    products: Array = (columns[:, None] * columns).sum(axis=-1)
    return products


def cosines(columns: Array) -> Array:
    """Of the angle between each pair of columns: 0 at right angles, ±1 when parallel."""
    products = inner_products(columns)
    lengths = np.sqrt(products.diagonal())
    result: Array = products / (lengths[:, None] * lengths)
    return result


def largest_singular_value(matrix: Array) -> float:
    gram = inner_products(matrix)
    power, estimate = gram, 0.0
    for _ in range(MOST_SQUARINGS):
        power = power / power.trace()
        previous, estimate = estimate, float((gram * power).sum())  # a weighted mean eigenvalue
        if estimate <= previous * (1 + 1e-14):
            break
        power = inner_products(power)
    return sqrt(estimate)


def condition_number(columns: Array) -> float | None:
    """None when it is above LARGEST_CONDITION."""
    _, r, inverse = factorise(columns)
    shortest = sqrt((columns**2).sum(axis=1).max()) / LARGEST_CONDITION
    if not (r.diagonal() > shortest).all():
        return None
    condition = largest_singular_value(r) * largest_singular_value(inverse)
    return condition if condition <= LARGEST_CONDITION else None
