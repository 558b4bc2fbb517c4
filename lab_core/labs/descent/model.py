"""One fit: its errors, its curve and its coefficients."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import isfinite

import numpy as np

from lab_core.labs.descent.data import scoring_grid
from lab_core.labs.descent.state import Experiment
from lab_core.labs.descent.trace import Trace, edge_trace, extremes
from lab_core.numerics.arrays import Array, Mask
from lab_core.numerics.basis import Basis
from lab_core.numerics.curves.fits import Curve, Fit
from lab_core.numerics.curves.spectrum import Spectrum
from lab_core.numerics.sizes import finite, root_mean_square
from lab_core.numerics.work import Undefined, Work, stage

JUST_OUTSIDE = 1.0001
WILD = 1e3  # past this size, the quick values of a curve are too rough to draw where it is small
FAINT = 1e-4  # and they are too rough to score, where the error is this share of that size
OFF_SCALE = "Its values pass 1.8×10³⁰⁸, the largest number that a double can hold."


@dataclass(frozen=True)
class Result:
    """Errors are against the signal, and are those of the truncated fit if there is one."""

    x: Array
    y: Array
    threshold: int
    zero_rmse: float  # of predicting zero
    zero_outside_rmse: float | None
    reason: str | None = None
    train_rmse: float | None = None
    test_rmse: float | None = None
    inside_rmse: float | None = None  # within the training span
    outside_rmse: float | None = None
    value_just_outside: float | None = None  # at x = 1.0001
    curve: Trace | None = None
    edge: Trace | None = None  # around x = 1, if asked for
    whole_curve: Trace | None = None  # before truncation, as are all that follow
    whole_test_rmse: float | None = None
    coefficient_degrees: list[int] | None = None  # all below 32, then one for each band
    coefficients: list[float] | None = None
    coefficient_norm: float | None = None
    coefficient_sum: float | None = None


def signal_error(values: Array) -> float:
    if not isfinite(error := root_mean_square(values - scoring_grid()[1])):
        raise Undefined(OFF_SCALE)
    return error


def study(
    experiment: Experiment, degree: int, truncate: int | None = None, edge: bool = False
) -> Work[Result]:
    fitter, basis = experiment.fitter(), experiment.features()
    outside, zero, zero_outside = _beyond_the_span(experiment.span)
    blank = Result(fitter.x, fitter.y, fitter.threshold, zero, zero_outside)
    try:
        fit, train = yield from stage(fitter.fit(basis, degree), 0, 0.8)
        exact = degree >= fitter.threshold and not fitter.scatter
        result = whole = yield from stage(_scored(blank, fit, train, outside, exact), 0.8, 0.88)
        shown: Curve = fit
        if truncate is not None and truncate < degree:
            cut = fit.truncated(truncate, fitter.x, fitter.y, train)
            shown, train = yield from stage(cut, 0.88, 0.9)
            result = yield from stage(_scored(blank, shown, train, outside, False), 0.9, 0.96)
            result = replace(result, whole_curve=whole.curve)
    except Undefined as reason:
        return replace(blank, reason=str(reason))
    if edge:
        result = replace(result, edge=(yield from stage(edge_trace(shown, degree), 0.96, 0.97)))
    (beyond,) = yield from stage(shown.at(np.array([JUST_OUTSIDE])), 0.97, 0.98)
    result = replace(result, value_just_outside=finite(beyond), whole_test_rmse=whole.test_rmse)
    return _with_coefficients(result, (yield from stage(_spectrum(fit, basis), 0.98, 1)))


@lru_cache(maxsize=1)
def _beyond_the_span(span: float) -> tuple[Mask, float, float | None]:
    """The test points there, and the error of predicting zero: everywhere, and on those alone."""
    grid, signal = scoring_grid()
    outside = abs(grid.points) > span
    zero_outside = root_mean_square(signal[outside]) if outside.any() else None
    return outside, root_mean_square(signal), zero_outside


def _spectrum(fit: Fit, basis: Basis) -> Work[Spectrum]:
    """The coefficients of a fit that is far wilder at −1 than at 1 all but cancel in their sum."""
    spectrum = yield from stage(fit.spectrum(), 0, 0.5)
    if spectrum.sum is None and basis.is_one_at_one:
        (at_one,) = yield from stage(fit.at(np.ones(1)), 0.5, 1)
        return spectrum._replace(sum=float(at_one))
    return spectrum


def _scored(blank: Result, curve: Curve, train: float, outside: Mask, exact: bool) -> Work[Result]:
    """`exact` says that the curve passes through the data, in spikes that a grid may miss."""
    grid, signal = scoring_grid()
    values = yield from stage(curve.on(grid), 0, 0.5)
    test, drawn, peak = signal_error(values), extremes(values), float(abs(values).max())

    def error_in(part: Mask) -> float:
        return root_mean_square(values[part] - signal[part])

    narrow = blank.zero_outside_rmse is not None
    if peak > WILD or (narrow and error_in(~outside) < FAINT * peak):
        wanted = ~outside & narrow
        wanted[drawn] = True
        values[wanted] = yield from stage(curve.at(grid.points[wanted]), 0.5, 1)
    inside_error, outside_error = (
        (error_in(~outside), error_in(outside)) if narrow else (test, None)
    )
    x, y = grid.points[drawn], values[drawn]
    if exact:
        places = np.searchsorted(x, blank.x)
        x, y = np.insert(x, places, blank.x), np.insert(y, places, blank.y)
    if not np.isfinite([train, inside_error, outside_error or 0]).all():
        raise Undefined(OFF_SCALE)
    return replace(
        blank,
        train_rmse=train,
        test_rmse=test,
        inside_rmse=inside_error,
        outside_rmse=outside_error,
        curve=Trace.of(x, y),
    )


def _with_coefficients(result: Result, spectrum: Spectrum) -> Result:
    """Monomial coefficients can overflow even though their sum does not."""
    if not np.isfinite([*spectrum.values, spectrum.norm, spectrum.sum or 0]).all():
        return result
    return replace(
        result,
        coefficient_degrees=spectrum.degrees,
        coefficients=spectrum.values.tolist(),
        coefficient_norm=spectrum.norm,
        coefficient_sum=spectrum.sum,
    )
