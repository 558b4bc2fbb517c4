"""Views of a lab with a tolerance."""

import numpy as np
import pytest

from lab_core.kit import Axis, Line, Plot, Rule, Scatter, rounded
from lab_core.kit.replies.canonical import canonical
from lab_core.kit.replies.compare import first_difference
from lab_core.kit.replies.plotted import plotted


def difference(expected, actual, tolerance=1e-8, part="panels"):
    return first_difference(canonical({part: expected}), canonical({part: actual}), tolerance)


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ("Error ≈ 0.2068.", "Error ≈ 0.2069."),
        ("0.2", "0.1999"),
        ("−1.11×10⁻¹⁶ left", "0 left"),
        ("10¹⁷", "9.999×10¹⁶"),
        ("12,340", "12,350"),
        ("7,100.0\n", "7,99.99999999999999\n"),
        ("-0.00", "0.00"),
        ("+0.000 +1.000", "-0.000 +1.000"),
        ("x + 0.000 y", "x - 0.000 y"),
        ("a   0.000", "a  -0.000"),
        ("Slope: −1.406×10⁻¹⁶. Cost: 12,340.", "Slope: 0. Cost: 12,350."),
    ],
)
def test_a_last_digit_may_flip(expected, actual):
    assert difference(expected, actual) is None
    assert difference(expected, actual, None)
    assert difference(expected, actual, part="result")


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ("<dd>2668667000</dd>", "<dd>-1626300296</dd>"),
        ("0.2068", "0.207"),
        ("1.5×10⁷", "1.5×10⁸"),
        ("stable at 1", "unstable at 1"),
        ("x", "x1"),
        ("rank 4", "rank 3"),
        ("12345 rows", "12346 rows"),
        ("0.5", "0.6"),
        ("1, 2", "1"),
        ("1", "1, 2"),
    ],
)
def test_other_numbers_and_words_differ(expected, actual):
    found = difference(expected, actual)
    assert (found.expected, found.actual) == (expected, actual)


@pytest.mark.parametrize(
    "pair", [("10,000", "20,000"), ("1×10⁶", "2×10⁶"), ("x + 0.25", "x - 0.25"), ("+2", "-2")]
)
def test_a_short_number_or_a_sign_is_no_last_digit(pair):
    assert difference(*pair)


@pytest.mark.parametrize("size", [30, 5000])
@pytest.mark.parametrize("scale", ["linear", "log"])
def test_a_plot_of_rounding_errors_agrees_and_one_of_other_values_does_not(size, scale):
    def reply(y, rule=0.0):
        marks = [Line(np.arange(size), y, "error"), Rule(y=rule), None]
        plot = Plot(marks, y=Axis("y", scale=scale))
        frame = {"panels": [["plot", plot.html()]]}
        return canonical(frame | {"plotted": plotted([plot])})

    noise, other = np.random.default_rng(size).uniform(0, 1e-16, (2, size))
    assert first_difference(reply(noise), reply(other), 1e-8) is None
    assert first_difference(reply(noise), reply(other, rule=0.5), 1e-8)
    for wrong in (1e-6, np.nan):
        other[7] = wrong
        assert first_difference(reply(noise), reply(other), 1e-8)


def test_the_width_of_integers_is_an_agreement_without_a_tolerance():
    wide, narrow = (repr(np.arange(17, dtype=kind)) for kind in (np.int64, np.int32))
    assert "\n" in narrow
    assert difference(wide, narrow, None) is None
    assert difference(wide, narrow.replace("16", "61"), None)


def test_rounded_numbers_agree_across_any_edge_of_rounding():
    random = np.random.default_rng(0)
    for digits, power in zip(
        random.integers(1000, 10000, 500), random.integers(-9, 9, 500), strict=True
    ):
        edge = (digits + 0.5) * 10.0**power
        below, above, far = (rounded(edge * factor) for factor in (1 - 1e-12, 1 + 1e-12, 1.01))
        assert below != above and difference(below, above) is None
        assert abs(edge) < 1e-5 or difference(below, far)


@pytest.mark.parametrize("mark", [Line, Scatter])
@pytest.mark.parametrize("size", [50, 1300, 1900])
def test_a_drawing_may_move_by_a_pixel_and_no_more(mark, size):
    def drawn(x, y):
        return Plot([mark(x, y)], x=Axis("x", range=(0, 1)), y=Axis("y", range=(0, 1))).html()

    random = np.random.default_rng(size)
    x = (
        np.sort(random.choice(1999, size, replace=False)) + 0.5
    ) / 2000  # each on an edge of the grid
    y = (random.integers(900, 910, size) + 0.5) / 2000
    shaken = drawn(x + random.normal(0, 1e-13, size), y + random.normal(0, 1e-13, size))
    assert shaken != drawn(x, y) and difference(drawn(x, y), shaken) is None
    assert difference(drawn(x, y), drawn(x, y + 0.02 * (np.arange(size) == 7)))
