"""The plots of one fit."""

from dataclasses import replace

import numpy as np

from lab_core.kit import Axis, Line, Mark, Plot, Rule, Scatter, rounded
from lab_core.labs.descent.data import scoring_grid
from lab_core.labs.descent.model import Result
from lab_core.labs.descent.trace import Trace

DEGREE_TICKS = {0.0: "0", 3: "3", 10: "10", 100: "100", 1e3: "1k", 1e4: "10k", 1e5: "100k"}
SIGNAL_STRIDE = 33  # of the test grid, so that the last point is drawn too
TAME = 8  # times the data's range: a fit that strays further gets the asinh scale


def fit_plot(result: Result, degree: int, span: float, scale: str = "auto") -> Plot:
    grid, signal = scoring_grid()
    curve, whole = result.curve, result.whole_curve
    reach = max(1.5, 1.1 * float(abs(result.y).max()))
    peak = _peak(curve) if curve else 0
    if scale == "asinh" or (scale == "auto" and peak > TAME * reach):
        limit = min(2 * max(peak, reach), 1e308)
        y = Axis("y, on an asinh scale", (-limit, limit), scale="asinh")
    else:
        y = Axis("y", (-reach, reach))
    marks: list[Mark] = [Rule(x=end, dash="dotted") for end in (-span, span) if span < 1]
    truth = grid.points[::SIGNAL_STRIDE], signal[::SIGNAL_STRIDE]
    if full := whole or curve:
        label, opacity = ("whole fit", 0.55) if whole else (f"degree {degree:,}", 1)
        marks.append(
            Line(
                full.x,
                full.heights,
                label,
                colour="blue",
                width=1.5,
                opacity=opacity,
                label_at=_crest(full),
            )
        )
    marks.append(Line(*truth, "signal", colour="grey", dash="dashed", label_at=-0.21))
    if whole and curve:
        kept = Line(curve.x, curve.heights, "truncated", colour="orange", width=2.5)
        marks.append(replace(kept, label_at=0.35, label_below=True))
    size = 7 if len(result.x) <= 100 else 4
    marks.append(Scatter(result.x, result.y, "training points", colour="ink", size=size))
    return Plot(
        marks,
        x=Axis("x", (-1, 1)),
        y=y,
        name="fit",
        description=f"{len(result.x)} points, the signal, and the fit of degree {degree:,}, "
        + ("truncated, " if whole else "")
        + (f"which reaches {rounded(peak, 3)} in size." if curve else "which is undefined."),
    )


def coefficient_plot(result: Result, degree: int, truncate: int) -> Plot | None:
    if result.coefficients is None or result.coefficient_degrees is None:
        return None
    degrees, values = np.array(result.coefficient_degrees), np.array(result.coefficients)
    sizes = abs(values)
    top = min(3 * float(sizes.max()), 1e308) or 1
    bottom = max(float(sizes.min()) / 3, min(top * 1e-9, float(sizes[0]) / 3), 1e-300)
    positive = Scatter(degrees[values > 0], sizes[values > 0], "positive", colour="blue", size=6)
    negative = Scatter(
        degrees[values < 0], sizes[values < 0], "negative", colour="orange", shape="ring", size=7
    )
    return Plot(
        [
            Rule(x=truncate, label="kept up to here") if truncate < degree else None,
            positive,
            negative,
        ],
        x=degree_axis("Degree of the term", degree),
        y=Axis("Size of the coefficient", (bottom, top), scale="log"),
        name="coefficients",
        half=result.edge is not None,
        description="The coefficients by degree, one for each narrow band of the high degrees. "
        f"Their norm is {rounded(result.coefficient_norm)}.",
    )


def edge_plot(edge: Trace) -> Plot:
    ends = float(edge.x[0]), float(edge.x[-1])
    lost = [float(x) for x, y in zip(edge.x, edge.y, strict=True) if y is None]
    return Plot(
        [
            Rule(x=1, dash="dotted"),
            Rule(x=lost[0], label="off the scale", colour="red") if lost else None,
            Line(edge.x, edge.y),
        ],
        x=Axis("x", ends, ticks=[ends[0], 1, ends[1]]),
        y=Axis("The fit near x = 1, on an asinh scale", scale="asinh"),
        name="edge",
        half=True,
        description=f"The fit on both sides of x = 1. At {rounded(ends[1], 6)} it is "
        + ("off the scale." if lost else f"{rounded(edge.y[-1], 3)}."),
    )


def degree_axis(label: str, highest: int) -> Axis:
    """Logarithmic, yet with room for degree 0."""
    if highest <= 30:
        return Axis(label, (-0.5, highest + 0.5), ticks=range(0, highest + 1, 1 + highest // 7))
    return Axis(label, (-0.15, 1.15 * highest), scale="asinh", ticks=DEGREE_TICKS)


def _peak(curve: Trace) -> float:
    return float(np.fmax.reduce(abs(curve.heights), initial=0))


def _crest(curve: Trace) -> float:
    """Where the curve is highest over the signal's trough: a label there clears the data."""
    start, stop = np.searchsorted(curve.x, [-0.8, -0.45])
    return float(curve.x[start + curve.heights[start:stop].argmax()])
