"""The chapter in one picture: the fit of `descent` at its defaults, beside its error by degree."""

from collections.abc import Iterator
from dataclasses import dataclass

from lab_core.kit import (
    Annotation,
    Area,
    Axis,
    Lab,
    Line,
    Note,
    Panel,
    Plot,
    Scatter,
    approx,
    integer,
)
from lab_core.labs.descent.data import scoring_grid
from lab_core.labs.descent.model import study
from lab_core.labs.descent.plots import SIGNAL_STRIDE
from lab_core.labs.descent.progress import reporting
from lab_core.labs.descent.state import Experiment
from lab_core.labs.descent.trace import Trace
from lab_core.numerics.arrays import Array
from lab_core.numerics.work import Work, share, stage

# Round numbers, and the threshold.
DEGREES = [
    *(1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 35, 40, 45, 49),
    *(55, 60, 70, 80, 100, 120, 150, 200, 250, 300, 400, 500, 700, 1000, 2000, 5000, 10_000),
]
MOST = DEGREES[-1]
FLOOR, WILD = 0.07, 100  # the error plot's range: with the whole peak, both valleys would look flat


@dataclass(frozen=True)
class State:
    degree: int = integer(1, 1, MOST, stops=lambda _: DEGREES, play="once", seconds=15)


@dataclass(frozen=True)
class Result:
    x: Array
    y: Array
    threshold: int
    curve: Trace
    test_rmse: float
    degrees: list[int]  # the slider's stops, and the state's own degree
    errors: list[float]  # the test RMSE at each


class Story(Note):
    """A plain note that a screen reader speaks too, since it stands for the picture."""

    def announcement(self) -> str:
        return self.text


_errors: dict[int, float] = {}  # at the stops, which every state shares


def compute(state: State) -> Work[Result]:
    for place, degree in enumerate(DEGREES):
        if degree not in _errors:
            fit = yield from stage(study(Experiment(), degree), *share(place, len(DEGREES), 0, 0.9))
            assert fit.test_rmse
            _errors[degree] = fit.test_rmse
    fit = yield from stage(study(Experiment(), state.degree), 0.9, 1)
    assert fit.curve and fit.test_rmse  # on these points, every degree has a fit
    errors = dict(sorted((_errors | {state.degree: fit.test_rmse}).items()))
    return Result(
        fit.x, fit.y, fit.threshold, fit.curve, fit.test_rmse, [*errors], [*errors.values()]
    )


def view(state: State, result: Result) -> Iterator[Panel]:
    yield _fit_plot(state.degree, result)
    yield _error_plot(state.degree, result)
    yield Story(_story(state.degree, result))


def _story(degree: int, result: Result) -> str:
    """Chosen by the errors, so that it is true of a degree between the stops too."""
    error, of_line = result.test_rmse, result.errors[0]
    if degree == 1:
        return "A line is too stiff for these points. What if we let it bend?"
    if degree < result.threshold:
        if error < of_line:
            return "It bends toward the signal, and predicts better."
        return "Now it chases the noise, and predicts worse than the line."
    if error > WILD:
        return "It hits all fifty points, and is wildly wrong elsewhere."
    if error > of_line / 2:
        return "Keep going, and the swings die down."
    return "It still hits every point, and yet it is calm again. Why?"


def _fit_plot(degree: int, result: Result) -> Plot:
    grid, signal = scoring_grid()
    truth = grid.points[::SIGNAL_STRIDE], signal[::SIGNAL_STRIDE]
    return Plot(
        [
            Line(*truth, colour="grey", width=7, opacity=0.22),
            Annotation(-0.2, -0.55, "signal", side="right", colour="grey"),
            Line(result.curve.x, result.curve.heights, colour="blue"),
            Scatter(result.x, result.y, colour="ink", size=6),
        ],
        x=Axis("", (-1, 1), ticks=[]),
        y=Axis(f"Fifty points, fitted at degree {degree:,}", (-1.55, 1.4), ticks=[]),
        name="fit",
        description=f"Fifty noisy points, their signal, and the fit of degree {degree:,}.",
    )


def _error_plot(degree: int, result: Result) -> Plot:
    """The whole curve is pale, and is inked in as far as the slider has come."""
    whole, reached = (result.degrees, result.errors), result.degrees.index(degree) + 1
    passed = result.degrees[:reached], result.errors[:reached]
    error, peak = approx(result.test_rmse), approx(max(result.errors), 3)
    ticks = {1.0: "degree 1", result.threshold: str(result.threshold), MOST: f"{MOST:,}"}
    return Plot(
        [
            Area(*whole, base=FLOOR, colour="orange", opacity=0.09),
            Line(*whole, colour="orange", width=1.25, opacity=0.6),
            Area(*passed, base=FLOOR, colour="orange", opacity=0.16),
            Line(*passed, colour="orange", width=2.5),
            Scatter([degree], [result.test_rmse], colour="orange", size=12, pinned=True),
            Annotation(90, 35, f"peak {peak}", side="right", colour="grey"),
        ],
        x=Axis("", (1, MOST), scale="log", ticks=ticks),
        y=Axis(f"Error on new points {error}", (FLOOR, WILD), scale="log", ticks=[0.1, 1, 10, 100]),
        name="errors",
        description=f"Test RMSE against degree. It falls, climbs to {peak} at degree "
        f"{result.threshold}, and falls again. At degree {degree:,} it is {error}.",
    )


lab = Lab(
    title="From a line to degree 10,000",
    state=State,
    compute=lambda state: reporting(compute(state)),
    view=view,
    tolerance=0,
    bake=[{"degree": degree} for degree in DEGREES],
    goldens=[{"degree": 18}],
)
