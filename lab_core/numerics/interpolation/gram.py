"""Gram matrices Gᵢⱼ = Σₖ weightₖ rowᵢₖ rowⱼₖ, for several degrees in one pass, from few terms.

At x = cos θ a row oscillates like cos kθ, so the product of two rows oscillates at the gap between
their angles. Over a stretch of k that fades in and out smoothly, the oscillation cancels. So only
the two ends of the sum count, each faded over about 2β / gap terms. Well-separated points need a
few dozen terms of the 100,000.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from math import isqrt
from typing import Literal

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.series.kaiser import kaiser
from lab_core.numerics.work import Work

BETA = 23.0  # the terms left out come to about e^−β of the sum
PRODUCTS_A_TURN = 1e7

type Fade = Literal["none", "in", "out"]


class Piece:
    """Sums over one stretch of degrees, for the diagonals of G at some distances off the main."""

    def __init__(self, size: int, distances: range, start: int, stop: int, fade: Fade) -> None:
        self.distances, self.start, self.stop, self.fade = distances, start, stop, fade
        self.sums = np.zeros((len(distances), size - distances.start))
        self.products = sum(range(size - distances[-1], size - distances[0] + 1)) * (stop - start)

    def add(self, run: slice, table: Array, weights: Array) -> Iterator[int]:
        """Take in the degrees of `run`, and yield how many products each step made."""
        start, stop = max(self.start, run.start), min(self.stop, run.stop)
        if start >= stop:
            return
        factors = weights[start:stop]
        if self.fade != "none":
            fade = _fade_in(self.stop - self.start)[:: 1 if self.fade == "in" else -1]
            factors = factors * fade[start - self.start : stop - self.start]
        plain = np.ascontiguousarray(table[:, start - run.start : stop - run.start])
        weighted = plain * factors
        for distance, sums in zip(self.distances, self.sums, strict=True):
            entries = len(table) - distance
            sums[:entries] += np.add.reduce(plain[distance:] * weighted[:entries], 1)
            yield entries * (stop - start)


class GramSums:
    """The sums over degrees from `first` up to each of `counts`, which must rise."""

    def __init__(self, separation: Array, first: int, counts: Sequence[int]) -> None:
        self.size = len(separation)
        self.pieces: list[Piece] = []
        self.recipes: dict[int, list[Piece]] = {count: [] for count in counts}
        terms = [count - first for count in counts]
        for distances, span in _bands(separation, terms[-1]):
            piece = partial(Piece, self.size, distances)
            # The low counts continue one another. The others share a head, and each has a tail.
            low = _summed_whole(span, terms)
            whole = [piece(*ends, "none") for ends in pairwise([first, *counts[:low]])]
            tails = [piece(count - span, count, "in") for count in counts[low:]]
            head = [piece(first, first + span, "out")] if tails else []
            self.pieces += whole + head + tails
            for place, count in enumerate(counts):
                faded = place >= low
                self.recipes[count] += [*head, tails[place - low]] if faded else whole[: place + 1]

    def gather(self, rows: Iterable[tuple[slice, Array]], weights: Array) -> Work[None]:
        total = sum(piece.products for piece in self.pieces)
        done = reported = 0
        for run, table in rows:
            for piece in self.pieces:
                for products in piece.add(run, table, weights):
                    done += products
                    if done - reported > PRODUCTS_A_TURN:
                        reported = done
                        yield done / total
            yield done / max(total, 1)

    def matrix(self, count: int) -> Array:
        """The lower triangle of G."""
        diagonals = np.zeros((self.size, self.size + 1))
        for piece in self.recipes[count]:
            nearest = piece.distances.start
            diagonals[: self.size - nearest, nearest : piece.distances.stop] += piece.sums.T
        # Read with rows that are one shorter, each row starts one place further on.
        return diagonals.ravel()[: -self.size].reshape(self.size, self.size).T


def _bands(separation: Array, terms: int) -> Iterator[tuple[range, int]]:
    """Neighbouring diagonals, with the number of terms that the nearest of them must fade over.

    A band shares the weighting of the rows, but its other diagonals fade for longer than they need.
    The two costs balance when it is about as wide as the root of its distance.
    """
    size = len(separation)
    start = int((separation * terms <= 5 * BETA).sum())  # for these, a fade would save too little
    yield range(start), terms
    while start < size:
        stop = min(start + isqrt(2 * start), size)
        yield range(start, stop), int(2.05 * BETA / separation[start]) + 1
        start = stop


def _summed_whole(span: int, terms: list[int]) -> int:
    """How many of these sums to take term by term, so that all together take the fewest terms."""
    too_short = sum(count <= 2 * span for count in terms)

    def cost(low: int) -> int:
        faded = len(terms) - low
        return [0, *terms][low] + (span * (faded + 1) if faded else 0)

    return min(range(too_short, len(terms) + 1), key=cost)


@lru_cache(128)
def _fade_in(span: int) -> Array:
    rise = np.cumsum(kaiser((2 * np.arange(span) + 1) / span - 1, BETA))
    return rise / float(rise[-1])
