"""Fit on the training rows, score on each partition, and select a degree by validation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import fsum

from lab_core.labs.capacity.data import PARTITIONS, draw_rows
from lab_core.labs.capacity.state import HIGHEST_DEGREE, State, partitions
from lab_core.numerics.data.congruential import uniforms
from lab_core.numerics.data.selection import select_degree
from lab_core.numerics.gram_schmidt import Fit, Row, Vector, fits_by_degree, horner

SELECTION_MARGIN = 1e-12  # rounding must not decide a contest between degrees

type Scores = dict[str, float | None]


@dataclass(frozen=True)
class ScoredRow:
    """A hidden row has a prediction, but no target and no errors."""

    id: str
    x: float
    partition: str
    target: float | None
    prediction: float | None
    residual: float | None
    squared_error: float | None
    baseline_squared_error: float | None


@dataclass(frozen=True)
class Result:
    """Scores are by partition. Where one is None, `mse_reason` says why."""

    coefficients: list[float] | None
    reason: str | None
    baseline: float | None
    baseline_valid: bool
    mse: Scores
    baseline_mse: Scores
    mse_reason: dict[str, str | None]
    mse_by_degree: dict[str, list[float | None]]
    selected_degree: int | None
    rows: list[ScoredRow]


def mean(values: Vector) -> float | None:
    return fsum(values) / len(values) if values else None


def residual(coefficients: Vector | None, row: Row) -> float | None:
    return None if coefficients is None else horner(coefficients, row.x) - row.y


def square(value: float | None) -> float | None:
    return None if value is None else value * value


def mean_squared_error(coefficients: Vector | None, rows: Sequence[Row]) -> float | None:
    if coefficients is None:
        return None
    residuals = [horner(coefficients, x) - y for _, x, y in rows]
    return mean([r * r for r in residuals])


@lru_cache(maxsize=1)  # the degree slider leaves the training rows alone
def all_fits(train: tuple[Row, ...]) -> list[Fit]:
    return list(fits_by_degree(train, HIGHEST_DEGREE))


def compute(state: State) -> Result:
    rows = draw_rows(state.noise, uniforms(state.noise_seed))
    partition = partitions(state)
    hidden = [] if state.reveal else [row for row in rows if partition[row.id] == "test"]
    seen = {
        name: [row for row in rows if partition[row.id] == name and row not in hidden]
        for name in PARTITIONS
    }
    fits = all_fits(tuple(seen["train"]))
    coefficients, reason = fits[state.degree]
    baseline = mean([row.y for row in (rows if state.leaky and seen["train"] else seen["train"])])
    constant = None if baseline is None else [baseline]
    by_degree = {
        name: [mean_squared_error(fit.coefficients, seen[name]) for fit in fits]
        for name in ("train", "validation")
    }

    def score(row: Row) -> ScoredRow:
        prediction = None if coefficients is None else horner(coefficients, row.x)
        if row in hidden:
            return ScoredRow(row.id, row.x, "test", None, prediction, None, None, None)
        miss, baseline_miss = residual(coefficients, row), residual(constant, row)
        errors = miss, square(miss), square(baseline_miss)
        return ScoredRow(row.id, row.x, partition[row.id], row.y, prediction, *errors)

    def why_unscored(name: str) -> str | None:
        if name == "test" and hidden:
            return "The test rows are hidden."
        return reason if seen[name] else f"There are no {name} rows."

    return Result(
        coefficients=coefficients,
        reason=reason,
        baseline=baseline,
        baseline_valid=not state.leaky,
        mse={name: mean_squared_error(coefficients, seen[name]) for name in PARTITIONS},
        baseline_mse={name: mean_squared_error(constant, seen[name]) for name in PARTITIONS},
        mse_reason={name: why_unscored(name) for name in PARTITIONS},
        mse_by_degree=by_degree,
        selected_degree=select_degree(by_degree["validation"], SELECTION_MARGIN),
        rows=[score(row) for row in rows],
    )
