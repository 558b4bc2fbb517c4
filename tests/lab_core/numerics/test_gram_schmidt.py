from random import Random

import numpy as np
import pytest

from lab_core.numerics.data.congruential import shuffled, uniforms
from lab_core.numerics.gram_schmidt import Row, least_squares
from tests.exact import exact_fit


def rows_of(xs, ys):
    return [Row(f"r{i}", x, y) for i, (x, y) in enumerate(zip(xs, ys, strict=True))]


@pytest.mark.parametrize("seed", range(25))
def test_fits_agree_with_fractions_and_with_the_svd(seed):
    random = Random(seed)
    xs = [random.randint(-32, 32) / 32 for _ in range(random.randint(24, 64))]
    ys = [random.uniform(-10, 10) for _ in xs]
    degree = random.randrange(9)
    fit = least_squares(rows_of(xs, ys), degree).coefficients
    by_svd = np.linalg.lstsq(np.vander(xs, degree + 1, increasing=True), ys)[0]
    for reference in (exact_fit(xs, ys, degree), by_svd):
        assert fit == pytest.approx(list(map(float, reference)), rel=1e-8, abs=1e-8)


@pytest.mark.parametrize(("gap", "fits"), [(1.3e-12, False), (1.36e-12, False), (1.37e-12, True)])
def test_the_rank_rule_flips_where_the_chapter_says(gap, fits):
    xs = [0.5 - gap, 0.5, 0.5 + gap]
    fit = least_squares(rows_of(xs, [0, 1, 2]), 1)
    assert exact_fit(xs, [0, 1, 2], 1) is not None
    assert (fit.coefficients is not None, fit.reason is None) == (fits, fits)


def test_repeated_inputs_count_once():
    fit = least_squares(rows_of([0, 0, 1, 1], [1, 2, 3, 4]), 2)
    assert fit == (None, "Degree 2 needs 3 distinct training inputs, but has 2.")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (rows_of([0] * 65, [0] * 65), "at most 64 rows"),
        ([Row("a", 0, 0), Row("a", 1, 1)], "id of its own"),
        ([Row("", 0, 0)], "id of its own"),
        ([Row("a", 1.0000001, 0)], "Row a"),
        ([Row("a", 0, -10.5)], "Row a"),
        ([Row("a", float("nan"), 0)], "Row a"),
    ],
)
def test_rows_outside_the_limits_are_refused(rows, cause):
    with pytest.raises(ValueError, match=cause):
        least_squares(rows, 0)


def test_the_generator_steps_before_it_draws():
    assert next(uniforms(0)) == 1013904223 / 2**32


def test_every_order_of_a_shuffle_is_about_as_likely():
    random = Random(0)
    orders = ["".join(shuffled("abc", random.getrandbits(32))) for _ in range(3000)]
    assert len(set(orders)) == 6
    assert all(420 < orders.count(order) < 580 for order in set(orders))
