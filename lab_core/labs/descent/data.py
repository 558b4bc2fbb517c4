"""The experiment: a signal with two vertical tangents, noisy samples of it, and a test grid."""

from functools import cache, lru_cache
from math import pi

import numpy as np

from lab_core.numerics.any_degree import Fitter
from lab_core.numerics.arrays import Array
from lab_core.numerics.elementary import cbrt, cos
from lab_core.numerics.series.cosine_sums import Grid
from lab_core.numerics.twister import normal, twister, uniform

TEST_POINTS = 10_000


def signal(x: Array) -> Array:
    return cbrt(cos(pi * x - 1) + 0.1 * cos(2 * pi * x + 1))


def sample(points: int, seed: int, noise: float, span: float) -> tuple[Array, Array]:
    stream = twister(seed)
    x = span * (2 * uniform(stream, points) - 1)
    return x, signal(x) + noise * normal(stream, points)


@lru_cache(4)
def fitter_for(points: int, seed: int, noise: float, span: float) -> Fitter:
    """Kept, so that a change of degree or basis does not start again from the data."""
    return Fitter(*sample(points, seed, noise, span))


@cache
def scoring_grid() -> tuple[Grid, Array]:
    """The test points, and the signal there without noise."""
    x = np.linspace(-1, 1, TEST_POINTS)
    return Grid(x), signal(x)
