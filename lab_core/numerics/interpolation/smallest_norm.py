"""Of all coefficients c that meet the conditions A c = y, the ones of smallest norm.

They are c = Aᵀα, where (A Aᵀ) α = y. Forming A Aᵀ squares the condition number, so the answer is
refined: whatever it leaves of y is solved for in the same way and added, until nothing is left.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.basis import Basis
from lab_core.numerics.cholesky import absorb, cholesky, solve
from lab_core.numerics.interpolation.conditions import Conditions
from lab_core.numerics.interpolation.golden import patternless
from lab_core.numerics.interpolation.gram import GramSums
from lab_core.numerics.sizes import length
from lab_core.numerics.work import Work, share, stage

KEPT_VALUES = 6_100_000  # rows of up to 49 MB are kept; larger ones are made again for each pass
ROUNDS = 6
SETTLED = 5e-9  # a correction this small beside the fit ends the refinement
AGREED = 5e-9  # how closely the solutions for y and for 3y must match
WORST_CONDITION = 1e6  # it multiplies the rounding errors of the rows, about 1e-14


@dataclass
class Attempt:
    """One solution on its way through refinement."""

    lower: Array  # the Cholesky factor of A Aᵀ
    series: Array
    residual: Array
    multipliers: Array  # α, for the next correction
    settled: bool = False


def smallest_series(
    conditions: Conditions, basis: Basis, counts: Sequence[int], heavy: int
) -> Work[list[Array | None]]:
    """For each count of terms, the series Σ aₖ Rₖ; or None where it cannot be trusted.

    The first `heavy` features stay out of the Gram matrix, whose small entries they would swamp,
    and are reflected into its factor afterwards.
    """
    size, scales = len(conditions.targets), basis.scales(counts[-1])
    weights = scales * scales
    keep, kept = size * counts[-1] <= KEPT_VALUES, []
    heavy_columns = np.empty((size, heavy))

    def first_pass() -> Iterator[tuple[slice, Array]]:
        for run, table in conditions.rows():
            if run.start < heavy:
                heavy_columns[:, run] = (table * scales[run])[:, : heavy - run.start]
            if keep:
                kept.append((run, table))
            yield run, table

    sums = GramSums(conditions.separation, heavy, counts)
    yield from stage(sums.gather(first_pass(), weights), 0, 0.55)
    attempts: dict[int, list[Attempt]] = {}
    for place, count in enumerate(counts):
        factoring = _factor(sums.matrix(count), heavy_columns, count)
        lower = yield from stage(factoring, *share(place, len(counts), 0.55, 0.8))
        if lower is not None:
            targets = [conditions.targets * multiple for multiple in ((1, 3) if heavy else (1,))]
            attempts[count] = [Attempt(lower, np.zeros(count), y, solve(lower, y)) for y in targets]
    del sums

    unsettled, done = [attempt for twins in attempts.values() for attempt in twins], 0.8
    for _ in range(ROUNDS):
        if unsettled:
            refining = _refine(unsettled, kept if keep else conditions.rows(), weights)
            unsettled = yield from stage(refining, done, 0.75 + done / 4)
            done = 0.75 + done / 4
    return [_agreed(attempts[count]) if count in attempts else None for count in counts]


def _factor(gram: Array, heavy_columns: Array, count: int) -> Work[Array | None]:
    """The factor of A Aᵀ, or None if the conditions are too nearly dependent to trust."""
    if heavy_columns.shape[1] == count:
        lower = np.zeros_like(gram)
        yield from absorb(lower, heavy_columns)
        return lower
    light = yield from stage(cholesky(gram), 0, 0.5)
    if light is None:
        return None
    if heavy_columns.size:
        yield from stage(absorb(light, heavy_columns), 0.5, 1)
    return light if _condition(light, np.sqrt(gram.diagonal())) <= WORST_CONDITION else None


def _agreed(twins: list[Attempt]) -> Array | None:
    """Heavy features magnify rounding that no residual shows. Solving for 3y rounds differently."""
    series = twins[0].series
    agree = all(length(twin.series / 3 - series) <= AGREED * length(series) for twin in twins[1:])
    return series if agree and all(twin.settled for twin in twins) else None


def _condition(lower: Array, row_lengths: Array) -> float:
    """About that of A with rows of unit length: how much a patternless y makes α grow."""
    probe = row_lengths * patternless(len(lower))
    multipliers = solve(lower, probe)
    return float(length(multipliers * row_lengths) / np.sqrt(abs((multipliers * probe).sum())))


def _refine(
    attempts: list[Attempt], rows: Iterable[tuple[slice, Array]], weights: Array
) -> Work[list[Attempt]]:
    """Add one correction to each attempt, and return those that need another."""
    corrections = [np.zeros(len(attempt.series)) for attempt in attempts]
    longest = len(corrections[-1])
    for run, table in rows:
        for attempt, correction in zip(attempts, corrections, strict=True):
            if part := len(correction[run]):
                columns = table[:, :part]
                terms = (columns * attempt.multipliers[:, None]).sum(0) * weights[run][:part]
                attempt.residual -= (columns * terms).sum(1)
                correction[run] = terms
                yield min(run.stop / longest, 1)
        if run.stop >= longest:
            break
    for attempt, correction in zip(attempts, corrections, strict=True):
        attempt.series += correction
        attempt.multipliers = solve(attempt.lower, attempt.residual)
        next_at_most = sqrt(abs((attempt.multipliers * attempt.residual).sum()) * weights.max())
        change = min(next_at_most, length(correction))
        attempt.settled = change <= SETTLED * length(attempt.series) < np.inf
        yield 1
    return [attempt for attempt in attempts if not attempt.settled]
