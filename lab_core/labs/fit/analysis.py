"""From a state to a fitted model. Each slow stage remembers its last answer."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from lab_core.kit import Unusable
from lab_core.labs.fit.account import question
from lab_core.labs.fit.state import State, pairs_of
from lab_core.labs.fit.tables.errors import TableError
from lab_core.labs.fit.tables.pairs import Pairs
from lab_core.numerics.arrays import Array, Indices
from lab_core.numerics.data.splits import Split, cut, folds, rising_order, seeded_order
from lab_core.numerics.regression import Models, Penalty, Report, report, train
from lab_core.numerics.validation import ValidationCurve, validation_curve
from lab_core.numerics.work import Pausing

_shuffled = lru_cache(maxsize=1)(seeded_order)
_last: dict[str, tuple[Hashable, Any]] = {}


@dataclass(frozen=True)
class Fit:
    degree: int
    models: Models
    report: Report
    predictions: Array  # for every row


@dataclass(frozen=True)
class Analysis:
    pairs: Pairs
    split: Split
    curve: ValidationCurve | None
    fit: Fit | None
    reason: str | None

    @property
    def training_range(self) -> tuple[float, float]:
        x = self.pairs.x[self.split.train]
        return float(x.min()), float(x.max())

    def is_outside(self, x: Array) -> np.ndarray:
        low, high = self.training_range
        return (x < low) | (x > high)


def analyse(state: State) -> Pausing[Analysis]:
    try:
        pairs = pairs_of(state)
    except TableError as error:
        raise Unusable(f"table: {error}", [*question(state, error)]) from None
    yield None
    split, penalty = split_rows(state, pairs.x), Penalty(state.ridge, state.decay)
    setting = pairs, split.train.tobytes(), split.validation.tobytes(), penalty
    curve = None
    if trials := _trials(state, split):
        highest = max(state.max_degree, state.degree if state.select == "fixed" else 0)
        curve = yield from _remembered(
            "curve",
            (setting, state.split, state.split_seed, len(trials), highest),
            lambda: validation_curve(pairs.x, pairs.y, trials, highest, penalty),
        )
    degree = state.degree if state.select == "fixed" else curve.best if curve else None
    if degree is None:
        return Analysis(pairs, split, curve, None, _nothing_selected(state, curve))
    fit, reason = yield from _remembered(
        "fit", (setting, degree), lambda: _fit(pairs, split.train, degree, penalty)
    )
    return Analysis(pairs, split, curve, fit, reason)


def split_rows(state: State, x: Array) -> Split:
    """Cross-validation needs no validation rows: its folds are cut from the training rows."""
    if state.split == "none":
        return cut(np.arange(len(x)), 0, 0)
    order = rising_order(x) if state.split == "ordered" else _shuffled(len(x), state.split_seed)
    return cut(order, 0 if state.select == "cv" else state.validation_percent, state.test_percent)


def _trials(state: State, split: Split) -> list[tuple[Indices, Indices]]:
    if state.select != "cv":
        return [(split.train, split.validation)] if len(split.validation) else []
    rows = split.train
    if state.split == "none":
        rows = _shuffled(len(rows), state.split_seed)
    return folds(rows, state.folds) if len(rows) > 1 else []


def _nothing_selected(state: State, curve: ValidationCurve | None) -> str:
    if curve:
        return "No degree has a validation error that a double can hold."
    if state.split == "none" and state.select == "validation":
        return "With no split there are no validation rows. Split the rows, or cross-validate."
    return "There are too few rows to hold any out, so no degree can be selected."


def _fit(
    pairs: Pairs, rows: Indices, degree: int, penalty: Penalty
) -> Pausing[tuple[Fit | None, str | None]]:
    x, y = pairs.x[rows], pairs.y[rows]
    models = yield from train(x, y, degree, penalty)
    if models.fits.highest < degree:
        distinct = len(set(x.tolist()))
        cause = (
            f"needs {degree + 1} distinct training inputs, but has {distinct}"
            if distinct <= degree
            else "needs training inputs that are less crowded, for the range they span"
        )
        remedy = f"Choose degree {models.fits.highest} or lower, or add a ridge penalty."
        return None, f"Degree {degree} {cause}. {remedy}"
    summary = yield from report(models, degree, x, y)
    return Fit(degree, models, summary, models.predict(degree, pairs.x)), None


def _remembered[T](stage: str, key: Hashable, work: Callable[[], Pausing[T]]) -> Pausing[T]:
    if stage not in _last or _last[stage][0] != key:
        _last[stage] = key, (yield from work())
    answer: T = _last[stage][1]
    return answer
