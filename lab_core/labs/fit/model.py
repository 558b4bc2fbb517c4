"""The lab's result. It holds nothing of how the file was saved, nor of hidden test targets."""

from dataclasses import dataclass
from math import ldexp

import numpy as np

from lab_core.labs.fit.analysis import Analysis, analyse
from lab_core.labs.fit.state import State
from lab_core.numerics.least_squares.data_units import nearest_double
from lab_core.numerics.regression import rmse
from lab_core.numerics.sizes import binary_size
from lab_core.numerics.work import Pausing

PAST_DOUBLES = (
    "In these units some coefficients are too large or too small for a double. "
    "Predictions and scores are not affected."
)


@dataclass(frozen=True)
class Result:
    x: str
    y: str
    rows_used: int
    rows_left_out: int
    rows: dict[str, int]  # this and the scores are by partition
    rows_outside: int
    training_range: tuple[float, float]
    degree: int | None
    selected_degree: int | None
    curve: dict[str, list[float | None]] | None
    coefficients: list[float | None] | None
    parameters: float | None
    residual_sd: float | None
    rmse: dict[str, float | None]
    baseline: float
    baseline_rmse: dict[str, float | None]
    reason: str | None


def compute(state: State) -> Pausing[Result]:
    analysis = yield from analyse(state)
    return summarise(state, analysis)


def summarise(state: State, analysis: Analysis) -> Result:
    pairs, curve, fit = analysis.pairs, analysis.curve, analysis.fit
    partitions = analysis.split._asdict()
    seen = partitions | ({} if state.reveal else {"test": partitions["test"][:0]})
    targets = pairs.y[analysis.split.train]
    exponent = binary_size(targets)
    baseline = ldexp(np.ldexp(targets, -exponent).mean(), exponent) + 0.0
    scores = {
        name: rmse(fit.predictions[rows], pairs.y[rows]) if fit else None
        for name, rows in seen.items()
    }
    coefficients = [*map(nearest_double, fit.report.coefficients)] if fit else None
    return Result(
        x=pairs.names[0],
        y=pairs.names[1],
        rows_used=len(pairs.x),
        rows_left_out=len(pairs.incomplete),
        rows={name: len(rows) for name, rows in partitions.items()},
        rows_outside=int(analysis.is_outside(pairs.x).sum()),
        training_range=analysis.training_range,
        degree=fit.degree if fit else None,
        selected_degree=curve.best if curve else None,
        curve={"rmse": curve.rmse, "low": curve.low, "high": curve.high} if curve else None,
        coefficients=coefficients,
        parameters=fit.report.parameters if fit else None,
        residual_sd=fit.report.residual_sd if fit else None,
        rmse=scores | {"train": fit.report.rmse if fit else None},
        baseline=baseline,
        baseline_rmse={
            name: rmse(np.full(len(rows), baseline), pairs.y[rows]) for name, rows in seen.items()
        },
        reason=PAST_DOUBLES if None in (coefficients or []) else analysis.reason,
    )
