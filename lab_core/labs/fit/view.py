"""The lab's panels: the fit, its scores, what was read, and what to take away."""

from collections.abc import Iterator
from decimal import Decimal

from lab_core.kit import Download, Note, Panel, Readout, Table, approx, finish, rounded
from lab_core.kit.plot.paths import MOST_DOTS
from lab_core.labs._partitions import NAMES, TEST_REUSED
from lab_core.labs.fit.account import account, count, preview
from lab_core.labs.fit.analysis import Fit, analyse
from lab_core.labs.fit.exports import predictions_csv, script
from lab_core.labs.fit.model import Result
from lab_core.labs.fit.plots import curve_plot, fit_plot, residual_plot
from lab_core.labs.fit.state import State


def view(state: State, result: Result) -> Iterator[Panel]:
    analysis = finish(analyse(state))  # remembered from `compute`; too long to be in the result
    fit, figure = analysis.fit, fit_plot(state, analysis, result)
    yield figure
    yield _readout(state, result)
    yield from _warnings(state, result)
    yield Note(account(state, analysis.pairs))
    yield preview(state, analysis.pairs, analysis.split.test[: 0 if state.reveal else None])
    if analysis.curve:
        yield curve_plot(state, analysis.curve, fit)
    if fit:
        yield residual_plot(state, analysis, fit)
    yield Note(_procedure(state, result))
    yield _score_table(state, result)
    if fit:
        yield _coefficient_table(fit, result)
        yield Download(
            "Predictions (CSV)", "predictions.csv", lambda: predictions_csv(state, analysis, fit)
        )
        yield Download("Figure (SVG)", "figure.svg", figure.svg)
        yield Download("NumPy script", "reproduce.py", lambda: script(state, analysis, fit))


def _score(state: State, result: Result, scores: dict[str, float | None], partition: str) -> str:
    if not result.rows[partition]:
        return "no rows"
    if partition == "test" and not state.reveal:
        return "hidden"
    past_doubles = scores[partition] is None and result.degree is not None
    return approx(float("inf") if past_doubles else scores[partition])


def _readout(state: State, result: Result) -> Readout:
    values = {
        "Degree": "none" if result.degree is None else str(result.degree),
        "Training RMSE": _score(state, result, result.rmse, "train"),
    }
    # The baseline is scored on the most honest rows that the reader has seen.
    compared, baseline = "training", _score(state, result, result.baseline_rmse, "train")
    if state.select == "cv" and result.curve and result.degree is not None:
        values["Cross-validation"] = approx(result.curve["rmse"][result.degree])
        compared, baseline = "same folds", approx(result.curve["rmse"][0])
    for partition in ("validation", "test"):
        if result.rows[partition]:
            values[partition.capitalize()] = _score(state, result, result.rmse, partition)
            if partition == "validation" or state.reveal:
                compared = partition
                baseline = _score(state, result, result.baseline_rmse, partition)
    return Readout(values | {f"Baseline, {compared}": baseline})


def _warnings(state: State, result: Result) -> Iterator[Note]:
    if result.reason:
        yield Note(result.reason, "warning")
    if result.x == result.y:
        yield Note("The input and the target are the same column.", "warning")
    if state.split == "none":
        yield Note("No rows are kept for testing, so no score here is an honest test.", "warning")
    elif state.test_reused:
        yield TEST_REUSED
    if state.select != "fixed" and result.degree == state.max_degree:
        yield Note("The best degree is the highest one tried. A higher one may do better.")


def _procedure(state: State, result: Result) -> str:
    counts = ", ".join(f"{n:,} {NAMES[name]}" for name, n in result.rows.items() if n)
    text = {
        "seeded": f"The rows were shuffled with seed {state.split_seed}: {counts}.",
        "ordered": f"The rows were taken in order of x: {counts}.",
        "none": "Every row trains.",
    }[state.split]
    if state.select == "cv" and result.curve:
        folds = min(state.folds, result.rows["train"])
        text += f" The training rows form {folds} folds, each held out from a fit to the others."
    low, high = (rounded(end, 6) for end in result.training_range)
    text += f" Every fit scales x by its own training rows; here they run from {low} to {high}."
    if result.rows_outside:
        text += f" Outside that range ({count(result.rows_outside, 'row')}) the curve is dashed."
    if max(result.rows.values()) > MOST_DOTS:
        text += " The plots thin crowded points; the fit and the scores use them all."
    return text


def _score_table(state: State, result: Result) -> Table:
    both = result.rmse, result.baseline_rmse
    rows = [
        [name.capitalize(), f"{result.rows[p]:,}", *(_score(state, result, s, p) for s in both)]
        for p, name in NAMES.items()
    ]
    return Table(
        "RMSE beside the baseline’s",
        ["Partition", "Rows", "Fit", "Baseline"],
        rows,
        note=f"The baseline is the mean of the training targets: {approx(result.baseline, 6)}.",
        name="scores",
    )


def _coefficient_table(fit: Fit, result: Result) -> Table:
    return Table(
        "Coefficients in the data’s units",
        [f"Power of {result.x}", "Coefficient"],
        [[power, _digits(value)] for power, value in enumerate(fit.report.coefficients)],
        note=f"Residual standard deviation: {approx(result.residual_sd, 6)}, after "
        f"{rounded(float(fit.report.parameters))} parameters. At a high degree the terms cancel, "
        "so predict with the script rather than with these rounded values.",
        name="coefficients",
    )


def _digits(value: Decimal) -> str:
    """In a form that can be pasted into a program, even past the range of a double."""
    if value and not -300 < value.adjusted() < 300:
        return f"{value:.14e}"
    return f"{float(value) + 0.0:.15g}"
