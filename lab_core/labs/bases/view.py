"""The functions of a basis, the likeness of its columns, and the map into its home region."""

from collections.abc import Iterator

import numpy as np

from lab_core.kit import (
    Area,
    Axis,
    Colour,
    HeatMap,
    Line,
    Note,
    Panel,
    Plot,
    Readout,
    Scatter,
    Table,
    approx,
    rounded,
)
from lab_core.labs.bases.families import FAMILIES, on_circle
from lab_core.labs.bases.model import Result, State, mapped, raw_inputs
from lab_core.numerics.least_squares.condition_number import LARGEST_CONDITION

REACH = 1.5  # of the functions' plot, up and down
RAW_GRID = np.linspace(-30, 130, 81)


def view(state: State, result: Result) -> Iterator[Panel]:
    yield functions_plot(state)
    yield Readout(
        {
            "Largest correlation": approx(round(result.largest_correlation, 4)),
            "Condition number": _condition(result.condition),
            "Home region": FAMILIES[state.basis].home,
        }
    )
    yield correlation_plot(state, result)
    yield mapping_plot(state)
    if state.wrapped:
        yield Note(
            "Each mapped input t becomes z = exp(iπt). The curves are the real parts of the powers "
            "of z, and the correlations, which are complex, are shown by their size."
        )
    yield Table(
        "The four bases side by side",
        ["Basis", "Home region", "Condition number", "Coefficients of 1 + 2x + 3x² − 5x³"],
        [
            [
                family.label,
                family.home,
                _condition(result.conditions[name]),
                ", ".join(rounded(value) for value in result.cubic[name]),
            ]
            for name, family in FAMILIES.items()
        ],
        note=f"Condition numbers are for degree {state.degree} on the real inputs. "
        "Coefficients are in the basis of degree 3, to four digits. The inputs are synthetic.",
        name="bases",
    )


def _condition(value: float | None) -> str:
    return f"above {rounded(LARGEST_CONDITION)}" if value is None else approx(value, 3)


def functions_plot(state: State) -> Plot:
    family, degree = FAMILIES[state.basis], state.degree
    margin = 0 if state.wrapped else (1 - family.low) / 10
    x = np.linspace(family.low - margin, 1 + margin, 121)
    functions = on_circle(x, degree)[0] if state.wrapped else family.functions(x, degree)
    picked: dict[int, Colour] = {max(degree - 2, 0): "orange", degree: "ink"}
    bottom = -0.3 if state.basis == "bernstein" else -REACH  # its bumps are never negative
    others = [k for k in range(degree + 1) if k not in picked]
    return Plot(
        [
            Area(
                [family.low, 1],
                [REACH] * 2,
                "range of the inputs",
                base=bottom,
                colour="grey",
                opacity=0.08,
            ),
            Line(x, functions[others], "the others", width=1, opacity=0.5, label_at=0.25)
            if others
            else None,
            *(
                Line(x, functions[k], f"k = {k}", colour=colour, width=2.5, label_at=at)
                for (k, colour), at in zip(picked.items(), (0.7, 1), strict=True)
            ),
        ],
        x=Axis("Mapped input", (x[0], x[-1])),
        y=Axis(f"{family.label} functions", (bottom, REACH)),
        description=f"The {degree + 1} functions of the {family.label} basis of degree {degree}.",
        name="functions",
    )


def correlation_plot(state: State, result: Result) -> Plot:
    edges = (-0.5, state.degree + 0.5)
    ticks = range(0, state.degree + 1, 1 + state.degree // 8)
    return Plot(
        [HeatMap(result.correlations.round(4), limit=1)],
        x=Axis("Column k, against k′ upward", edges, ticks=ticks),
        y=Axis("Correlation", edges, ticks=ticks),
        description="The correlation of each pair of columns. "
        f"Off the diagonal, the largest in size is {result.largest_correlation:.3f}.",
        name="correlations",
        half=True,
    )


def mapping_plot(state: State) -> Plot:
    raw, low = raw_inputs(state.inputs), FAMILIES[state.basis].low
    return Plot(
        [
            Line(
                RAW_GRID,
                mapped(RAW_GRID, raw, state.mapping, low),
                "map",
                colour="grey",
                label_at=-20,
            ),
            Scatter(raw, mapped(raw, raw, state.mapping, low), "training inputs", size=4),
        ],
        x=Axis("Raw input", (RAW_GRID[0], RAW_GRID[-1])),
        y=Axis("Mapped input", (low - 0.1, 1.1)),
        description=f"The map keeps every raw input, old or new, between {rounded(low)} and 1.",
        name="mapping",
        half=True,
    )
