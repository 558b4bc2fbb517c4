"""The lab's three plots."""

from sys import float_info

import numpy as np

from lab_core.kit import Area, Axis, Line, Mark, Pick, Plot, Rule, Scatter
from lab_core.labs._partitions import LOOKS, NAMES
from lab_core.labs.fit.analysis import Analysis, Fit
from lab_core.labs.fit.model import Result
from lab_core.labs.fit.state import State
from lab_core.numerics.arrays import Array, Indices
from lab_core.numerics.validation import ValidationCurve

type Range = tuple[float, float]

CURVE_POINTS = 401
MOST_HIDDEN = 200  # markers along the edge for hidden test rows


def visible(state: State, analysis: Analysis) -> dict[str, Indices]:
    partitions = analysis.split._asdict().items()
    return {n: rows for n, rows in partitions if len(rows) and (state.reveal or n != "test")}


def _points(x: Array, y: Array, partitions: dict[str, Indices], labelled: bool) -> list[Mark]:
    size = 8 if len(x) <= 300 else 5 if len(x) <= 3000 else 3
    return [
        Scatter(
            x[rows],
            y[rows],
            NAMES[name] if labelled else "",
            colour=LOOKS[name][0],
            shape=LOOKS[name][1],
            size=size,
            opacity=1 if len(x) <= 300 else 0.55,
        )
        for name, rows in partitions.items()
    ]


def _padded(values: Array, share: float) -> Range:
    low, high = float(values.min()), float(values.max())
    margin = (share * high - share * low) or abs(high) / 2 or 1
    return max(low - margin, -float_info.max), min(high + margin, float_info.max)


def _between(low: float, high: float, count: int) -> Array:
    shares = np.linspace(0, 1, count)
    return (1 - shares) * low + shares * high  # high − low may be too large for a double


def fit_plot(state: State, analysis: Analysis, result: Result) -> Plot:
    pairs, fit, seen = analysis.pairs, analysis.fit, visible(state, analysis)
    across = _padded(pairs.x, 0.03)
    up = _padded(pairs.y[np.concatenate([*seen.values()])], 0.12)  # hidden rows do not set it
    marks = _points(pairs.x, pairs.y, seen, labelled=True)
    if not state.reveal and len(hidden := analysis.split.test):
        edge = pairs.x[hidden[:: -(-len(hidden) // MOST_HIDDEN)]]
        label = "test, target hidden"
        unknown = [None] * len(edge)
        marks.append(
            Scatter(edge, unknown, label, colour="green", shape="box", size=8, pinned=True)
        )
    level = [result.baseline] * 2
    marks.append(Line(across, level, "baseline", colour="grey", dash="dotted"))
    if fit:
        marks += _curves(analysis, fit, across)
    model = f"the polynomial of degree {fit.degree}" if fit else "no fit"
    return Plot(
        marks,
        x=Axis(result.x, across),
        y=Axis(result.y, up),
        description=f"{result.y} against {result.x} for {result.rows_used:,} rows, with the "
        f"baseline and {model}. The curve is dashed outside the training range.",
        name="fit",
    )


def _curves(analysis: Analysis, fit: Fit, across: Range) -> list[Mark]:
    """Solid over the training range, and dashed where other rows lie beyond it."""
    low, high = analysis.training_range
    grid = _between(low, high, CURVE_POINTS)
    curve = fit.models.predict(fit.degree, grid)
    marks: list[Mark] = [Line(grid, curve, f"degree {fit.degree}", colour="ink", width=2.5)]
    if analysis.pairs.x.min() < low:
        marks += [Rule(x=low), _extrapolation(fit, low, across[0])]
    if analysis.pairs.x.max() > high:
        marks += [Rule(x=high, label="training ends"), _extrapolation(fit, high, across[1])]
    return marks


def _extrapolation(fit: Fit, edge: float, end: float) -> Line:
    grid = _between(edge, end, CURVE_POINTS // 4)
    return Line(grid, fit.models.predict(fit.degree, grid), colour="red", dash="dashed")


def residual_plot(state: State, analysis: Analysis, fit: Fit) -> Plot:
    pairs = analysis.pairs
    with np.errstate(all="ignore"):
        residuals = fit.predictions - pairs.y
    return Plot(
        [Rule(y=0, dash="solid"), *_points(pairs.x, residuals, visible(state, analysis), False)],
        x=pairs.names[0],
        y="Residual: prediction − target",
        description="Residuals against the input. A pattern in them is structure the fit missed.",
        name="residuals",
        half=analysis.curve is not None,
    )


def curve_plot(state: State, curve: ValidationCurve, fit: Fit | None) -> Plot:
    degrees = list(range(len(curve.rmse)))
    positive = [error for error in curve.rmse if error] or [1.0]
    # Degree 0 is the baseline. Errors far above it would flatten all that matters.
    top = min(max(positive), 4 * positive[0], float_info.max / 2) * 1.5
    bottom = max(min(positive) / 1.6, float_info.min)
    low = [max(error or 0.0, bottom) for error in curve.low]
    kind = "Cross-validation" if state.select == "cv" else "Validation"
    stride = next(step for step in (1, 2, 5, 10, 20) if len(degrees) <= 6 * step)
    marks = [
        Area(degrees, curve.high, "± 1 standard error", base=low, colour="orange"),
        Rule(y=curve.rmse[0], dash="dotted", label="baseline") if curve.rmse[0] else None,
        Rule(x=curve.best, label=f"best: {curve.best}") if curve.best is not None else None,
        Line(degrees, curve.rmse, colour="orange", shape="square" if len(degrees) < 42 else None),
        Scatter([fit.degree], [curve.rmse[fit.degree]], colour="ink", shape="ring", size=13)
        if fit and fit.degree < len(degrees)
        else None,
        Pick("degree", degrees) if state.select == "fixed" else None,
    ]
    return Plot(
        marks,
        x=Axis("Degree", (-0.5, len(degrees) - 0.5), ticks=degrees[::stride]),
        y=Axis(f"{kind} RMSE", (bottom, max(top, 2 * bottom)), scale="log"),
        description=f"{kind} RMSE for degrees 0 to {degrees[-1]}, with its standard error. "
        "Degree 0 is the baseline.",
        name="curve",
        half=fit is not None,
    )
