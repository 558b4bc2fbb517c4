"""Iterative refinement: measure what a fit got wrong in extra precision, and fit that too.

Sixteen digits of the weights are plenty for predictions. But turning them into powers of x can
cancel eight digits or more, and large residuals cost as many again. At the true solution the
residual is at right angles to every qₖ, so mean(qₖ r) is the correction that weight k needs.
"""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.data.scaling import Scaling
from lab_core.numerics.double_double import DoubleDouble, two_sum
from lab_core.numerics.least_squares.forsythe import Series, Step
from lab_core.numerics.work import Pausing

BLOCK = 8192  # rows at a time, which stay in the processor's cache
SETTLED = 1e-13  # a correction this small leaves an error of about its square
MOST_PASSES = 4


class Refined(NamedTuple):
    weights: DoubleDouble
    mean_square: float  # of the residuals


def refine(series: Series, scaling: Scaling, x: Array, y: Array) -> Pausing[Refined | None]:
    """None if the corrections do not settle, as near interpolation. |y| should be about one."""
    t = DoubleDouble(*two_sum(np.ldexp(x, -scaling.exponent), -scaling.centre)) * scaling.stretch
    weights, last_size = DoubleDouble.of(series.weights), inf
    for _ in range(MOST_PASSES):
        sums, squares = DoubleDouble.of(np.zeros(len(weights))), 0.0
        for start in range(0, len(y), BLOCK):
            rows = slice(start, start + BLOCK)
            sums, squares = _add_block(sums, squares, series.steps, weights, t[rows], y[rows])
            yield None
        correction = sums.high / len(y)
        size = float(abs(correction).max())
        if not size < min(last_size / 2, 1):
            return None
        weights, last_size = weights + correction, size
        if size < SETTLED:
            gain = float((correction * correction).sum())
            return Refined(weights, max(squares / len(y) - gain, 0.0))
    return None


@np.errstate(all="ignore")
def _add_block(
    sums: DoubleDouble,
    squares: float,
    steps: Sequence[Step],
    weights: DoubleDouble,
    t: DoubleDouble,
    y: Array,
) -> tuple[DoubleDouble, float]:
    """Add these rows to each Σ qₖ r, and to Σ r²."""
    columns = [DoubleDouble.of(np.ones_like(y))]
    for k, step in enumerate(steps):
        column = (t - step.alpha) * columns[k]
        columns.append((column - columns[k - 1] * step.beta if k else column) * step.shrink)
    residual = DoubleDouble.of(y)
    for k, column in enumerate(columns):
        residual -= column * weights[k]
    products = [column * residual for column in columns]
    table = DoubleDouble(np.array([p.high for p in products]), np.array([p.low for p in products]))
    return sums + table.sum(axis=1), squares + float((residual.high * residual.high).sum())
