"""The lab's three plots."""

from math import ceil

import numpy as np

from lab_core.kit import Axis, Buttons, Line, Plot, Rule, Scatter, Stem
from lab_core.labs._partitions import LOOKS, NAMES
from lab_core.labs.capacity.data import IDS, INPUTS, signal
from lab_core.labs.capacity.model import Result, ScoredRow
from lab_core.labs.capacity.state import DEGREES, HIGHEST_DEGREE, State, move_on, next_partition
from lab_core.numerics.elementary import horner

GRID = -1 + np.arange(81) / 40
SIGNAL = np.array([signal(x) for x in GRID.tolist()])
X_AXIS = Axis("Input x", (-1.06, 1.06))
DEGREE_AXIS = Axis("Degree", (-0.4, HIGHEST_DEGREE + 0.4), ticks=DEGREES)
ERROR_FLOOR = 0.005  # a training error that falls to zero leaves the plot here


def _seen(result: Result, partition: str) -> list[ScoredRow]:
    return [row for row in result.rows if row.partition == partition and row.target is not None]


def fit_plot(state: State, result: Result) -> Plot:
    reach = ceil(2.2 + state.noise)  # set by the controls alone, so it tells nothing of test rows
    hidden = [row.x for row in result.rows if row.target is None]
    theta, baseline = result.coefficients, result.baseline
    points = [
        Scatter(
            [r.x for r in rows],
            [r.target for r in rows],
            NAMES[name],
            colour=colour,
            shape=shape,
            size=11,
        )
        for name, (colour, shape) in LOOKS.items()
        if (rows := _seen(result, name))
    ]
    marks = [
        Line(GRID, SIGNAL, "signal", colour="grey", dash="dashed", width=1.5),
        None
        if baseline is None
        else Line(
            (-1, 1),
            (baseline, baseline),
            "leaky baseline (invalid)" if state.leaky else "baseline",
            colour="red" if state.leaky else "grey",
            dash="dotted",
            label_at=-1,
        ),
        Line(
            GRID,
            horner(theta, GRID),
            f"degree {state.degree}",
            colour="ink",
            width=2.5,
            label_at=-0.55,
        )
        if theta
        else None,
        *points,
        Scatter(
            hidden,
            [None] * len(hidden),
            "test, target hidden",
            colour="green",
            shape="box",
            size=11,
            pinned=True,
        )
        if hidden
        else None,
        Buttons(
            INPUTS,
            [-reach if row.target is None else row.target for row in result.rows],
            keys=IDS,
            labels=[
                f"{r.id}, {NAMES[r.partition]}: move to {NAMES[next_partition(r.partition)]}"
                for r in result.rows
            ],
            action=move_on,
        ),
    ]
    fit = f"the fitted polynomial of degree {state.degree}" if theta else "no fit"
    description = f"Seventeen rows around an arching signal, with the baseline and {fit}."
    return Plot(
        marks, x=X_AXIS, y=Axis("Target y", (-reach, reach)), description=description, name="fit"
    )


def error_plot(state: State, result: Result) -> Plot:
    largest = max(error or 0 for errors in result.mse_by_degree.values() for error in errors)
    ceiling = next((bound for bound in (3, 10, 100) if largest <= bound), 1000)
    curves = [
        Line(
            DEGREES,
            errors,
            NAMES[name],
            colour=LOOKS[name][0],
            shape=LOOKS[name][1],
            label_at=4 if name == "train" else None,
            label_below=name == "train",
        )
        for name, errors in result.mse_by_degree.items()
    ]
    return Plot(
        [Rule(x=state.degree, label="shown"), *curves],
        x=DEGREE_AXIS,
        y=Axis(
            "MSE (log scale)",
            (ERROR_FLOOR, ceiling),
            scale="log",
            ticks=(0.01, 0.1, 1, 10, 100, 1000),
        ),
        description="Training error never rises with the degree; validation error can.",
        name="errors",
        half=True,
    )


def residual_plot(result: Result) -> Plot:
    stems = [
        Stem([r.x for r in rows], [r.residual for r in rows], colour=colour, shape=shape)
        for name, (colour, shape) in LOOKS.items()
        if (rows := _seen(result, name))
    ]
    largest = max(abs(row.residual or 0) for row in result.rows)
    reach = next((bound for bound in (1, 2, 4) if largest <= bound), 1.1 * largest)
    return Plot(
        [Rule(y=0, dash="solid"), *stems],
        x=X_AXIS,
        y=Axis("Residual (prediction − target)", (-reach, reach)),
        description="The residual of each row whose target is visible.",
        name="residuals",
        half=True,
    )
