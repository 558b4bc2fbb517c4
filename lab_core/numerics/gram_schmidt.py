"""Least squares by QR factorisation, for a few rows and a low degree.

Gram-Schmidt writes the design matrix as X = QR, where Q has orthonormal columns and R is upper
triangular. The θ that minimises ‖Xθ − y‖² then solves Rθ = Qᵀy, from the last row up. Nothing is
iterated to convergence, so whatever misfit remains is the model's own.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import fsum, sqrt
from operator import mul
from typing import NamedTuple

type Vector = Sequence[float]

MOST_ROWS = 64
LARGEST_INPUT = 1
LARGEST_TARGET = 10
RANK_CUTOFF = 1e-12  # of the design's Frobenius norm
DEPENDENT = "A column of the design matrix is almost a combination of the others."


class Row(NamedTuple):
    id: str
    x: float
    y: float


class Fit(NamedTuple):
    """Coefficients θ₀, θ₁, …, or the reason why there are none."""

    coefficients: list[float] | None
    reason: str | None = None


def inner(u: Vector, v: Vector) -> float:
    return fsum(map(mul, u, v))


def orthogonalise(column: Vector, basis: Sequence[Vector]) -> tuple[Vector, list[float]]:
    """Split a column into its parts along the basis and a remainder at right angles to it."""
    parts = [0.0] * len(basis)
    for _ in range(2):  # the second pass removes what rounding left behind
        for j, q in enumerate(basis):
            part = inner(q, column)
            column = [c - part * e for c, e in zip(column, q, strict=True)]
            parts[j] += part
    return column, parts


def back_substitute(r_columns: Sequence[Vector], qty: Vector) -> list[float]:
    """Solve Rθ = Qᵀy, from the last equation up."""
    theta = list(qty)
    for k in reversed(range(len(theta))):
        theta[k] /= r_columns[k][k]
        for above in range(k):
            theta[above] -= r_columns[k][above] * theta[k]
    return theta


def horner(coefficients: Vector, x: float) -> float:
    """θ₀ + x(θ₁ + x(θ₂ + …))"""
    value = 0.0
    for coefficient in reversed(coefficients):
        value = value * x + coefficient
    return value


@lru_cache(maxsize=4)  # new targets leave it as it was
def factorise(x: tuple[float, ...], highest: int) -> tuple[list[Vector], list[Vector]]:
    """The columns of Q and of R, for as many powers of x as are independent."""
    basis: list[Vector] = []
    r_columns: list[Vector] = []
    power, squares, weakest = [1.0] * len(x), 0.0, float("inf")
    for _ in range(min(highest + 1, len(set(x)))):
        remainder, parts = orthogonalise(power, basis)
        length = sqrt(inner(remainder, remainder))
        squares, weakest = squares + inner(power, power), min(weakest, length)
        if weakest <= RANK_CUTOFF * sqrt(squares):
            break
        basis.append([value / length for value in remainder])
        r_columns.append([*parts, length])
        power = list(map(mul, power, x))
    return basis, r_columns


def fits_by_degree(rows: Sequence[Row], highest: int) -> Iterator[Fit]:
    """The fit of each degree from 0 up. Each adds a column, so they share one factorisation."""
    check_rows(rows)
    x = tuple(float(row.x) + 0.0 for row in rows)  # the cache cannot tell −0 from 0
    y = [row.y for row in rows]
    basis, r_columns = factorise(x, highest)
    qty = [inner(q, y) for q in basis]
    for degree in range(highest + 1):
        if degree < len(basis):
            yield Fit(back_substitute(r_columns, qty[: degree + 1]))
        else:
            yield Fit(None, too_few_inputs(x, degree) or DEPENDENT)


def least_squares(rows: Sequence[Row], degree: int) -> Fit:
    return list(fits_by_degree(rows, degree))[degree]


def too_few_inputs(x: Vector, degree: int) -> str | None:
    if not x:
        return "There are no training rows."
    if len(set(x)) <= degree:
        return (
            f"Degree {degree} needs {degree + 1} distinct training inputs, but has {len(set(x))}."
        )
    return None


def check_rows(rows: Sequence[Row]) -> None:
    if len(rows) > MOST_ROWS:
        raise ValueError(f"The solver takes at most {MOST_ROWS} rows, not {len(rows)}.")
    if len({row.id for row in rows if row.id}) < len(rows):
        raise ValueError("Each row needs an id of its own that is not empty.")
    for row in rows:
        if not (abs(row.x) <= LARGEST_INPUT and abs(row.y) <= LARGEST_TARGET):
            raise ValueError(
                f"Row {row.id} needs |x| ≤ {LARGEST_INPUT} and |y| ≤ {LARGEST_TARGET}."
            )
