"""Map two hundred inputs into a basis's home region, and see how alike its columns are."""

from dataclasses import dataclass
from functools import cache, lru_cache
from math import pi, sqrt

import numpy as np

from lab_core.kit import choice, integer, toggle
from lab_core.labs.bases.families import FAMILIES, on_circle
from lab_core.numerics.arrays import Array
from lab_core.numerics.elementary import cos, horner, tanh
from lab_core.numerics.least_squares.condition_number import condition_number, cosines
from lab_core.numerics.least_squares.orthonormal import factorise

HIGHEST_DEGREE = 16
COUNT = 200
CUBIC = (1.0, 2.0, 3.0, -5.0)
INPUTS = {"even": "Evenly spread", "ends": "Crowded at both ends", "skewed": "With a long tail"}
MAPPINGS = {"minmax": "Min–max", "tanh": "tanh"}


@dataclass(frozen=True)
class State:
    basis: str = choice("monomial", {name: family.label for name, family in FAMILIES.items()})
    circle: bool = toggle(label="On the unit circle", when=lambda state: state.basis == "monomial")
    degree: int = integer(8, 1, HIGHEST_DEGREE)
    inputs: str = choice("even", INPUTS, label="Raw inputs")
    mapping: str = choice("minmax", MAPPINGS)

    @property
    def wrapped(self) -> bool:
        return self.circle and self.basis == "monomial"


@dataclass(frozen=True)
class Result:
    correlations: Array
    largest_correlation: float  # in size, between two different columns
    condition: float | None
    conditions: dict[str, float | None]  # of each basis, on real inputs
    cubic: dict[str, list[float]]


@cache
def raw_inputs(kind: str) -> Array:
    """Synthetic readings, placed at even quantiles so that no seed is needed."""
    share = (np.arange(COUNT) + 0.5) / COUNT
    if kind == "ends":
        return 50 - 50 * cos(pi * share)
    return 100 * share if kind == "even" else 5 * np.sqrt(share / (1 - share))


def mapped(raw: Array, training: Array, mapping: str, low: float = -1) -> Array:
    """Raw values, sent into [low, 1] by a map that is learned from the training inputs alone."""
    if mapping == "minmax":
        t = (2 * (raw - training.min()) / (training.max() - training.min()) - 1).clip(-1, 1)
    else:
        mean = training.mean()
        t = tanh((raw - mean) / sqrt(((training - mean) ** 2).mean()))
    result: Array = (t * (1 - low) + (1 + low)) / 2
    return result


def design(basis: str, degree: int, inputs: str, mapping: str) -> Array:
    family, raw = FAMILIES[basis], raw_inputs(inputs)
    return family.functions(mapped(raw, raw, mapping, family.low), degree)


@lru_cache(maxsize=1)  # choosing another basis leaves these alone
def conditions(degree: int, inputs: str, mapping: str) -> dict[str, float | None]:
    return {name: condition_number(design(name, degree, inputs, mapping)) for name in FAMILIES}


@cache
def cubic_coefficients(basis: str) -> list[float]:
    """Four points fix a cubic, so its coefficients in any basis are those of the fit to them."""
    x = np.array([-1, -0.5, 0.5, 1])
    fits = factorise(FAMILIES[basis].functions(x, 3)).fits(horner(CUBIC, x))
    weights: list[float] = fits[-1].tolist()
    return weights


def circle_columns(state: State) -> Array:
    """Each complex column z as two real ones, z and iz. That keeps the singular values."""
    raw = raw_inputs(state.inputs)
    real, imaginary = on_circle(mapped(raw, raw, state.mapping), state.degree)
    return np.block([[real, imaginary], [-imaginary, real]])


def compute(state: State) -> Result:
    by_basis = conditions(state.degree, state.inputs, state.mapping)
    if state.wrapped:
        columns = circle_columns(state)
        real, imaginary = np.split(cosines(columns)[: state.degree + 1], 2, axis=1)
        correlations, condition = np.sqrt(real**2 + imaginary**2), condition_number(columns)
    else:
        correlations = cosines(design(state.basis, state.degree, state.inputs, state.mapping))
        condition = by_basis[state.basis]
    return Result(
        correlations=correlations,
        largest_correlation=float(abs(np.triu(correlations, 1)).max()),
        condition=condition,
        conditions=by_basis,
        cubic={name: cubic_coefficients(name) for name in FAMILIES},
    )
