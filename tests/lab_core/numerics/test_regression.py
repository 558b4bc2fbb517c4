"""The fast fits, against normal equations in hundreds of digits and against plain loops."""

from itertools import islice

import mpmath
import numpy as np
import pytest
from numpy.polynomial import Polynomial, legendre

from lab_core.kit import finish
from lab_core.numerics.data.congruential import uniforms
from lab_core.numerics.data.splits import cut, folds, rising_order, seeded_order
from lab_core.numerics.least_squares.forsythe import least_squares, polynomials
from lab_core.numerics.regression import Penalty, report, rmse, train
from lab_core.numerics.validation import validation_curve

PLAIN = Penalty()
random = np.random.default_rng


def exact_fit(x, y, degree):
    """Coefficients and residual standard deviation."""
    with mpmath.workdps(400):
        unit = mpmath.mpf(abs(x).max())
        design = mpmath.matrix([[(v / unit) ** k for k in range(degree + 1)] for v in x.tolist()])
        targets = mpmath.matrix(y.tolist())
        theta = mpmath.lu_solve(design.T * design, design.T * targets)
        spread = mpmath.norm(design * theta - targets) / mpmath.sqrt(len(x) - degree - 1)
        return [c / unit**k for k, c in enumerate(theta)], float(spread)


def fitted(x, y, degree, penalty=PLAIN):
    return finish(report(finish(train(x, y, degree, penalty)), degree, x, y))


def hard_cases():
    steps, noise = np.arange(21.0), random(1).normal(size=60)
    quintic = sum(steps**k for k in range(6))
    # Sixth differences are at right angles to every quintic, so the answer stays 1, 1, 1, 1, 1, 1.
    wiggle = np.convolve(random(2).integers(-9, 9, 15), [1, -6, 15, -20, 15, -6, 1])
    loads = np.tile(np.arange(1, 21) * 150e3, 2)
    narrow, doubling = random(3).uniform(-9, -3, 60), 2.0 ** np.arange(16)
    return {
        "cancelling": (steps, quintic, 5),
        "huge residuals": (steps, quintic + 1e6 * wiggle, 5),
        "huge loads": (loads, 7e-4 + 7e-7 * loads - 3e-15 * loads**2 + 2e-4 * noise[:40], 2),
        "far from zero": (narrow, np.tanh(narrow + 6) + 0.01 * noise, 10),
        "clock times": (1.7e9 + np.arange(60.0), 1e9 + noise, 3),
        "doubling": (doubling, 1 + doubling + doubling**2 + doubling**3, 3),
        "an outlier": (np.append(steps, 1e5), noise[:22], 6),
        "tiny units": (narrow * 1e-200, noise * 1e-250, 4),
        "huge units": (narrow * 1e307, noise * 1e300, 4),
        "near interpolation": (np.sort(narrow)[:30], noise[:30], 27),
    }


@pytest.mark.parametrize("name", hard_cases())
def test_coefficients_have_eleven_digits(name):
    x, y, degree = hard_cases()[name]
    coefficients, spread = exact_fit(x, y, degree)
    found = fitted(x, y, degree)
    errors = [
        abs(mpmath.mpf(str(ours)) / exact - 1)
        for ours, exact in zip(found.coefficients, coefficients, strict=True)
    ]
    assert max(errors) < 1e-11
    assert found.residual_sd == pytest.approx(spread, rel=1e-11, abs=1e-20 * abs(y).max())


@pytest.mark.parametrize("spread", ["uniform", "normal", "lognormal", "standard_cauchy"])
@pytest.mark.parametrize("rows", [120, 3000])
def test_columns_stay_orthonormal_to_degree_100(spread, rows):
    x = getattr(random(4), spread)(size=rows)
    t = x / abs(x).max()
    fits = finish(least_squares(t, np.sin(x), 100))
    q = np.array(polynomials(fits.steps, t))
    assert fits.highest == 100
    assert abs(q @ q.T / rows - np.eye(101)).max() < 1e-10


def test_ordinary_rows_need_no_repairs():
    t = random(5).uniform(-1, 1, 10_000)
    assert not any(step.repairs for step in finish(least_squares(t, t, 100)).steps)


@pytest.mark.parametrize("distinct", [1, 2, 7, 40])
def test_repeated_inputs_bound_the_degree(distinct):
    x = np.repeat(random(6).uniform(size=distinct), 5)
    y = random(7).normal(size=len(x))
    models = finish(train(x, y, 60, PLAIN))
    assert models.fits.highest == distinct - 1
    means = np.repeat(y.reshape(-1, 5).mean(axis=1), 5)
    assert models.predict(distinct - 1, x) == pytest.approx(means, abs=1e-10)


@pytest.mark.parametrize("rows", [1, 6, 200])
@pytest.mark.parametrize("penalty", [Penalty(1e-8, 0), Penalty(1e-3, 0.75), Penalty(100, 2)])
def test_ridge_of_every_degree_is_the_stacked_problem(rows, penalty):
    x, y = random(8).uniform(3, 9, rows), random(9).normal(size=rows)
    models = finish(train(x, y, 25, penalty))
    grid = np.linspace(x.min(), x.max(), 30)
    for degree in (0, 1, 5, 25):
        sizes = (np.arange(degree + 1) + 0.5) ** (0.5 - penalty.decay)
        design = legendre.legvander(models.scaling(x), degree) * sizes
        prices = np.sqrt(rows * penalty.strength) * np.eye(degree + 1)[1:]
        solver = np.linalg.pinv(np.vstack([design, prices]))[:, :rows]
        expected = legendre.legval(models.scaling(grid), solver @ y * sizes)
        assert models.predict(degree, grid) == pytest.approx(expected, abs=1e-8)
        assert models.fits.parameters(degree) == pytest.approx(np.trace(design @ solver))
    powers = Polynomial([*map(float, fitted(x, y, 5, penalty).coefficients)])
    assert powers(grid) == pytest.approx(models.predict(5, grid), abs=1e-7)


def test_cross_validation_is_a_fit_for_each_degree_and_fold():
    x = random(10).uniform(0, 50, 10_000)
    y = np.sin(x / 8) + random(11).normal(0, 0.2, len(x))
    trials = folds(seeded_order(len(x), 1), 2)
    errors = np.array(
        [
            [np.mean((Polynomial.fit(x[a], y[a], d)(x[b]) - y[b]) ** 2) for d in range(13)]
            for a, b in trials
        ]
    )
    curve = finish(validation_curve(x, y, trials, 12, PLAIN))
    mse, spread = errors.mean(axis=0), errors.std(axis=0, ddof=1) / np.sqrt(2)
    assert curve.rmse == pytest.approx(np.sqrt(mse), rel=1e-10)
    assert curve.high == pytest.approx(np.sqrt(mse + spread), rel=1e-10)
    assert curve.best == mse.argmin()


@pytest.mark.parametrize("penalty", [PLAIN, Penalty(0.01, 1)])
def test_each_fold_learns_its_own_scaling(penalty):
    """A penalty makes the fit depend on the scaling, so one learned from all rows would show."""
    x, y = np.arange(30.0), random(12).normal(size=30)
    trials = folds(rising_order(x), 3)
    alone = [finish(train(x[a], y[a], 4, penalty)).predict(4, x[b]) for a, b in trials]
    curve = finish(validation_curve(x, y, trials, 4, penalty))
    assert curve.rmse[4] == pytest.approx(rmse(np.concatenate(alone), y), rel=1e-12)


def test_one_split_takes_its_spread_from_the_rows():
    x, y = np.arange(30.0), random(13).normal(size=30)
    rows, held, _ = cut(seeded_order(30, 3), 40, 0)
    squares = (y[held] - y[rows].mean()) ** 2
    curve = finish(validation_curve(x, y, [(rows, held)], 0, PLAIN))
    assert curve.low[0] ** 2 == pytest.approx(squares.mean() - squares.std(ddof=1) / np.sqrt(12))


def test_rounding_does_not_earn_a_degree():
    x = np.arange(50.0)
    trials = folds(seeded_order(50, 1), 5)
    assert finish(validation_curve(x, 1e6 + 0.1 * x * x, trials, 15, PLAIN)).best == 2


@pytest.mark.parametrize("count", [1, 2, 3, 10, 1000])
def test_a_split_holds_each_row_once(count):
    split = cut(seeded_order(count, 2**32 - 1), 40, 40)
    assert sorted(np.concatenate(split)) == list(range(count))
    assert len(split.train) >= 1
    for rows, held in folds(np.arange(count), 5):
        assert sorted([*rows, *held]) == list(range(count))


def test_the_shuffle_follows_the_chapters_generator():
    numbers = [int(u * 2**32) for u in islice(uniforms(42), 100)]
    keys = [(n ^ n >> 16) * 2654435761 % 2**32 for n in numbers]
    assert seeded_order(100, 42).tolist() == sorted(range(100), key=keys.__getitem__)


def test_neighbouring_seeds_shuffle_differently():
    places = [seeded_order(10, seed).tolist().index(0) for seed in range(400)]
    assert min(np.bincount(places, minlength=10)) > 20
