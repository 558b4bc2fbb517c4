"""The few hundred points of a curve that are worth drawing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lab_core.numerics.arrays import Array, Indices
from lab_core.numerics.curves.fits import Curve
from lab_core.numerics.sizes import finite
from lab_core.numerics.work import Work

COLUMNS = 250


@dataclass(frozen=True)
class Trace:
    """Points to draw. None stands for a value past the largest double."""

    x: Array
    y: list[float | None]

    @cached_property
    def heights(self) -> Array:
        """y, with NaN for None."""
        return np.array(self.y, float)

    @classmethod
    def of(cls, x: Array, y: Array) -> "Trace":
        return cls(x, y.tolist() if np.isfinite(y).all() else [finite(value) for value in y])


def extremes(values: Array) -> Indices:
    """Both ends, and the lowest and highest point of each column, so that spikes survive."""
    columns = values.reshape(COLUMNS, -1)
    kept = np.zeros(columns.shape, bool)
    for extreme in (columns.argmin(1), columns.argmax(1)):
        kept[np.arange(COLUMNS), extreme] = True
    steady = (columns[:-1, -1] < columns[1:, 0]) == (columns[1:, 0] < columns[1:, 1])
    kept[1:, 0] &= ~(steady & kept[:-1, -1])  # on a slope, one of two neighbours will do
    kept[0, 0] = kept[-1, -1] = True
    return np.flatnonzero(kept)


def edge_trace(curve: Curve, degree: int) -> Work[Trace]:
    """The curve around x = 1. Higher degrees leave faster, so they get a closer look."""
    reach = float(f"1e-{min(max(len(str(degree)) - 1, 1), 4)}")
    within, beyond = np.linspace(-1, 0, 300), np.linspace(0, 1, 41)[1:]
    x = 1 + reach * np.concatenate([-within * within, beyond * beyond])
    return Trace.of(x, (yield from curve.at(x)))
