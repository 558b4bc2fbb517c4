"""From Legendre to Chebyshev coefficients in linear time, after Alpert and Rokhlin.

With g(m) = (2m choose m) / 4ᵐ, the coefficient of Tⱼ in Σ aₖ Pₖ is

    2 Σ g((k − j)/2) g((k + j)/2) aₖ   over k = j, j + 2, …   (halved for j = 0).

Sum the terms with k near j directly. For the rest the kernel is smooth in both j and k, so a box
of many degrees can be stood in for by a few nodes. The further apart two boxes are, the larger
they may be: this is the fast multipole method, on a line.
"""

from functools import cache
from math import pi

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lab_core.numerics.arrays import Array
from lab_core.numerics.series.lagrange import chebyshev_nodes

SHORT = 1024  # a series of up to so many terms is quicker to sum directly
BOX = 64  # degrees in a smallest box
NODES = 14  # each one more gains a factor of 5.8 in accuracy


def legendre_to_chebyshev(legendre: Array) -> Array:
    sums = _directly(legendre) if len(legendre) <= SHORT else _by_boxes(legendre)
    sums[1:] *= 2
    return sums[: len(legendre)]


def _g(count: int) -> Array:
    m = np.arange(1.0, count)
    return np.concatenate([[1.0], np.cumprod((m - 0.5) / m)])


def _directly(legendre: Array) -> Array:
    sums, kernels = np.empty(len(legendre)), _kernels()
    for parity in (0, 1):
        terms = legendre[parity::2].copy()
        sums[parity::2] = (kernels[parity, : len(terms), : len(terms)] * terms).sum(1)
    return sums


@cache
def _kernels() -> Array:
    """[parity, j // 2, k // 2]. In either factor, each row is the last moved one place along."""
    half, g = SHORT // 2, _g(SHORT)
    of_gap = sliding_window_view(np.append(np.zeros(half - 1), g[:half]), half)[::-1]
    of_sum = sliding_window_view(g, half)
    return np.array([of_gap * of_sum[:-1], of_gap * of_sum[1:]])


def _by_boxes(legendre: Array) -> Array:
    boxes, leaves = -(-len(legendre) // BOX), _interpolation()[1]
    padded = np.concatenate([legendre, np.zeros((boxes + 2) * BOX - len(legendre))])
    by_parity = padded[: boxes * BOX].reshape(boxes, -1, 2).T.copy()
    field = _distant(_apply(leaves.transpose(0, 2, 1), by_parity), BOX)
    return _neighbours(padded, boxes) + _apply(leaves, field).T.ravel()


def _neighbours(padded: Array, boxes: int) -> Array:
    """The terms whose k lies in the box of j, or in the next."""
    size, g = boxes * BOX, _g(len(padded))
    sums = np.zeros(size)
    for half_gap in range(BOX):
        terms = g[half_gap : half_gap + size] * padded[2 * half_gap : 2 * half_gap + size]
        terms *= g[half_gap]
        if 2 * half_gap > BOX:
            terms.reshape(boxes, BOX)[:, 2 * (BOX - half_gap) :] = 0
        sums += terms
    return sums


def _distant(charges: Array, width: int) -> Array:
    """What all boxes beyond the next contribute. Both arrays are indexed [parity, node, box]."""
    boxes = charges.shape[2]
    nodes, _, left, right = _interpolation()
    field = np.zeros((2, NODES, boxes + boxes % 2))
    if boxes > 4:
        paired = np.concatenate([charges, np.zeros((2, NODES, boxes % 2))], axis=2)
        merged = _apply(left.T, paired[:, :, 0::2]) + _apply(right.T, paired[:, :, 1::2])
        coarse = _distant(merged, 2 * width)
        field[:, :, 0::2], field[:, :, 1::2] = _apply(left, coarse), _apply(right, coarse)
    targets, sources = nodes[:, None, None], nodes[:, None]
    for gap, stride in ((2, 1), (3, 2)):  # the pairs too close for boxes of twice the width
        box = np.arange(0.0, boxes - gap, stride)
        kernel = _smooth_g(width / 2 * (targets + sources) + (width * (box + gap / 2) - 0.5))
        kernel *= _smooth_g(width / 2 * (gap + sources - targets))
        field[:, :, : boxes - gap : stride] += (kernel * charges[:, None, :, gap::stride]).sum(2)
    return field[:, :, :boxes]


def _smooth_g(m: Array) -> Array:
    """g(m) for any real m from 32 up, by Brouncker's continued fraction."""
    x = 4 * m + 1
    return np.sqrt((4 / pi) / (x + x / (2 * x * x + 4.5)))


def _apply(matrix: Array, columns: Array) -> Array:
    """matrix @ columns, for each parity."""
    product: Array = (matrix[..., None] * np.ascontiguousarray(columns)[:, None]).sum(2)
    return product


@cache
def _interpolation() -> tuple[Array, Array, Array, Array]:
    """Nodes in [0, 1], and the matrices from them to a box's degrees and to its halves' nodes."""
    nodes = (1 + chebyshev_nodes(NODES)) / 2
    own = np.eye(NODES, dtype=bool)
    gaps = np.where(own, 1, nodes[:, None] - nodes)

    def to(points: Array) -> Array:
        matrix: Array = np.where(own, 1, (points[:, None, None] - nodes) / gaps).prod(2)
        return matrix

    places = (np.arange(BOX) + 0.5) / BOX
    leaves = np.array([to(places[0::2]), to(places[1::2])])
    return nodes, leaves, to(nodes / 2), to(0.5 + nodes / 2)
