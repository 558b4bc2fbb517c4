"""Conditions for high degrees: within each cluster of close points, match slopes and not values.

For a cluster x₁, x₂, … the conditions become p(x₁), p[x₁, x₂], p[x₁, x₂, x₃], …, Newton's divided
differences. Subtracting rows to get them would lose the very digits at stake. But

    (x p)[x₁ … xₘ] = xₘ p[x₁ … xₘ] + p[x₁ … xₘ₋₁],

so each obeys the polynomials' own recurrence, with the one before as its source.
"""

from collections.abc import Iterator
from math import pi

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lab_core.numerics.arrays import Array
from lab_core.numerics.basis import Basis
from lab_core.numerics.double_double import DoubleDouble, two_sum
from lab_core.numerics.interpolation.conditions import Conditions
from lab_core.numerics.series.recurrence import Recurrence, as_rows, chunks

CLOSE = 1.0  # radians: points cluster if the fastest polynomial turns less than this between them


def crowding(angles: Array, count: int) -> float:
    """The most by which the points in any stretch outnumber the zeros of T_count there."""
    surplus = np.arange(len(angles)) + angles * (count / pi)
    return float((surplus - np.minimum.accumulate(surplus)).max())


def clustered_conditions(
    x: Array, angles: Array, y: Array, basis: Basis, fewest: int, most: int
) -> Conditions:
    """Conditions for series of `fewest` to `most` terms. x = cos(angles) must rise strictly."""
    # A cluster is led by its first point. A point's order is its place in the cluster.
    index = np.arange(len(x))
    leads = np.concatenate([[True], (angles[:-1] - angles[1:]) * fewest > CLOSE])
    leader = np.maximum.accumulate(index * leads)
    order = index - leader
    levels = [np.flatnonzero(order == level) for level in range(order.max() + 1)]

    def rows() -> Iterator[tuple[slice, Array]]:
        sequences = [Recurrence(x[points], 0.0 if order[points[0]] else 1.0) for points in levels]
        for run, steps in chunks(basis, most, len(x)):
            table = np.empty((len(x), run.stop - run.start))
            values = sequences[0].advance(steps)
            table[levels[0]] = as_rows(values, run)
            for level in range(1, len(levels)):
                before = np.searchsorted(levels[level - 1], levels[level] - 1)
                values = sequences[level].advance(steps, values.take(before, axis=2))
                table[levels[level]] = as_rows(values, run)
            yield run, table

    targets = DoubleDouble.of(y)  # the divided differences of y, which cancel
    for level in range(1, len(levels)):
        later = np.flatnonzero(order >= level)
        gaps = DoubleDouble(*two_sum(x[later], -x[later - level]))
        targets[later] = (targets[later] - targets[later - 1]) / gaps

    # Row m holds, for each point, the angle of the leader of the point m places further on.
    ahead = sliding_window_view(np.append(angles[leader], np.full(len(x) - 1, -np.inf)), len(x))
    return Conditions(rows, targets.high, (angles - ahead).min(1))
