"""Lagrange's formula for the polynomial through given nodes, and Leja's way to choose more nodes.

    p(t) = ω(t) Σⱼ yⱼ / (ω′(zⱼ) (t − zⱼ)),   where ω(t) = Πⱼ (t − zⱼ).

In this form each term is accurate by itself, so the curve is right where it is small even when it
is 1e17 elsewhere. Products of hundreds of factors leave the range of a double, so each is kept
as a mantissa and a power of two.
"""

from collections.abc import Iterator
from math import pi
from typing import NamedTuple

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.double_double import DoubleDouble, two_sum
from lab_core.numerics.elementary import sin
from lab_core.numerics.work import Work, stage

type Exponents = np.typing.NDArray[np.int32]

SAFE_FACTORS = 16  # so many gaps between doubles of ordinary size cannot underflow
BATCH_VALUES = 1 << 17
MOST_CANCELLATION = 1e4


class Scaled(NamedTuple):
    mantissa: Array
    exponent: Exponents

    def value(self) -> Array:
        return np.ldexp(self.mantissa, self.exponent)


def chebyshev_nodes(count: int) -> Array:
    """The zeros of T_count, falling from 1 to −1 and exactly symmetric."""
    return sin(np.arange(count - 1.0, -count, -2) * (pi / (2 * count)))


def batches(count: int, partners: int) -> Iterator[slice]:
    """Runs of points so short that a table of each against its partners stays small."""
    size = max(1, BATCH_VALUES // partners)
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def gap_products(points: Array, nodes: Array) -> Work[Scaled]:
    """Π (point − node) without any factor that is zero: ω off the nodes, and ω′ on them."""
    mantissa, exponent = np.empty(len(points)), np.empty(len(points), np.int32)
    for batch in batches(len(points), len(nodes)):
        gaps = np.ones((len(nodes) + -len(nodes) % SAFE_FACTORS, batch.stop - batch.start))
        np.subtract(points[batch], nodes[:, None], gaps[: len(nodes)])
        gaps[gaps == 0] = 1
        parts, powers = np.frexp(gaps.reshape(SAFE_FACTORS, -1, gaps.shape[1]).prod(0))
        mantissa[batch], last_power = np.frexp(parts.prod(0))
        exponent[batch] = powers.sum(0) + last_power
        yield batch.stop / len(points)
    return Scaled(mantissa, exponent)


def leja_order(nodes: Array, candidates: Array, count: int) -> Work[list[int]]:
    """Pick `count` candidates, each the one where |ω| of all the nodes so far is largest."""
    mantissa, exponent = yield from stage(gap_products(candidates, nodes), 0, 0.2)
    mantissa[(candidates[:, None] == nodes).any(1)] = 0
    chosen = []
    for turn in range(count):
        if turn % SAFE_FACTORS == 0:
            mantissa, powers = np.frexp(mantissa)
            exponent += powers
            units = np.ldexp(1.0, np.minimum(exponent - exponent[mantissa != 0].max(), 0))
            yield 0.2 + 0.8 * turn / count
        best = int(abs(mantissa * units).argmax())
        chosen.append(best)
        mantissa *= candidates - candidates[best]
    return chosen


def interpolate(nodes: Array, values: Array, points: Array) -> Work[Scaled]:
    """p at the points. It takes `values` at the first nodes, and 0 at any others."""
    given = nodes[: len(values)]
    slopes = yield from stage(gap_products(given, nodes), 0, 0.2)
    omega = yield from stage(gap_products(points, nodes), 0.2, 0.5)
    powers = np.frexp(values)[1] - slopes.exponent
    unit = int(powers.max())
    weights = np.ldexp(values, -slopes.exponent - unit) / slopes.mantissa
    sums, sizes = np.empty((2, len(points)))
    for batch in batches(len(points), len(given)):
        terms = weights / (points[batch, None] - given)
        sums[batch], sizes[batch] = terms.sum(1), abs(terms).sum(1)
        yield 0.5 + 0.2 * batch.stop / len(points)
    if (cancelled := sizes > MOST_CANCELLATION * abs(sums)).any():
        work = _precise_sums(nodes, values, points[cancelled], unit)
        sums[cancelled] = yield from stage(work, 0.7, 1)
    mantissa, exponent = np.frexp(sums * omega.mantissa)
    exponent += omega.exponent + unit
    for index in np.flatnonzero(np.isinf(sizes) | np.isnan(sizes)):  # a point that is a node
        mantissa[index], exponent[index] = np.frexp(values[abs(given - points[index]).argmin()])
    return Scaled(mantissa, exponent)


def precise_weights(nodes: Array, values: Array) -> Work[tuple[DoubleDouble, int]]:
    """yⱼ / ω′(zⱼ) to thirty digits, and the power of two by which they were divided."""
    given = nodes[: len(values)]
    slopes, exponent = [], np.zeros(len(given), np.int32)
    for batch in batches(len(given), len(nodes)):
        factors = DoubleDouble(*two_sum(given[batch], -nodes[:, None]))
        factors.high[factors.high == 0] = 1
        while half := len(factors) // 2:
            products = factors[:half] * factors[half : 2 * half]
            powers = np.frexp(products.high)[1]
            exponent[batch] += powers.sum(0, dtype=np.int32)
            factors = DoubleDouble.joined([products.scaled(-powers), factors[2 * half :]])
        slopes.append(factors[0])
        yield batch.stop / len(given)
    unit = int((np.frexp(values)[1] - exponent).max())
    return np.ldexp(values, -exponent - unit) / DoubleDouble.joined(slopes), unit


def _precise_sums(nodes: Array, values: Array, points: Array, unit: int) -> Work[Array]:
    """The same sums to thirty digits. Their terms cancel where the values are very smooth."""
    given = nodes[: len(values)]
    weights, own_unit = yield from stage(precise_weights(nodes, values), 0, 0.5)
    sums = np.empty(len(points))
    for batch in batches(len(points), 2 * len(given)):
        gaps = DoubleDouble(*two_sum(points[batch], -given[:, None]))
        sums[batch] = (weights[:, None] / gaps).sum().high
        yield 0.5 + 0.5 * batch.stop / len(points)
    return np.ldexp(sums, own_unit - unit)
