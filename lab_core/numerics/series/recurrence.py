"""A three-term recurrence, run to degree 100,000 without 100,000 turns of a Python loop.

    uₖ₊₁ = stepₖ (x uₖ + sourceₖ) − uₖ₋₁

The rule is linear, so a block of consecutive degrees maps its two starting values to its two
final ones by a fixed matrix and offset. Find those for all blocks at once, hop from block to block
to learn where each starts, then fill all blocks at once. That is 3√k turns for k degrees.
"""

from collections.abc import Iterator
from math import isqrt

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.basis import Basis
from lab_core.numerics.work import Work

CHUNK_VALUES = 1 << 19  # 4 MB, and a few milliseconds of work


class Recurrence:
    """One sequence for each x. Its arrays are indexed [place in block, block, point]."""

    def __init__(self, x: Array, first: Array | float) -> None:
        self.x = x
        self.last_two = np.zeros((2, len(x)))
        self.last_two[1] = first

    def advance(self, steps: Array, source: Array | None = None) -> Array:
        gains = steps * self.x
        pushes = None if source is None else steps * source
        values = np.empty((len(gains) + 1, *gains.shape[1:]))
        values[-1], values[0] = self._block_starts(gains, pushes)
        for place in range(len(gains) - 1):
            following = np.multiply(gains[place], values[place], values[place + 1])
            following -= values[place - 1]
            if pushes is not None:
                following += pushes[place]
        return values[:-1]

    def _block_starts(self, gains: Array, pushes: Array | None) -> Array:
        # Trial solutions: from (1, 0), from (0, 1), and from (0, 0) under the source.
        before, now = np.zeros((2, 2 if pushes is None else 3, *gains.shape[1:]))
        before[0] = now[1] = 1
        for place, gain in enumerate(gains):
            before, now = now, np.subtract(gain * now, before, before)
            if pushes is not None:
                now[2] += pushes[place]
        starts = []
        for ends in np.array([before, now]).transpose(2, 1, 0, 3):
            starts.append(self.last_two)
            self.last_two = ends[0] * self.last_two[0] + ends[1] * self.last_two[1]
            if pushes is not None:
                self.last_two += ends[2]
        return np.array(starts).transpose(1, 0, 2)


def chunks(basis: Basis, count: int, points: int) -> Iterator[tuple[slice, Array]]:
    """Degrees below `count` in runs that fit in memory, each with its steps, ready to advance."""
    runs = -(-count * points // CHUNK_VALUES)
    places = max(2, isqrt(count // runs))
    width = -(-count // (runs * places)) * places
    steps = basis.steps(count + width)
    for start in range(0, count, width):
        run = slice(start, min(start + width, count))
        yield run, steps[start : start + width].reshape(-1, places).T[:, :, None].copy()


def as_rows(blocked: Array, run: slice) -> Array:
    """A row for each point and a column for each degree."""
    return blocked.T.reshape(blocked.shape[2], -1)[:, : run.stop - run.start]


def moments(basis: Basis, points: Array, weights: Array, count: int) -> Work[Array]:
    """Σⱼ weightⱼ Rₖ(pointⱼ) for each degree k below `count`."""
    sequences, sums = Recurrence(points, weights), []
    for run, steps in chunks(basis, count, len(points)):
        sums.append(sequences.advance(steps).sum(2).T.ravel())
        yield run.stop / count
    return np.concatenate(sums)[:count]
