"""Conditions for degrees just past the threshold: move them from the data to Chebyshev nodes.

A polynomial with N coefficients is fixed by its values at N nodes. Take the n data points, and add
N − n "free" nodes from the N Chebyshev nodes by Leja's rule. Call the n left over the anchors.
By Lagrange's formula, p passes through the data exactly when, at each anchor t,

    p(t) − Σ_free Lⱼ(t) p(zⱼ) = Σ_data Lᵢ(t) yᵢ.

Leja's rule keeps the Lⱼ(t) on the left small, so these rows are well conditioned, and all that is
wild about the fit sits harmlessly on the right. The left side, ℓ(p), needs no sum for each degree:

    ℓ(x p) = t ℓ(p) + ω(t) Σ_free p(zⱼ) / ω′(zⱼ),

which is the polynomials' own recurrence, with a source.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.basis import Basis
from lab_core.numerics.interpolation.conditions import Conditions
from lab_core.numerics.series.lagrange import (
    batches,
    chebyshev_nodes,
    gap_products,
    interpolate,
    leja_order,
)
from lab_core.numerics.series.recurrence import Recurrence, as_rows, chunks, moments
from lab_core.numerics.work import Work, stage


class Anchored(NamedTuple):
    conditions: Conditions
    exponent: int  # the targets were divided by 2 to this
    free: Array


def anchored_conditions(x: Array, y: Array, basis: Basis, count: int) -> Work[Anchored]:
    """Conditions for a series of exactly `count` terms, which is more than there are points."""
    candidates = chebyshev_nodes(count)
    chosen = yield from stage(leja_order(x, candidates, count - len(x)), 0, 0.2)
    free, anchors = candidates[chosen], np.delete(candidates, chosen)
    nodes = np.concatenate([x, free])

    omega = yield from stage(gap_products(anchors, nodes), 0.2, 0.25)
    right = yield from stage(interpolate(nodes, y, anchors), 0.25, 0.6)
    slopes = yield from stage(gap_products(free, nodes), 0.6, 0.7)

    # The source: 1/ω′(zⱼ) as weights and ω(t) as heights, with a power of two moved between them.
    unit = slopes.exponent.min()
    weights = np.ldexp(1 / slopes.mantissa, unit - slopes.exponent)
    heights = np.ldexp(omega.mantissa, omega.exponent - unit) * (anchors[:, None] != x).all(1)
    sums = yield from stage(moments(basis, free, weights, count), 0.7, 1)

    # The recurrence starts from ℓ(1) = 1 − Σ_free Lⱼ(t).
    pulls = [(weights / (anchors[run, None] - free)).sum(1) for run in batches(len(x), len(free))]
    first = 1 - heights * np.concatenate(pulls)

    def rows() -> Iterator[tuple[slice, Array]]:
        sequences = Recurrence(anchors, first)
        for run, steps in chunks(basis, count, len(x)):
            source = np.zeros(steps.size)
            source[: run.stop - run.start] = sums[run]
            blocked = source.reshape(-1, len(steps)).T[:, :, None].copy()
            yield run, as_rows(sequences.advance(steps, blocked * heights), run).copy()

    exponent = int(right.exponent.max())
    targets = np.ldexp(right.mantissa, right.exponent - exponent)
    return Anchored(Conditions(rows, targets, np.zeros(len(x))), exponent, free)
