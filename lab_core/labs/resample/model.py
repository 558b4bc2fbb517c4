"""Squared bias, variance and noise: measured over many redraws, and worked out exactly.

A least-squares fit is linear in its targets, so a prediction is a weighted sum Σ wᵢ(x) yᵢ whose
weights depend on the inputs alone. With independent noise of mean 0 and variance σ²,

    mean prediction = Σ wᵢ(x) f(xᵢ),    variance = σ² Σ wᵢ(x)².
"""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from lab_core.kit import integer, number, seed
from lab_core.labs.capacity.data import IDS, INPUTS, signal
from lab_core.labs.capacity.model import SELECTION_MARGIN
from lab_core.labs.capacity.state import HIGHEST_DEGREE
from lab_core.numerics.arrays import Array
from lab_core.numerics.data.congruential import uniforms
from lab_core.numerics.gram_schmidt import Row, fits_by_degree, horner

GRID = np.linspace(-1, 1, 65)
SIGNAL = np.array([signal(x) for x in GRID.tolist()])
ROWS = slice(None, None, 4)  # every fourth grid point is one of the seventeen rows
TRAIN, VALIDATION = slice(0, None, 2), slice(1, None, 2)  # of those rows
TRUE_DEGREE = 2
CURVES_SHOWN = 20
DRAW_STOPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)


@dataclass(frozen=True)
class State:
    degree: int = integer(2, 0, HIGHEST_DEGREE)
    noise: float = number(0.5, 0, 2, step=0.05, label="Noise amplitude")
    draws: int = integer(200, 1, DRAW_STOPS[-1], stops=lambda _: DRAW_STOPS, label="Redraws")
    noise_seed: int = seed(42)


@dataclass(frozen=True)
class Terms:
    bias_squared: Array
    variance: Array
    noise: Array
    mse: Array


@dataclass(frozen=True)
class Comparison:
    measured: Terms
    exact: Terms


@dataclass(frozen=True)
class Result:
    fits: Array  # the first few, on the grid
    mean_fit: Array
    by_x: Comparison  # measured at the validation rows, exact on the grid
    by_degree: Comparison  # averaged over the validation rows
    beats_true_degree: Array  # for each degree, the share of redraws in which it validates better


@cache
def weights() -> Array:
    """w[degree, grid point, i]. The weight of row i is the fit to a 1 there and 0 elsewhere."""
    rows = list(zip(IDS, INPUTS, strict=True))[TRAIN]
    curves = []
    for chosen, _ in rows:
        unit = [Row(name, x, float(name == chosen)) for name, x in rows]
        fits = [fit.coefficients or [] for fit in fits_by_degree(unit, HIGHEST_DEGREE)]
        curves.append([[horner(theta, x) for x in GRID.tolist()] for theta in fits])
    return np.array(curves).transpose(1, 2, 0).copy()


@lru_cache(maxsize=1)  # the other controls leave the draws alone
def unit_noise(noise_seed: int, draws: int) -> Array:
    """noise[row, draw] at amplitude 1, from one stream: neighbouring seeds would draw alike."""
    u = np.fromiter(uniforms(noise_seed), float, draws * len(IDS))
    steps: Array = (np.floor(5 * u) - 2) / 2
    return steps.reshape(draws, len(IDS)).T.copy()


def predict(w: Array, targets: Array) -> Array:
    """Σ wᵢ yᵢ for each draw, which becomes the last axis."""
    total: Array = w[..., 0, None] * targets[0]
    for i in range(1, len(targets)):
        total += w[..., i, None] * targets[i]
    return total


def exact_terms(w: Array, truth: Array, noise_variance: float) -> Terms:
    mean_fit = (w * SIGNAL[ROWS][TRAIN]).sum(axis=-1)
    bias_squared = (mean_fit - truth) ** 2
    variance = noise_variance * (w**2).sum(axis=-1)
    noise = np.full_like(variance, noise_variance)
    return Terms(bias_squared, variance, noise, bias_squared + variance + noise)


def measured_terms(fits: Array, truth: Array, noise: Array) -> Terms:
    """Averages over the draws. `noise` must be independent of the fits."""
    mean_fit = fits.mean(axis=-1)
    return Terms(
        bias_squared=(mean_fit - truth) ** 2,
        variance=((fits - mean_fit[..., None]) ** 2).mean(axis=-1),
        noise=np.zeros_like(mean_fit) + (noise**2).mean(axis=-1),
        mse=((fits - (truth[:, None] + noise)) ** 2).mean(axis=-1),
    )


def over_rows(terms: Terms) -> Terms:
    return Terms(**{name: values.mean(axis=-1) for name, values in vars(terms).items()})


def compute(state: State) -> Result:
    noise = state.noise * unit_noise(state.noise_seed, state.draws)
    noise_variance = state.noise * state.noise / 2  # the mean square of 0, ±a/2 and ±a
    targets = SIGNAL[ROWS, None] + noise
    fits = predict(weights()[state.degree], targets[TRAIN])

    held_weights, truth = weights()[:, ROWS][:, VALIDATION], SIGNAL[ROWS][VALIDATION]
    held = predict(held_weights, targets[TRAIN])  # [degree, validation row, draw]
    scores = ((held - targets[VALIDATION]) ** 2).mean(axis=1)
    return Result(
        fits=fits[:, :CURVES_SHOWN].T,
        mean_fit=fits.mean(axis=-1),
        by_x=Comparison(
            measured_terms(fits[ROWS][VALIDATION], truth, noise[VALIDATION]),
            exact_terms(weights()[state.degree], SIGNAL, noise_variance),
        ),
        by_degree=Comparison(
            over_rows(measured_terms(held, truth, noise[VALIDATION])),
            over_rows(exact_terms(held_weights, truth, noise_variance)),
        ),
        beats_true_degree=(scores < scores[TRUE_DEGREE] - SELECTION_MARGIN).mean(axis=-1),
    )
