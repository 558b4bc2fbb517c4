"""Fits against the textbook formulas in hundreds of digits: right to 1e-6, or undefined."""

from decimal import Decimal, localcontext
from random import Random

import numpy as np
import pytest

from lab_core.kit import finish
from lab_core.labs.descent.data import sample, signal
from lab_core.numerics import any_degree
from lab_core.numerics.any_degree import Fitter
from lab_core.numerics.basis import Basis
from lab_core.numerics.interpolation import smallest_norm
from lab_core.numerics.series.cosine_sums import Grid
from lab_core.numerics.series.lagrange import chebyshev_nodes
from lab_core.numerics.sizes import length, root_mean_square
from lab_core.numerics.work import Undefined, quietly
from tests.lab_core.numerics.plain_decimal import PlainFit

PROBES = np.linspace(-1, 1, 42)
OUTSIDE = np.array([-1.0001, 1.0001])
LEGENDRE, CHEBYSHEV, MONOMIAL = Basis("legendre"), Basis("chebyshev"), Basis("monomial")


def run(work):
    return finish(quietly(work))


def assert_close(found, exact, scale=None):
    size = root_mean_square(np.atleast_1d(exact if scale is None else scale))
    assert root_mean_square(np.atleast_1d(found - exact)) <= 1e-6 * size + 1e-25


def check_curve(curve, train, plain, x, y, degree=None):
    exact = plain.at(PROBES, degree)
    errors, among = exact - signal(PROBES), abs(PROBES) <= max(abs(x).max(), 0.03)
    assert_close(run(curve.on(Grid(PROBES))), exact, errors)
    assert_close(run(curve.at(PROBES))[among], exact[among], errors[among])
    assert_close(run(curve.at(OUTSIDE)), plain.at(OUTSIDE, degree))
    assert_close(train, root_mean_square(plain.at(x, degree, less=y)))


def check(x, y, basis, degree, truncate=None):
    fit, train = run(Fitter(x, y).fit(basis, degree))
    plain = PlainFit(x, y, basis, degree)
    check_curve(fit, train, plain, x, y)
    spectrum, exact = run(fit.spectrum()), plain.coefficients.astype(float)
    assert_close(spectrum.values, exact[spectrum.degrees], length(exact))
    assert_close(spectrum.norm, length(exact))
    if truncate is not None:
        check_curve(*run(fit.truncated(truncate, x, y, train)), plain, x, y, truncate)
    return fit


def any_basis(random):
    decays = [Basis("legendre", random.uniform(*ends)) for ends in ((0, 1), (1, 2), (2, 2))]
    return random.choice([MONOMIAL, CHEBYSHEV, LEGENDRE, *decays])


def any_degree_for(random, points):
    ranges = [(1, points - 2), (points - 2, points + 1), (points, 3 * points), (3 * points, 300)]
    return random.randint(*random.choice(ranges))


@pytest.mark.parametrize("seed", range(40))
def test_at_span_one_every_fit_is_defined_and_right(seed):
    random = Random(seed)
    points = random.choice([5, 8, 14, 23, 37, 60])
    x, y = sample(points, random.getrandbits(32), random.choice([0, 0.1, 2]), 1)
    degree = any_degree_for(random, points)
    check(x, y, any_basis(random), degree, random.randint(0, degree - 1))


@pytest.mark.parametrize("seed", range(60))
def test_narrow_clustered_and_repeated_points_are_right_too(seed):
    random = Random(seed)
    points, span = random.choice([6, 9, 14, 23, 30]), random.choice([1, 1, 0.9, 0.5, 0.2, 0.02])
    x, _ = sample(points, seed, 0, span)
    gap = span * 10 ** -random.uniform(3, 15)
    x[1:4] = [
        [x[0] + gap, x[2], x[3]],
        [x[0] + gap * random.uniform(-1, 1) for _ in range(3)],
        [x[0], x[4], x[4]],
        [span - gap, gap - span, x[3]],
        x[1:4],
    ][seed % 5]
    y = signal(x) + random.choice([0, 0.1]) * np.array([random.gauss(0, 1) for _ in x])
    degree = any_degree_for(random, points)
    check(x, y, any_basis(random), degree, random.randint(0, degree - 1))


@pytest.mark.parametrize("seed", range(6))
def test_both_sides_of_the_switch_from_anchors_to_the_data(seed):
    random = Random(seed)
    x, y = sample(random.choice([12, 25, 40]), seed, 0.1, random.choice([1, 0.6]))
    fitter = Fitter(x, y)
    switch = next(d for d in range(len(x), 1000) if not fitter.prefers_anchors(d))
    basis = Basis("legendre", random.uniform(0, 2))
    assert check(x, y, basis, switch - 1).through
    check(x, y, basis, switch)


@pytest.mark.parametrize(
    ("degree", "decay", "heavy"),
    [(200, 0.75, 0), (200, 0.76, 8), (26, 1.25, 0), (26, 1.26, 27)],
    ids=["light at the data", "heavy at the data", "light at anchors", "heavy at anchors"],
)
def test_both_sides_of_the_switches_to_heavy_features(monkeypatch, degree, decay, heavy):
    kept_out, solve = [], any_degree.smallest_series
    monkeypatch.setattr(
        any_degree, "smallest_series", lambda *a: kept_out.append(a[3]) or solve(*a)
    )
    check(*sample(24, 5, 0.1, 1), Basis("legendre", decay), degree)
    assert set(kept_out) == {heavy}


@pytest.mark.parametrize("basis", [LEGENDRE, CHEBYSHEV, Basis("legendre", 2), MONOMIAL])
def test_a_high_degree_with_faded_sums_and_a_close_pair(basis):
    x, y = sample(9, 1, 0.1, 1)
    x[1] = x[0] + 1e-11
    check(x, y, basis, 6500, 3000)


def test_rows_made_afresh_give_the_same_bits_as_rows_that_were_kept(monkeypatch):
    fitter = Fitter(*sample(80, 2, 0.1, 1))
    kept = run(fitter.fit(Basis("legendre", 1), 9000))[0]
    monkeypatch.setattr(smallest_norm, "KEPT_VALUES", 0)
    assert run(fitter.fit(Basis("legendre", 1), 9000))[0].terms.tolist() == kept.terms.tolist()


def test_doubles_give_way_to_double_doubles_where_rounding_would_show():
    x, y = sample(60, 4, 0, 0.15)
    fitter = Fitter(x, y)
    in_doubles = run(fitter.expansion([0])).doubtful
    switch = in_doubles.index(True)
    assert not any(run(fitter.expansion(range(60))).doubtful)
    for degree in (switch - 1, switch, 59):
        check(x, y, LEGENDRE, degree)


@pytest.mark.parametrize("degree", [8, 9, 10, 17, 200])
@pytest.mark.parametrize("basis", [LEGENDRE, CHEBYSHEV])
def test_points_on_chebyshev_nodes_and_at_the_ends(basis, degree):
    x = np.concatenate([chebyshev_nodes(11)[[0, 2, 3, 5, 8]], [-1, 1, 0.3, -0.6]])
    check(x, signal(x), basis, degree)


def test_neighbouring_doubles():
    x, y = sample(12, 3, 0.1, 1)
    x[1] = np.nextafter(x[0], 1)
    for degree in (10, 11, 12, 40, 500):
        check(x, y, LEGENDRE, degree)


@pytest.mark.parametrize("seed", range(3))
def test_many_points_are_defined_and_the_two_statements_agree(seed, monkeypatch):
    """The two share no step before the solve."""
    random = Random(seed)
    points = random.choice([150, 300, 600])
    x, y = sample(points, seed, random.choice([0, 0.1]), 1)
    x[1] = x[0] + 10 ** -random.uniform(5, 13)
    basis = random.choice([CHEBYSHEV, LEGENDRE, Basis("legendre", 1)])
    fitter, degree = Fitter(x, y), int(points * random.uniform(2.6, 4))
    at_the_data = run(fitter.fit(basis, degree))[0]
    monkeypatch.setattr(any_degree, "COMFORTABLE_CROWDING", -1)
    at_anchors = run(fitter.fit(basis, degree))[0]
    assert at_anchors.through
    assert not at_the_data.through
    assert_close(at_the_data.terms, at_anchors.terms)


@pytest.mark.parametrize(
    ("points", "seed", "span", "basis", "degree", "truncate"),
    [
        (60, 1, 1, LEGENDRE, 60, 59),
        (50, 875, 0.1, CHEBYSHEV, 52, 45),
        (40, 915, 0.5, Basis("legendre", 2), 40, 39),
    ],
)
def test_a_truncation_that_drops_little_of_a_wild_fit(points, seed, span, basis, degree, truncate):
    fit = check(*sample(points, seed, 0.1, span), basis, degree, truncate)
    assert length(fit.terms[truncate + 1 :]) < 1e-7 * length(fit.terms)


def test_no_coefficient_of_a_wild_fit_is_mere_rounding():
    x, y = sample(60, 17, 0.1, 0.1)
    spectrum = run(run(Fitter(x, y).fit(CHEBYSHEV, 61))[0].spectrum())
    exact = PlainFit(x, y, CHEBYSHEV, 61).coefficients.astype(float)
    np.testing.assert_allclose(spectrum.values, exact[spectrum.degrees], rtol=1e-4)


def test_what_cannot_be_trusted_is_refused():
    x, y = sample(60, 1, 0.1, 1)
    with pytest.raises(Undefined, match="strictly inside"):
        run(Fitter(np.append(x, 1), np.append(y, 0)).fit(MONOMIAL, 100))
    with pytest.raises(Undefined, match="too crowded"):
        run(Fitter(x * 0.01, y).fit(LEGENDRE, 6000))


@pytest.mark.parametrize(("noise", "gap"), [(0, 1e-3), (0, 1e-13), (0.1, 1e-13)])
def test_the_interpolant_of_600_points_against_lagrange_in_decimals(noise, gap):
    x, y = sample(600, 7, noise, 1)
    x[1] = x[0] + gap
    y[1] = signal(x[1:2])[0] + noise
    with localcontext(prec=80):
        nodes, values, points = (np.array([*map(Decimal, v.tolist())]) for v in (x, y, PROBES))
        slopes = (nodes[:, None] - nodes + np.eye(600, dtype=object)).prod(1)
        gaps = points[:, None] - nodes
        exact = (gaps.prod(1) * (values / slopes / gaps).sum(1)).astype(float)
    fit, _ = run(Fitter(x, y).fit(LEGENDRE, 599))
    assert_close(run(fit.at(PROBES)), exact)


def test_a_monomial_fit_is_drawn_right_where_it_is_small():
    x, y = sample(14, 463, 0, 0.02)
    fit, _ = run(Fitter(x, y).fit(MONOMIAL, 1700))
    exact = PlainFit(x, y, MONOMIAL, 1700).at(PROBES)
    np.testing.assert_allclose(run(fit.at(PROBES)), exact, rtol=1e-3, atol=1e-3)
