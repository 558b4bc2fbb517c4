"""The lab's panels: plots first, then what the numbers say, then the tables."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from lab_core.kit import Menu, Note, Panel, Readout, Table, approx, exact
from lab_core.labs._partitions import NAMES, TEST_REUSED
from lab_core.labs.capacity.data import PARTITIONS
from lab_core.labs.capacity.model import Result, ScoredRow, compute
from lab_core.labs.capacity.plots import error_plot, fit_plot, residual_plot
from lab_core.labs.capacity.state import State, move

ROUNDING_LEVEL = 1e-20  # a squared error this small is rounding, not misfit


def view(state: State, result: Result) -> Iterator[Panel]:
    yield fit_plot(state, result)
    yield _readout(state, result)
    yield from _warnings(state, result)
    yield error_plot(state, result)
    yield residual_plot(result)
    yield Note(_provenance(state, result))
    yield _score_table(state, result)
    yield _coefficient_table(state, result)
    yield Table(
        "Rows",
        [
            "Row",
            "Partition",
            "x",
            "Target",
            "Prediction",
            "Residual",
            "Squared error",
            "Baseline’s",
        ],
        [_row_cells(row) for row in result.rows],
        note="Residual = prediction − target. The last column is the baseline’s squared error.",
        name="rows",
    )


def _ids(result: Result, partition: str) -> list[str]:
    return [row.id for row in result.rows if row.partition == partition]


def shown_error(value: float | None) -> str:
    return approx(0.0 if value is not None and value < ROUNDING_LEVEL else value)


def _score(result: Result, scores: dict[str, float | None], partition: str) -> str:
    rows = [row for row in result.rows if row.partition == partition]
    if not rows:
        return "no rows"
    return "hidden" if rows[0].target is None else shown_error(scores[partition])


def _readout(state: State, result: Result) -> Readout:
    baseline = "leaky baseline" if state.leaky else "baseline"
    labels = {name: f"{NAMES[name].capitalize()} MSE" for name in PARTITIONS}
    scores = {label: _score(result, result.mse, name) for name, label in labels.items()}
    if state.test_reused and result.mse["test"] is not None:
        scores[labels["test"]] += " (reused)"
    remarks = {
        label: f"{baseline} {shown_error(result.baseline_mse[name])}"
        for name, label in labels.items()
        if result.baseline_mse[name] is not None
    }
    selected = "nothing" if result.selected_degree is None else f"degree {result.selected_degree}"
    return Readout(scores | {"Validation selects": selected}, remarks=remarks)


def _warnings(state: State, result: Result) -> Iterator[Note]:
    if state.test_reused and _ids(result, "test"):
        yield TEST_REUSED
    if result.reason:
        no_baseline = " There is no baseline either." if result.baseline is None else ""
        yield Note(f"The fit is undefined. {result.reason}{no_baseline}", "warning")
    if not _ids(result, "validation"):
        yield Note(
            "With no validation rows, their MSE is undefined and nothing is selected.", "warning"
        )
    if state.leaky:
        honest = compute(replace(state, leaky=False)).baseline_mse["validation"]
        yield Note(
            "The leaky baseline is invalid: it averages all 17 targets, so it has seen the "
            "validation and test targets it is scored on. It plays no part in selection. "
            f"The honest baseline’s validation MSE is {shown_error(honest)}.",
            "warning",
        )


def _provenance(state: State, result: Result) -> str:
    source = {
        "interleaved": "Odd rows train and even rows validate",
        "seeded": f"The rows were shuffled with split seed {state.split_seed}",
        "shift": "Rows with x ≤ 0 train, those up to 0.5 validate, and the rest are for testing",
    }[state.split]
    moves = ", ".join(f"{row} to {NAMES[to]}" for row, to in state.moves.items())
    counts = ", ".join(f"{len(_ids(result, name))} {NAMES[name]}" for name in PARTITIONS)
    moved = f"; then you moved {moves}" if moves else ""
    return f"{source}{moved}: {counts}. Press a point to move it. The data are synthetic."


def _score_table(state: State, result: Result) -> Table:
    rows = [
        [
            NAMES[name].capitalize(),
            len(_ids(result, name)),
            _score(result, result.mse, name),
            _score(result, result.baseline_mse, name),
        ]
        for name in PARTITIONS
    ]
    baseline = "Leaky baseline (invalid)" if state.leaky else "Baseline"
    source = "all 17 targets" if state.leaky else "the training targets"
    return Table(
        "MSE beside the baseline’s",
        ["Partition", "Rows", f"Degree {state.degree}", baseline],
        rows,
        note=f"The baseline is the mean of {source}: {approx(result.baseline)}. "
        "The MSE of a partition with no rows is undefined.",
        name="scores",
    )


def _coefficient_table(state: State, result: Result) -> Table:
    terms = range(state.degree + 1)
    train = _ids(result, "train")
    values = [_small(result.coefficients[j] if result.coefficients else None) for j in terms]
    return Table(
        "Coefficients and shapes",
        ["Power of x", *map(str, terms)],
        [["θ", *values]],
        note=f"X is {len(train)} × {len(terms)}, θ is {len(terms)} × 1 and y is {len(train)} × 1. "
        f"Training rows: {', '.join(train) or 'none'}.",
        name="coefficients",
    )


def _small(value: float | None) -> str:
    return approx(0.0 if value is not None and value * value < ROUNDING_LEVEL else value, 5)


@cache
def _menu(row: str, partition: str) -> Menu:
    return Menu(partition, NAMES, f"Partition of {row}", move, [row])


def _row_cells(row: ScoredRow) -> list[object]:
    menu = _menu(row.id, row.partition)
    if row.target is None:
        return [row.id, menu, exact(row.x), "hidden", _small(row.prediction), *["hidden"] * 3]
    errors = (
        _small(row.residual),
        shown_error(row.squared_error),
        shown_error(row.baseline_squared_error),
    )
    target = exact(round(row.target, 14))  # drop the binary tail of a decimal amplitude
    return [row.id, menu, exact(row.x), target, _small(row.prediction), *errors]
