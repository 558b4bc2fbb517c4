"""The logistic map: two populations that start a hair apart."""

from dataclasses import dataclass

import numpy as np

from lab_core.kit import Axis, Lab, Line, Plot, Readout, integer, log_number, number


@dataclass(frozen=True)
class State:
    growth: float = number(3.9, 2.5, 4, step=0.01, label="Growth rate")
    gap: float = log_number(1e-6, 1e-12, 1e-2, label="Gap at the start")
    years: int = integer(60, 10, 200, label="Years")


def compute(state):
    history = [np.array([0.2, 0.2 + state.gap])]
    for _ in range(state.years):
        size = history[-1]
        history.append(state.growth * size * (1 - size))
    first, second = np.transpose(history)
    apart = np.flatnonzero(abs(first - second) > 0.1)
    return {"first": first, "second": second, "parting": apart[0] if apart.size else None}


def view(state, result):
    years = np.arange(state.years + 1)
    yield Plot(
        [
            Line(years, result["first"], "first", colour="blue"),
            Line(years, result["second"], "second", colour="orange", dash="dashed"),
        ],
        x="Year",
        y=Axis("Population", (0, 1)),
    )
    yield Readout({"First year 0.1 apart": result["parting"] or "none so far"})


lab = Lab(title="Two populations", state=State, compute=compute, view=view)
