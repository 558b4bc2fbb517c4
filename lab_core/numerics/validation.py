"""The error of each degree on rows that its fit has not seen: one split, or the folds of many."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lab_core.numerics.arrays import Array, Indices
from lab_core.numerics.data.selection import select_degree
from lab_core.numerics.least_squares.refinement import BLOCK
from lab_core.numerics.regression import Models, Penalty, train
from lab_core.numerics.sizes import binary_size, finite
from lab_core.numerics.work import Pausing

ROUNDING = 1e-13  # of the targets' size: a smaller gain does not earn a higher degree


class ValidationCurve(NamedTuple):
    """Held-out RMSE by degree, between the roots of its square ± one standard error."""

    rmse: list[float | None]
    low: list[float | None]
    high: list[float | None]
    best: int | None


def validation_curve(
    x: Array, y: Array, trials: Sequence[tuple[Indices, Indices]], degree: int, penalty: Penalty
) -> Pausing[ValidationCurve]:
    """Each trial is (training rows, held-out rows). A degree counts if every trial can fit it."""
    exponent = max(binary_size(y[rows]) for rows, _ in trials)
    sums = []
    for rows, held in trials:
        models = yield from train(x[rows], y[rows], degree, penalty)
        degree = models.fits.highest
        blocks = []
        for start in range(0, len(held), BLOCK):
            block = held[start : start + BLOCK]
            blocks.append(_error_sums(models, x[block], y[block], exponent))
            yield None
        sums.append(blocks)
    counts = np.array([len(held) for _, held in trials], dtype=float)
    with np.errstate(all="ignore"):
        totals = np.array([np.sum(blocks, axis=0)[:, : degree + 1] for blocks in sums])
        mse, spread = _mean_and_standard_error(totals[:, 0], totals[:, 1], counts)
        roots = np.sqrt([mse, np.maximum(mse - spread, 0), mse + spread])
        rmse, low, high = ([*map(finite, row)] for row in np.ldexp(roots, exponent).tolist())
    return ValidationCurve(rmse, low, high, select_degree(roots[0].tolist(), ROUNDING))


@np.errstate(all="ignore")
def _error_sums(models: Models, x: Array, y: Array, exponent: int) -> Array:
    """Σ e² and Σ e⁴ for each degree, with errors e in units of 2^exponent."""
    targets, sums = np.ldexp(y, -exponent), []
    for predictions in models.fits.predictions(models.scaling(x)):
        if models.y_exponent != exponent:
            predictions = np.ldexp(predictions, models.y_exponent - exponent)
        squares = (predictions - targets) ** 2
        sums.append((squares.sum(), (squares * squares).sum()))
    return np.array(sums).T


def _mean_and_standard_error(squares: Array, fourths: Array, counts: Array) -> tuple[Array, Array]:
    """The spread is taken between trials; with a single trial, between its rows."""
    mse = squares.sum(axis=0) / counts.sum()
    if len(counts) == 1:
        return mse, np.sqrt(np.maximum(fourths[0] / counts[0] - mse * mse, 0) / (counts[0] - 1))
    deviations = squares / counts[:, None] - mse
    return mse, np.sqrt((deviations * deviations).mean(axis=0) / (len(counts) - 1))
