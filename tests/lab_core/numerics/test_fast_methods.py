"""Each fast method against the few obvious lines that it replaces."""

import numpy as np
import pytest
from numpy.polynomial import chebyshev, legendre

from lab_core.kit import finish
from lab_core.numerics.any_degree import Fitter
from lab_core.numerics.basis import Basis
from lab_core.numerics.cholesky import absorb, cholesky, solve
from lab_core.numerics.curves.spectrum import band_starts
from lab_core.numerics.fourier import fourier_sums
from lab_core.numerics.interpolation.divided_differences import clustered_conditions
from lab_core.numerics.interpolation.gram import GramSums
from lab_core.numerics.least_squares.orthonormal import factorise
from lab_core.numerics.series.cosine_sums import Grid
from lab_core.numerics.series.multipole import legendre_to_chebyshev
from lab_core.numerics.series.recurrence import moments
from lab_core.numerics.sizes import root_mean_square

X = np.linspace(-1, 1, 101)


def normal(*shape):
    return np.random.default_rng(0).standard_normal(shape)


@pytest.mark.parametrize("count", [2, 8, 1024, 2048])
def test_fourier_sums(count):
    real, imaginary = normal(2, count)
    expected = np.fft.ifft(real + 1j * imaginary) * count
    np.testing.assert_allclose(
        fourier_sums((real, imaginary)), [expected.real, expected.imag], atol=1e-11
    )


@pytest.mark.parametrize("count", [1, 2, 1024, 1025, 5000])
def test_chebyshev_sums(count):
    terms = normal(count)
    found = Grid(X).chebyshev_sum(terms)
    np.testing.assert_allclose(found, chebyshev.chebval(X, terms), rtol=0, atol=1e-9 * count**0.5)


@pytest.mark.parametrize("count", [1, 2, 65, 1023, 1024, 1025, 1088, 1089, 1345, 5000])
def test_legendre_to_chebyshev(count):
    terms = normal(count)
    found = chebyshev.chebval(X, legendre_to_chebyshev(terms))
    np.testing.assert_allclose(found, legendre.legval(X, terms), rtol=0, atol=1e-8)


@pytest.mark.parametrize("count", [1, 2, 7, 100, 6000])
def test_the_blocked_recurrence(count):
    basis, weights = Basis("legendre"), normal(len(X))
    found = finish(moments(basis, X, weights, count)) * basis.scales(count)
    np.testing.assert_allclose(found, weights @ legendre.legvander(X, count - 1), atol=1e-8)


@pytest.mark.parametrize("first", [0, 10])
def test_faded_gram_sums(first):
    basis, counts, x = Basis("legendre"), [300, 2000, 30_000], X[1:-1:3]
    conditions = clustered_conditions(x, np.arccos(x), x, basis, counts[0], counts[-1])
    sums = GramSums(conditions.separation, first, counts)
    finish(sums.gather(conditions.rows(), basis.scales(counts[-1]) ** 2))
    assert any(piece.fade == "in" for piece in sums.pieces)
    for count in counts:
        design = legendre.legvander(x, count - 1)[:, first:]
        np.testing.assert_allclose(sums.matrix(count), np.tril(design @ design.T), atol=1e-9)


def test_the_separation_of_rows_is_that_from_each_point_to_a_later_clusters_leader():
    angles = np.array([3, 2.5, 2.499, 2, 1.2, 1.199, 1.198, 0.1])
    leaders = angles[[0, 1, 1, 3, 4, 4, 4, 7]]
    conditions = clustered_conditions(np.cos(angles), angles, angles, Basis("legendre"), 50, 50)
    expected = [min(angles[i] - leaders[i + m] for i in range(8 - m)) for m in range(8)]
    assert conditions.separation.tolist() == expected


def test_a_fit_that_was_kept_with_its_neighbours_is_the_fit_by_itself():
    grid, fitters = Grid(X), [Fitter(X[::2], normal(51)), Fitter(X, normal(101))]
    for degree in (0, 15, 16, 50, 49, 3):
        for fitter in fitters:
            fit, _ = finish(fitter.fit(Basis("legendre"), degree))
            finish(fit.on(grid)).fill(0)  # a caller may change its values
            assert finish(fit.on(grid)).tolist() == finish(fit.at(X)).tolist()


@pytest.mark.parametrize("count", [1, 16, 17, 32, 33, 64, 65, 1000])
def test_band_starts(count):
    widths = [2 ** (degree // 32).bit_length() for degree in range(count)]
    assert band_starts(count) == [degree for degree in range(count) if degree % widths[degree] == 0]


def test_cholesky_with_absorbed_columns():
    design, targets = normal(70, 200), normal(70)
    lower = finish(cholesky(design[:, 9:] @ design[:, 9:].T))
    finish(absorb(lower, design[:, :9]))
    np.testing.assert_allclose(solve(lower, targets), np.linalg.solve(design @ design.T, targets))
    assert finish(cholesky(np.ones((2, 2)))) is None


@pytest.mark.parametrize("size", [0, 1e-300, 1, 1.7e308])
def test_root_mean_square_neither_overflows_nor_underflows(size):
    assert root_mean_square(np.array([size, -size])) == pytest.approx(size, rel=1e-15, abs=0)


@pytest.mark.parametrize("seed", range(5))
def test_orthonormal_factors_give_the_fit_of_every_degree(seed):
    random = np.random.default_rng(seed)
    columns, y = random.normal(size=(6, 20)), random.normal(size=20)
    factors = factorise(columns)
    np.testing.assert_allclose(factors.r @ factors.q, columns, atol=1e-13)
    for count, weights in enumerate(factors.fits(y), 1):
        expected = np.linalg.lstsq(columns[:count].T, y)[0]
        np.testing.assert_allclose(weights, np.pad(expected, (0, 6 - count)), atol=1e-13)
