"""The highest terms of the polynomial through given nodes, however small beside the others.

A solver gets each term of a wild fit right to some share of the largest, and the highest may be
far below that. Lagrange's formula has them in full. Multiply it out one node at a time:

    p ← (t − zⱼ) p + ω yⱼ / ω′(zⱼ),   ω ← (t − zⱼ) ω.

The top m terms of each product need only the top m terms before it, so the large low terms, and
their rounding errors, never enter.
"""

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.basis import Basis
from lab_core.numerics.double_double import DoubleDouble
from lab_core.numerics.interpolation.golden import scattered_order
from lab_core.numerics.series.lagrange import precise_weights
from lab_core.numerics.work import Work, stage


def top_terms(basis: Basis, nodes: Array, values: Array, wanted: int) -> Work[Array]:
    """The last `wanted` terms of the series Σ aₖ Rₖ that takes these values at the nodes."""
    count = len(nodes)
    weights, unit = yield from stage(precise_weights(nodes, values), 0, 0.3)

    # Work in Uₖ = Rₖ / leadₖ, which starts like (2t)ᵏ and obeys 2t Uₖ = Uₖ₊₁ + linkₖ Uₖ₋₁.
    halves = basis.steps(count) / 2
    leads = np.cumprod(np.append(1, halves[:-1]))
    links = np.concatenate([np.zeros(wanted + 1), 1 / (halves[1:] * halves[:-1])])

    # Rows for ω and p. After two zeros come the terms, falling from the degree of ω.
    table = DoubleDouble.of(np.zeros((2, wanted + 3)))
    table.high[0, 2] = 1
    # Neighbouring nodes in a row would make partial products far wilder than the whole.
    mixed = np.argsort(nodes, kind="stable")[scattered_order(count)]
    for degree, j in enumerate(mixed.tolist()):
        gained = table[0, 1:-1] * weights[j]
        falling_links = np.append([0, 0], links[degree + 2 : degree + wanted + 1][::-1])
        table[:, 2:] = (
            table[:, 2:] - table[:, 1:-1] * (2 * nodes[j]) + table[:, :-2] * falling_links
        )
        table[1, 2:] += gained
        yield 0.3 + 0.7 * degree / count
    return np.ldexp(table.high[1, :2:-1] / leads[-wanted:], unit - (count - 1))
