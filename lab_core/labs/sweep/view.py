"""The lab's panels: the error curves, their best points, and the fit that was picked."""

from collections.abc import Iterator
from dataclasses import replace

from lab_core.kit import (
    Axis,
    Colour,
    Line,
    Mark,
    Note,
    Panel,
    Pick,
    Plot,
    Readout,
    Rule,
    Scatter,
    Table,
    approx,
    exact,
    rounded,
)
from lab_core.labs.descent.plots import degree_axis, fit_plot
from lab_core.labs.descent.state import BASES
from lab_core.labs.descent.view import verdict
from lab_core.labs.sweep.model import Best, Result
from lab_core.labs.sweep.state import State

COLOURS: dict[str, Colour] = {
    "legendre": "orange",
    "monomial": "red",
    "chebyshev": "purple",
    "decay": "green",
}
CEILING = 1000  # unless the reader asks for the whole peak


def view(state: State, result: Result) -> Iterator[Panel]:
    yield _error_plot(state, result)
    at_threshold = dict(zip(result.degrees, result.test_rmse, strict=True)).get(result.threshold)
    yield Readout(
        {
            "Best up to the threshold": _described(result.best_low),
            "At the threshold": "–" if at_threshold is None else approx(at_threshold, 3),
            "Best past it": _described(result.best_high),
        }
    )
    for reason in dict.fromkeys(filter(None, result.reasons)):
        lost = [d for d, why in zip(result.degrees, result.reasons, strict=True) if why == reason]
        which = f"{len(lost)} degrees from {lost[0]:,} to {lost[-1]:,}"
        yield Note(
            f"Undefined at {which if lost[1:] else f'degree {lost[0]:,}'}. {reason}", "warning"
        )
    for name, errors in result.compared.items():
        if result.picked and None in errors and None not in result.test_rmse:
            yield Note(f"{BASES[name]} is undefined at some degrees. Choose it to see why.")
        past = errors[result.threshold + 1 :]
        if past and not state.whole_peak and all(error and error > CEILING for error in past):
            yield Note(f"{BASES[name]}: past the threshold, its error stays above this plot.")
    if picked := result.picked:
        yield fit_plot(picked, state.picked, state.span)
        note = verdict(picked, state.picked)
        score = "" if picked.reason else f" Test RMSE {approx(picked.test_rmse)}."
        yield replace(note, text=note.text + score)
        yield _table(result)


def _described(best: Best | None) -> str:
    return f"{approx(best.test_rmse, 3)} at degree {best.degree:,}" if best else "–"


def _name(state: State, basis: str) -> str:
    return f"decay {exact(state.decay)}" if basis == "decay" else BASES[basis]


def _error_plot(state: State, result: Result) -> Plot:
    curves = {**result.compared, state.basis: result.test_rmse}
    errors = [error for curve in curves.values() for error in curve if error] or [1]
    top = min(2 * max(errors), 1e308 if state.whole_peak else CEILING)
    bottom = min(0.01, min(errors) / 2)
    marks: list[Mark | None] = [
        Rule(x=result.threshold, label="threshold"),
        Line(result.degrees, result.train_rmse, "training", colour="blue", dash="dashed",
             label_at=result.threshold * 0.7, label_below=True),
    ]  # fmt: skip
    for basis, curve in curves.items():
        label = _name(state, basis) if state.compare else "test"
        if state.compare and not any(e and e < top for e in curve[result.threshold :]):
            label = ""  # past the threshold it is out of sight, and before it all bases agree
        width = 2.5 if basis == state.basis else 1.5
        marks.append(Line(result.degrees, curve, label, colour=COLOURS[basis], width=width))
    if best := result.best:
        label = f"best: degree {best.degree:,}"
        marks.append(
            Scatter([best.degree], [best.test_rmse], label, colour="ink", shape="ring", size=13)
        )
    if result.picked and result.picked.test_rmse:
        shown = Scatter([state.picked], [result.picked.test_rmse], "shown below", colour="ink")
        marks.append(replace(shown, shape="square", pinned=True))
    return Plot(
        [*marks, Pick("picked", result.degrees)],
        x=degree_axis("Degree", result.degrees[-1]),
        y=Axis("RMSE", (bottom, max(top, 2)), scale="log"),
        name="errors",
        description="Training and test error against degree. Training error is 0 from the "
        f"threshold, degree {result.threshold}, on. The best test RMSE is {_described(best)}, "
        f"and the worst is {rounded(max(errors), 3)}.",
    )


def _table(result: Result) -> Table:
    """The plot's CSV file has every degree."""
    rows = list(zip(result.degrees, result.train_rmse, result.test_rmse, strict=True))
    stride = 1 + result.threshold // 60
    shown = [row for row in rows if row[0] % stride == 0 or row[0] >= result.threshold]
    return Table("Errors by degree", ["Degree", "Training RMSE", "Test RMSE"], shown, name="table")
