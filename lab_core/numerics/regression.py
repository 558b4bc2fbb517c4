"""A polynomial model of a table: learn the scaling, fit every degree, and report on one.

`train` is handed the training rows and no others, so nothing else can reach a model.
"""

from dataclasses import dataclass
from decimal import Decimal
from math import sqrt
from typing import NamedTuple

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.data.scaling import Scaling
from lab_core.numerics.double_double import DoubleDouble
from lab_core.numerics.least_squares.data_units import powers_of_x
from lab_core.numerics.least_squares.forsythe import LeastSquares, least_squares
from lab_core.numerics.least_squares.refinement import BLOCK, refine
from lab_core.numerics.least_squares.ridge import Ridge, ridge
from lab_core.numerics.sizes import binary_size, finite, root_mean_square
from lab_core.numerics.work import Pausing


class Penalty(NamedTuple):
    strength: float = 0.0
    decay: float = 1.0


@dataclass(frozen=True)
class Models:
    """The fits of each degree to one set of training rows. They predict y / 2^y_exponent."""

    scaling: Scaling
    y_exponent: int
    fits: LeastSquares | Ridge

    @np.errstate(all="ignore")
    def predict(self, degree: int, x: Array) -> Array:
        """Far outside the training range, a prediction may not be finite."""
        series, t = self.fits.series(degree), self.scaling(x)
        blocks = [series(t[start : start + BLOCK]) for start in range(0, len(t), BLOCK)]
        predictions: Array = np.ldexp(np.concatenate([t[:0], *blocks]), self.y_exponent)
        return predictions


def train(x: Array, y: Array, degree: int, penalty: Penalty) -> Pausing[Models]:
    scaling, y_exponent = Scaling.learned_from(x), binary_size(y)
    plain = yield from least_squares(scaling(x), np.ldexp(y, -y_exponent), degree)
    fits = ridge(plain, degree, *penalty) if penalty.strength else plain
    return Models(scaling, y_exponent, fits)


class Report(NamedTuple):
    coefficients: list[Decimal]
    rmse: float | None
    parameters: float
    residual_sd: float | None


def report(models: Models, degree: int, x: Array, y: Array) -> Pausing[Report]:
    """The fit in the data's units, and how closely it follows its training rows x and y."""
    series, refined = models.fits.series(degree), None
    if isinstance(models.fits, LeastSquares):
        refined = yield from refine(series, models.scaling, x, np.ldexp(y, -models.y_exponent))
    if refined:
        weights = refined.weights
        error = finite(float(np.ldexp(sqrt(refined.mean_square), models.y_exponent)))
    else:
        weights, error = DoubleDouble.of(series.weights), rmse(models.predict(degree, x), y)
    parameters = models.fits.parameters(degree)
    spare = len(y) - parameters
    deviation = finite(error * sqrt(len(y) / spare)) if error is not None and spare > 1e-6 else None
    coefficients = powers_of_x(series.steps, weights, models.scaling, models.y_exponent)
    return Report(coefficients, error, parameters, deviation)


@np.errstate(all="ignore")
def rmse(predictions: Array, y: Array) -> float | None:
    """None for no rows, or for an error past the largest double."""
    return finite(root_mean_square(predictions - y)) if len(y) else None
