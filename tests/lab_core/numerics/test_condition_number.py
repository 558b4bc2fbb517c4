import mpmath
import numpy as np
import pytest

from lab_core.numerics.least_squares.condition_number import (
    condition_number,
    cosines,
    largest_singular_value,
)


def with_singular_values(values, rng):
    left = np.linalg.qr(rng.normal(size=(len(values), len(values))))[0]
    right = np.linalg.qr(rng.normal(size=(len(values) + 5, len(values))))[0]
    return left * values @ right.T


@pytest.mark.parametrize("seed", range(20))
def test_condition_number_matches_high_precision(seed):
    rng = np.random.default_rng(seed)
    columns = with_singular_values(10 ** rng.uniform(-5, 5, rng.integers(1, 8)), rng)
    with mpmath.workdps(40):
        values = mpmath.svd_r(mpmath.matrix(columns.T.tolist()), compute_uv=False)
        expected = float(max(values) / min(values))
    assert condition_number(columns) == pytest.approx(expected, rel=1e-12 + 1e-15 * expected)


@pytest.mark.parametrize("gap", [0, 1e-12, 1e-9, 1e-7, 1e-5, 1e-2])
def test_close_singular_values_do_not_stop_the_squaring_early(gap):
    matrix = with_singular_values([1, 1 - gap, 1 - gap, 0.5], np.random.default_rng(0))
    assert largest_singular_value(matrix) == pytest.approx(1, abs=2e-7)


@pytest.mark.parametrize("columns", [[[1, 2], [2, 4]], [[0, 0]], [[1, 0], [0, 1e-13]]])
def test_dependent_columns_have_no_condition_number(columns):
    assert condition_number(np.array(columns, float)) is None


def test_cosines_of_known_angles():
    found = cosines(np.array([[3.0, 4], [-4, 3], [-6, -8], [1, 0]]))
    assert found[0].tolist() == pytest.approx([1, 0, -1, 0.6])
