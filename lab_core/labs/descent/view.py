"""The lab's panels: the fit, what the numbers say, then the coefficients."""

from collections.abc import Iterator

from lab_core.kit import Note, Panel, Readout, Table, approx
from lab_core.labs.descent.model import JUST_OUTSIDE, Result
from lab_core.labs.descent.plots import coefficient_plot, edge_plot, fit_plot
from lab_core.labs.descent.state import State

LISTED_COEFFICIENTS = 12


def view(state: State, result: Result) -> Iterator[Panel | None]:
    yield fit_plot(result, state.degree, state.span, state.scale)
    yield Readout(_scores(state, result))
    yield verdict(result, state.degree)
    yield edge_plot(result.edge) if result.edge else None
    yield coefficient_plot(result, state.degree, state.truncate)
    if result.coefficients:
        listed = result.coefficients[:LISTED_COEFFICIENTS]
        total = result.coefficient_sum
        summed = "all but cancel in their sum" if total is None else f"add up to {approx(total)}"
        yield Table(
            "The first coefficients",
            ["Degree", *map(str, range(len(listed)))],
            [["Coefficient", *map(approx, listed)]],
            note=f"All {state.degree + 1:,} {summed}.",
            name="table",
        )
    elif not result.reason:
        yield Note(
            "In this basis the coefficients pass the largest double, though the fit does not."
        )


def verdict(result: Result, degree: int) -> Note:
    if result.reason:
        return Note(f"The fit of degree {degree:,} is undefined. {result.reason}", "warning")
    coefficients = f"{degree + 1:,} coefficient{'s' if degree else ''} for {len(result.x)} points"
    if result.whole_curve:
        return Note(
            f"{coefficients}, less the higher terms. What is left depends on the basis, "
            "and was not itself fitted to the points."
        )
    if degree < result.threshold:
        return Note(f"{coefficients}: the least-squares fit, which is the same in every basis.")
    if degree == result.threshold:
        return Note(f"{coefficients}: the threshold. Just one polynomial passes through them all.")
    return Note(f"{coefficients}: of all exact fits, the one with the smallest coefficient norm.")


def _scores(state: State, result: Result) -> dict[str, str]:
    scores = {
        "Training RMSE": "0" if result.train_rmse == 0 else approx(result.train_rmse),
        "Test RMSE": approx(result.test_rmse),
        "Predicting zero": approx(result.zero_rmse),
        "Coefficient norm": approx(result.coefficient_norm),
    }
    if result.whole_curve:
        scores["Test RMSE of the whole fit"] = approx(result.whole_test_rmse)
    if result.outside_rmse is not None:
        scores["Inside the span"] = approx(result.inside_rmse)
        scores["Outside the span"] = approx(result.outside_rmse)
        scores["Zero, outside"] = approx(result.zero_outside_rmse)
    if result.edge:
        beyond = result.value_just_outside
        scores[f"At x = {JUST_OUTSIDE}"] = "off the scale" if beyond is None else approx(beyond)
    return scores
