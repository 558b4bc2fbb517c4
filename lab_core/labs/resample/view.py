"""The redrawn fits, and the three terms by input and by degree."""

from collections.abc import Iterator
from math import ceil

import numpy as np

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
    Shape,
    Table,
)
from lab_core.labs.capacity.plots import DEGREE_AXIS
from lab_core.labs.capacity.state import DEGREES
from lab_core.labs.capacity.view import ROUNDING_LEVEL, shown_error
from lab_core.labs.resample.model import (
    GRID,
    ROWS,
    SIGNAL,
    TRUE_DEGREE,
    VALIDATION,
    Comparison,
    Result,
    State,
)
from lab_core.numerics.arrays import Array

X_AXIS = Axis("Input x", (-1.03, 1.03))
TERMS: dict[str, tuple[str, Colour, Shape]] = {
    "bias_squared": ("bias²", "purple", "square"),
    "variance": ("variance", "blue", "circle"),
    "noise": ("noise", "grey", "ring"),
    "mse": ("MSE", "orange", "box"),
}


def view(state: State, result: Result) -> Iterator[Panel]:
    exact = vars(result.by_degree.exact)
    yield fits_plot(state, result)
    titles = {name: label.capitalize() for name, (label, _, _) in TERMS.items()}
    titles["mse"] = "Expected MSE"
    yield Readout({title: shown_error(exact[name][state.degree]) for name, title in titles.items()})
    yield input_plot(result)
    yield degree_plot(state, result)
    yield Note(
        "The four numbers above, like the errors by degree, are averages over the "
        f"validation rows. Lines are exact and markers are measured.{_wins(state, result)}"
    )
    yield terms_table(result)


def _wins(state: State, result: Result) -> str:
    if state.degree == TRUE_DEGREE:
        return ""
    wins = round(result.beats_true_degree[state.degree] * state.draws)
    return (
        f" Degree {state.degree} has a lower validation MSE than degree {TRUE_DEGREE}"
        f" in {wins:,} of {state.draws:,} redraws."
    )


def fits_plot(state: State, result: Result) -> Plot:
    reach = ceil(2 + 2 * state.noise)
    mean = f"mean of {state.draws:,}"
    first = f"first {len(result.fits)}"
    return Plot(
        [
            Line(GRID, result.fits, first, width=1, opacity=0.3, label_at=0.6, label_below=True),
            Line(GRID, result.mean_fit, mean, colour="ink", width=2.5, label_at=-0.4),
            Line(GRID, SIGNAL, "signal", colour="red", dash="dashed", label_at=0, label_below=True),
        ],
        x=X_AXIS,
        y=Axis("Prediction", (-reach, reach)),
        description=f"Fits of degree {state.degree} to redrawn noise, their mean, and the signal.",
        name="fits",
    )


def _marks(terms: Comparison, exact_at: Array, measured_at: Array, names: list[str]) -> list[Mark]:
    marks: list[Mark] = []
    for name in names:
        label, colour, shape = TERMS[name]
        exact, measured = (
            np.where(values[name] > ROUNDING_LEVEL, values[name], 0)
            for values in (vars(terms.exact), vars(terms.measured))
        )
        marks += [
            Scatter(measured_at, measured, label, colour=colour, shape=shape, size=8),
            Line(exact_at, exact, colour=colour, width=1.5),
        ]
    return marks


def input_plot(result: Result) -> Plot:
    return Plot(
        _marks(result.by_x, GRID, GRID[ROWS][VALIDATION], ["bias_squared", "variance", "noise"]),
        x=X_AXIS,
        y="Error",
        description="Squared bias, variance and noise at each input, measured and exact.",
        name="by-x",
        half=True,
    )


def degree_plot(state: State, result: Result) -> Plot:
    degrees = np.array(DEGREES, float)
    return Plot(
        [
            Rule(x=state.degree, label="shown"),
            *_marks(result.by_degree, degrees, degrees, list(TERMS)),
            Pick("degree", DEGREES),
        ],
        x=DEGREE_AXIS,
        y="Error",
        description="Squared bias falls with the degree, variance rises, and noise stays level.",
        name="by-degree",
        half=True,
    )


def terms_table(result: Result) -> Table:
    both = {"measured": result.by_degree.measured, "exact": result.by_degree.exact}
    return Table(
        "Measured beside exact",
        ["Degree", *(f"{label}, {how}" for label, _, _ in TERMS.values() for how in both)],
        [
            [
                degree,
                *(
                    shown_error(vars(terms)[name][degree])
                    for name in TERMS
                    for terms in both.values()
                ),
            ]
            for degree in DEGREES
        ],
        note="Each is averaged over the eight validation rows. The mean of m fits is still noisy, "
        "so on average the measured bias² is too high, and the variance too low, by variance / m.",
        name="terms",
    )
