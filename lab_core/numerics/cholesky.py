"""Solving G α = y, for G = A Aᵀ, through a triangular L with L Lᵀ = G."""

from math import inf, sqrt

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.work import Work, share, stage

COLUMNS_A_TURN = 64
COLUMNS_AT_ONCE = 800


def cholesky(gram: Array) -> Work[Array | None]:
    """L, from the lower triangle of G; or None if rounding has left G without one."""
    size = len(gram)
    lower = np.zeros((size, size))
    for j in range(size):
        column = gram[j:, j] - np.add.reduce(lower[j:, :j] * lower[j, :j], 1)
        if not 0 < (pivot := column.item(0)) < inf:
            return None
        lower[j:, j] = column / sqrt(pivot)
        if (j + 1) % COLUMNS_A_TURN == 0:
            yield j / size
    return lower


def absorb(lower: Array, columns: Array) -> Work[None]:
    """Turn L into the factor of L Lᵀ + B Bᵀ, by reflecting each row of B into the diagonal.

    Forming B Bᵀ would round away all that is 1e8 times smaller than B. This keeps up to 1e16.
    """
    width = max(len(lower), COLUMNS_AT_ONCE)
    starts = range(0, columns.shape[1], width)
    for place, start in enumerate(starts):
        block = columns[:, start : start + width].copy()
        yield from stage(_reflect(lower, block), *share(place, len(starts)))


def _reflect(lower: Array, columns: Array) -> Work[None]:
    for j in range(len(lower)):
        row = columns[j].copy()
        pivot = np.sqrt(lower[j, j] * lower[j, j] + (row * row).sum())
        lead = lower[j, j] + pivot
        along = (lower[j:, j] * lead + (columns[j:] * row).sum(1)) / (pivot * lead)
        lower[j:, j] = along * lead - lower[j:, j]
        columns[j:] -= along[:, None] * row
        yield j / len(lower)


def solve(lower: Array, targets: Array) -> Array:
    """With L = (1 + S) D for its diagonal D: forward substitution, D twice, back substitution."""
    diagonal = lower.diagonal()
    strict = lower / diagonal
    strict.flat[:: len(lower) + 1] = 0
    answer = targets.copy()
    for j, column in enumerate(strict.T):
        answer -= column * answer[j, ...]  # as an array, which NumPy need not convert
    answer = answer / diagonal / diagonal
    for j in reversed(range(len(answer))):
        answer -= strict[j] * answer[j, ...]
    return answer
