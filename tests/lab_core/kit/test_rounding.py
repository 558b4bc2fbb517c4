"""What passes for rounding in a lab that declares no tolerance, and what must never."""

import numpy as np
import pytest

from lab_core.kit import Download, Lab, Line, Note, Plot, Readout, catalog, rounded
from lab_core.kit.lab import ROUNDING
from lab_core.kit.replies.abridged import difference_from, kept_of
from lab_core.kit.replies.canonical import canonical, restored
from lab_core.kit.replies.checks import show
from lab_core.kit.replies.compare import first_difference
from tests.asking import ask, reply_text
from tests.lab_core.kit.test_first_labs import State

X = np.linspace(0, 1, 40)
LONG = np.sin(np.arange(50_000) / 99)


@pytest.fixture(params=["in outline", "whole"])
def compare(monkeypatch, request):
    """Where the browser's side differs from CPython's. Each is a result and its panels."""

    def reply(result, panels=()):
        lab = Lab(title="", state=State, compute=lambda _: result, view=lambda *_: panels)
        monkeypatch.setitem(catalog._found, "first", lab)
        return reply_text(show("first", files_but=[]))

    def compare(side, one, other, zeros=None, rounds=True):
        expected, actual = reply(*side(one)), reply(*side(other))
        if request.param == "whole":
            return first_difference(expected, actual, ROUNDING, zeros, rounds)
        kept = kept_of(expected, ROUNDING)
        assert "error" not in kept and len(kept) < 400_000
        return difference_from(kept, actual, ROUNDING, zeros, rounds)

    return compare


def changed(values, place, by):
    return values + by * (np.arange(len(values)) == place)


SIDES = {
    "number": lambda e: ({"x": 3.0 * (1 + e)},),
    "tiny units": lambda e: ({"energy": 1.6e-19 * (1 + e)},),
    "small beside large": lambda e: ({"n": 6e23, "p": [1e20, 0.3 + e]},),
    "small array": lambda e: ({"x": X, "y": changed(X, 7, e) * 1e-6},),
    "complex": lambda e: ({"z": np.fft.fft(changed(X, 3, e))},),
    "long array": lambda e: ({"y": changed(LONG, 12_345, e)},),
    "long complex array": lambda e: ({"z": changed(LONG, 12_345, 1j * e)},),
    "plot alone": lambda e: ({"x": 1.0}, [Plot([Line(X, changed(X, 7, e))])]),
    "long plot": lambda e: ({"x": 1.0}, [Plot([Line(np.arange(50_000), changed(LONG, 99, e))])]),
    "note alone": lambda e: ({"x": 1.0}, [Note(f"It is {0.3 + e}.")]),
    "download": lambda e: ({"x": 1.0}, [Download("Save", "a.txt", lambda: f"{0.3 + e}")]),
}


@pytest.mark.parametrize("name", SIDES)
def test_the_last_bits_may_differ_and_the_seventh_digit_may_not(compare, name):
    assert compare(SIDES[name], 0, 1e-13) is None
    assert compare(SIDES[name], 0, 2e-7)


@pytest.mark.parametrize(
    ("one", "other"),
    [("0.01", "0.02"), ("1234", "1235"), ("2668667000", "2668667010"), ("1×10⁻⁹", "2×10⁻⁹")],
)
def test_a_last_digit_may_not_flip_without_cause(compare, one, other):
    assert compare(lambda text: ({"x": 1.0}, [Note(text)]), one, other)


@pytest.mark.parametrize(("one", "other"), [(3, 4), (0, 1), (0.1, 0.2)])
def test_a_grid_that_happens_to_hold_the_edge_is_no_cause(compare, one, other):
    grid = np.arange(100) / 20
    assert compare(lambda n: ({"x": grid}, [Readout({"n": n})]), one, other).path == "panels[0][1]"


@pytest.mark.parametrize(
    ("result", "one", "other"),
    [
        (lambda p: {"chances": [0.5, p]}, 1e-9, 5e-9),
        (lambda p: {"chances": np.r_[np.ones(6000), p]}, 1e-9, 5e-9),
        (lambda v: {"rows": np.c_[1e12 + LONG, changed(LONG, 12_345, v)]}, 0, 1e-4),
        (lambda metres: {"c": 3e8, "wavelength": metres}, 5e-7, 5.09e-7),
    ],
)
def test_a_large_number_does_not_excuse_a_small_ones_first_digits(compare, result, one, other):
    assert compare(lambda value: (result(value),), one, other)


def test_only_what_has_lost_its_first_digits_is_listed_as_zero(compare):
    zeros = []
    one, other = [2, 1e-10, 1e-12], [2, 1.00001e-10, -3e-12]
    assert compare(lambda c: ({"c": np.array(c)},), one, other, zeros) is None
    assert [zero.path for zero in zeros] == ["result.c[2]"]


def test_an_imaginary_part_may_be_left_of_zero(compare):
    def side(z):
        return {"z": z}, [Readout({"z": z})]

    assert compare(side, 1 + 0j, 1 - 2.2e-16j) is None
    assert compare(lambda z: ({"x": 1.0}, side(z)[1]), 1 + 0j, 1 - 2.2e-7j)


@pytest.mark.parametrize("written", [rounded, "{:.4f}".format, "{:.2%}".format])
def test_it_may_where_a_value_lies_on_the_edge(compare, written):
    below, above = 0.12345 - 1e-15, 0.12345 + 1e-15
    assert written(below) != written(above)
    assert compare(lambda x: ({"x": x}, [Note(written(x))]), below, above) is None


def test_what_is_left_of_zero_agrees_and_is_listed(compare):
    def side(left):
        return {"x": X, "left": left}, [Readout({"Left": left}), Plot([Line(X, X * left)])]

    zeros = []
    assert compare(side, 1e-16, -3e-16, zeros) is None
    assert (zeros[0].path, zeros[0].actual) == ("result.left", -3e-16)
    assert compare(side, 1e-11, 3e-11).path == "result.left"


def test_a_tiny_value_is_no_zero_without_a_sign_of_rounding(compare):
    def side(pair):
        return ({"volts": pair[0], "joules": pair[1]},)

    assert compare(side, (5.0, 1.6e-19), (5.0, 3.2e-19), rounds=False).path == "result.joules"
    assert compare(side, (5.0, 2e-16), (5.0 + 1e-15, 4e-16), rounds=False) is None


@pytest.mark.parametrize("compare", ["whole"], indirect=True)
@pytest.mark.parametrize(
    ("side", "path"),
    [
        (lambda y: ({"y": y},), "result.y[77]"),
        (
            lambda y: ({}, [Plot([Line(range(len(y)), y)])]),
            "plotted.plot.marks[0].y.all values[77]",
        ),
    ],
)
def test_a_long_array_is_held_to_the_rule_of_a_short_one(compare, side, path):
    values = 1e6 * (2 + LONG[:6000])
    assert compare(side, values, values * (1 + 1e-12)) is None
    assert compare(side, values, changed(values, 77, 0.05)).path == path


@pytest.mark.parametrize("values", [LONG, np.arange(9000)], ids=["floats", "integers"])
def test_the_order_of_a_long_array_counts(compare, values):
    swapped = values.copy()
    swapped[[500, 501]] = values[[501, 500]]
    assert compare(lambda y: ({"y": y},), values, swapped)


def test_a_drawing_does_not_excuse_a_panel_of_its_name(compare):
    def side(count):
        return {}, [Plot([Line(X, X)], name="readout"), Readout({"Count": count})]

    assert compare(side, 3, 4)


def test_bytes_are_downloaded_and_compared(compare):
    def side(data):
        return {}, [Download("Save", "a.bin", lambda: data)]

    assert compare(side, b"\xff1", b"\xff2").path == "files.a.bin.checksum"
    assert ask("download", "first", name="a.bin") == {"base64": "/zI="}


def test_a_complex_number_comes_back_and_is_printed():
    text = canonical({"z": np.array([1 - 2j], dtype=np.complex64)})
    assert text == '{"z":[{"complex":[1.0,-2.0]}]}'
    assert restored(text, dict) == {"z": [1 - 2j]}
    assert Readout({"z": np.complex128(0.5 - 2j)}).announcement() == "z: 0.5 − 2i."


FAULTY = """\
from dataclasses import dataclass
import numpy as np
from lab_core.kit import Lab

def compute(state):
    result = {"fit": RESULT}
    return result

def view(state, result):
    yield 3

lab = Lab(title="", state=dataclass(frozen=True)(type("S", (), {})), compute=compute, view=view)
"""


@pytest.mark.parametrize(
    ("result", "told"),
    [
        ("np.array([1j, np.nan])", "result.fit[1] is not finite"),
        ("[{1}]", "result.fit[0] is a set, which a result cannot hold"),
        ("{(1, 2): 3}", "the keys of result.fit must all be texts"),
    ],
)
def test_a_fault_in_a_result_is_located(labpress, write_project, result, told):
    project = write_project({"labs/faulty.py": FAULTY.replace("RESULT", result)})
    message = labpress("run", "faulty", cwd=project).stderr
    assert f"labs/faulty.py:7: The Python code failed. {told}" in message
