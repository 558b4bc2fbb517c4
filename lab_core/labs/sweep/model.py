"""Both errors at every degree up to the threshold, and at twenty more up to 100,000."""

from collections import defaultdict
from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lab_core.kit import Progress
from lab_core.labs.descent import model as single
from lab_core.labs.descent.data import scoring_grid
from lab_core.labs.descent.progress import reporting
from lab_core.labs.descent.state import BASES, MOST_DEGREE
from lab_core.labs.sweep.state import State
from lab_core.numerics.any_degree import TOO_CROWDED, Fitter
from lab_core.numerics.basis import Basis
from lab_core.numerics.elementary import power
from lab_core.numerics.sizes import root_mean_square
from lab_core.numerics.work import Undefined, Work, share, stage

HIGH_DEGREES = 20
FIRST_BATCH = 10_000  # degrees up to this are shown before the slower ones are begun


class Score(NamedTuple):
    train: float | None
    test: float | None
    reason: str | None = None


PENDING = Score(None, None)

type Scores = dict[int, Score]
type Notebook = defaultdict[Basis | None, Scores]  # under None, the degrees that all bases share


@dataclass(frozen=True)
class Best:
    degree: int
    test_rmse: float


@dataclass(frozen=True)
class Result:
    degrees: list[int]
    train_rmse: list[float | None]
    test_rmse: list[float | None]
    reasons: list[str | None]  # why each None above is undefined
    threshold: int
    zero_rmse: float
    best: Best | None
    best_low: Best | None  # up to the threshold
    best_high: Best | None  # past it
    compared: dict[str, list[float | None]]  # the other bases' test RMSE at the same degrees
    picked: single.Result | None  # None while the sweep is under way


def compute(state: State) -> Generator[Progress, None, Result]:
    notebook = _notebook(state.points, state.seed, state.noise, state.span, state.max_degree)
    return reporting(_sweep(state, notebook), lambda: _result(state, notebook, None))


@lru_cache(4)
def high_degrees(points: int) -> list[int]:
    """Even on a logarithmic axis."""
    shares = np.arange(HIGH_DEGREES - 1) / (HIGH_DEGREES - 1)
    return [*map(int, (points + 1) * power(MOST_DEGREE / (points + 1), shares)), MOST_DEGREE]


def _degrees(state: State) -> tuple[list[int], list[int]]:
    low = range(min(state.fitter().threshold, state.max_degree) + 1)
    return list(low), [
        degree for degree in high_degrees(state.points) if degree <= state.max_degree
    ]


def _bases(state: State) -> dict[str, Basis]:
    names = [state.basis, *BASES] if state.compare else [state.basis]
    return {name: replace(state, basis=name).features() for name in names}


@lru_cache(6)
def _notebook(*experiment: float) -> Notebook:
    """Scores are kept, so that picking a point or a change of view costs no new sweep."""
    return defaultdict(dict)


def _sweep(state: State, notebook: Notebook) -> Work[Result]:
    fitter, (low, high) = state.fitter(), _degrees(state)
    yield from stage(_score_low(fitter, low, notebook[None]), 0, 0.05)
    jobs = [(b, batch) for b in _bases(state).values() for batch in _batches(fitter, b, high)]
    done, total = 0.05, sum(len(batch) for _, batch in jobs)
    for basis, batch in jobs:
        part = 0.9 * len(batch) / total
        work = _score_high(fitter, basis, batch, notebook[basis])
        yield from stage(work, done, done + part)
        done += part
    picked = yield from stage(single.study(state, state.picked), 0.95, 1)
    return _result(state, notebook, picked)


def _score_low(fitter: Fitter, degrees: list[int], scores: Scores) -> Work[None]:
    if degrees[-1] in scores:
        return
    expansion = yield from stage(fitter.expansion(degrees), 0, 0.5)
    x = scoring_grid()[0].points
    fits = expansion.fits(np.ones(len(x)), lambda values: x * values)
    for degree, values in zip(degrees, fits, strict=False):
        try:
            if expansion.doubtful[degree]:
                raise Undefined(TOO_CROWDED)
            train = fitter.training_error(expansion, degree)
            scores[degree] = Score(train, single.signal_error(values))
        except Undefined as reason:
            scores[degree] = Score(None, None, str(reason))
        yield 0.5 + 0.5 * degree / len(degrees)


def _batches(fitter: Fitter, basis: Basis, degrees: list[int]) -> list[list[int]]:
    """Degrees that share work go together. The rest go alone, to be shown as soon as they can."""
    alone = [d for d in degrees if basis.family == "monomial" or fitter.prefers_anchors(d)]
    shared = [degree for degree in degrees if degree not in alone]
    together = [d for d in shared if d <= FIRST_BATCH], [d for d in shared if d > FIRST_BATCH]
    return [*([degree] for degree in alone), *filter(None, together)]


def _score_high(fitter: Fitter, basis: Basis, degrees: list[int], scores: Scores) -> Work[None]:
    if degrees[-1] in scores:
        return
    fits = yield from stage(fitter.interpolants(basis, degrees), 0, 0.8)
    for place, (degree, fit) in enumerate(zip(degrees, fits, strict=True)):
        try:
            if isinstance(fit, Undefined):
                raise fit
            values = yield from stage(fit.on(scoring_grid()[0]), *share(place, len(fits), 0.8))
            scores[degree] = Score(fitter.scatter, single.signal_error(values))
        except Undefined as reason:
            scores[degree] = Score(None, None, str(reason))


def _result(state: State, notebook: Notebook, picked: single.Result | None) -> Result:
    fitter, (low, high) = state.fitter(), _degrees(state)
    curves = {}
    for name, basis in _bases(state).items():
        known = notebook[None] | notebook[basis]
        curves[name] = {degree: known.get(degree, PENDING) for degree in low + high}
    own = curves.pop(state.basis)
    return Result(
        degrees=low + high,
        train_rmse=[score.train for score in own.values()],
        test_rmse=[score.test for score in own.values()],
        reasons=[score.reason for score in own.values()],
        threshold=fitter.threshold,
        zero_rmse=root_mean_square(scoring_grid()[1]),
        best=_best(own, low + high),
        best_low=_best(own, low),
        best_high=_best(own, high),
        compared={name: [score.test for score in curve.values()] for name, curve in curves.items()},
        picked=picked,
    )


def _best(scores: Scores, degrees: list[int]) -> Best | None:
    defined = {d: test for d in degrees if (test := scores[d].test) is not None}
    best = min(defined, key=defined.__getitem__, default=None)
    return None if best is None else Best(best, defined[best])
