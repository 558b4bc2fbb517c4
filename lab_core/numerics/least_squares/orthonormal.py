"""Gram-Schmidt on whole arrays: X = QR, with R and its inverse.

Matrices here are lists of columns, so that columns[k] is one feature at every input. This is the
method of `gram_schmidt`, which keeps to plain lists and exact sums so that it can be read by hand.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np

from lab_core.numerics.arrays import Array


class Factors(NamedTuple):
    q: Array
    r: Array  # r[k] is column k of X as a mixture of those of Q
    recipes: Array  # R⁻¹: recipes[k] is column k of Q as a mixture of those of X

    def fits(self, y: Array) -> Array:
        """Row d holds the least-squares weights of columns 0 to d: R⁻¹ Qᵀ y, term by term."""
        terms: Array = (self.q * y).sum(axis=1)[:, None] * self.recipes
        return terms.cumsum(axis=0)


@np.errstate(all="ignore")
def factorise(columns: Array) -> Factors:
    """From a column that the earlier ones already span, the factors may not be finite."""
    q, r, recipes = columns.copy(), np.zeros((len(columns), len(columns))), np.eye(len(columns))
    for k in range(len(q)):
        for _ in range(2):  # the second pass removes what rounding left behind
            parts = (q[:k] * q[k]).sum(axis=1)
            q[k] -= (parts[:, None] * q[:k]).sum(axis=0)
            r[k, :k] += parts
        r[k, k] = sqrt((q[k] * q[k]).sum())
        q[k] /= r[k, k]
        recipes[k] = (recipes[k] - (r[k, :k, None] * recipes[:k]).sum(axis=0)) / r[k, k]
    return Factors(q, r, recipes)
