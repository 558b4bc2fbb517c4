from decimal import Decimal

import numpy as np
import pytest

from lab_core.cells.comparing import comparable, compare
from lab_core.cells.outputs import text_output
from lab_core.kit.figures.sketches import SKETCH, agree, sketch

PROFILE = """\
         9 function calls (8 primitive calls) in {0} seconds

   Ordered by: internal time

   ncalls  tottime  percall  cumtime  percall filename:lineno(function)
      2/1    {0}    0.004    0.022    0.004 <built-in method {1}>

{2}"""


def printed(text, **more):
    return comparable({"ending": "done", "outputs": [text_output("stdout", text)]} | more, "output")


@pytest.mark.parametrize(
    ("expected", "actual", "verdict"),
    [
        ("dtype([('age', '<i8')])", "dtype([('age', '<i4')])", "agrees"),
        ("dtype([('age', '<f8')])", "dtype([('age', '<f4')])", "differs"),
        ("a 1.5", "a 1.5", "identical"),
        ("Ran 2 tests in 0.001s", "Ran 2 tests in 0.034s", "identical"),
        ("Ran 2 tests in 0.001s", "Ran 3 tests in 0.001s", "differs"),
        ("memory usage: 212.0+ bytes", "memory usage: 1.5 KB", "identical"),
        (PROFILE.format("0.316", "sum", 7), PROFILE.format("12.645", "max", 7), "identical"),
        (PROFILE.format("0.316", "sum", 7), PROFILE.format("0.316", "sum", 8), "differs"),
        ("<module 'a' from '/a.py'> 1", "<module 'a' from '/li<...>b/a.pyc'> 1", "identical"),
        ("<module 'a'> 1 <module 'b'>", "<module 'a'> 2 <module 'b'>", "differs"),
        ("np.int64(3)", "np.int32(3)", "agrees"),
        ("array([1, 2])", "array([1, 2], dtype=int64)", "agrees"),
        ("array([1, 2], dtype=int32)", "array([1,\n       2])", "agrees"),
        ("np.int64(3)", "np.int32(4)", "differs"),
        ("float64", "float32", "differs"),
        ("5000050000", "705082704", "differs"),
        ("100000000000001", "100000000000002", "differs"),
        ("0.30000000000000004", "0.3", "agrees"),
        ("[0.12345678 1.        ]", "[0.12345679 1.        ]", "agrees"),
        ("0.12", "0.13", "differs"),
        ("2.2e-16", "0.0", "differs"),  # plain arithmetic is the same everywhere
        ("1e-15", "9e-15", "differs"),
        ("[ 1. -0.]", "[1. 0.]", "agrees"),
        ("1.6e-19", "3.2e-19", "differs"),
        ("6.6e-34", "0.0", "differs"),
        ("a b 1", "ab 1", "differs"),
        ("{'fig', 'kiwi'}", "{'kiwi', 'fig'}", "agrees"),
        ("{'fig', 'kiwi'}", "{'kiwi', 'plum'}", "differs"),
        ("['fig', 'kiwi']", "['kiwi', 'fig']", "differs"),
        ("{'a': 'b', 'c': 'd'}", "{'c': 'd', 'a': 'b'}", "differs"),
        ("1.0", "nan", "differs"),
        ("1.0 2.0", "1.0", "differs"),
    ],
)
def test_text_is_compared_number_by_number(expected, actual, verdict):
    assert compare(printed(expected), printed(actual)).verdict == verdict
    assert compare(printed(actual), printed(expected)).verdict == verdict


def test_a_tiny_number_is_a_zero_only_after_arithmetic_that_varies_and_is_then_named():
    found = compare(printed("error 2.2e-16 of 0.3"), printed("error 0.0 of 0.3"), ["blas"])
    assert (found.verdict, found.zeros) == ("agrees", ((Decimal("2.2e-16"), 0),))
    for texts in [("1.6e-19", "3.2e-19"), ("1e-15", "1e-12"), ("6.6e-34", "0.0")]:
        assert compare(*map(printed, texts), ["blas"]).verdict == "differs"


def test_endings_kinds_and_pictures_count():
    failed = printed("a", ending="raised", fault={"type": "KeyError", "line": 2})
    assert compare(printed("a"), failed)[:3] == ("differs", "done", "raised KeyError at line 2")
    others = [[], [text_output("stderr", "a")]]
    others += [[{"kind": "value", "data": {"image/png": data, "text/plain": "a"}}] for data in "xy"]
    replies = [printed("a"), *(printed("", outputs=outputs) for outputs in others)]
    for one in replies:
        assert [compare(one, other).verdict for other in replies].count("differs") == 4


@pytest.mark.parametrize("count", [1, 2, 17, 1000, 200_000])
def test_a_sketch_ignores_rounding_and_sees_one_changed_number(count):
    def agrees(*both, among=0):
        return agree(*(SKETCH.fullmatch(sketch(each, among=among)) for each in both))

    rng = np.random.default_rng(count)
    for scale, offset in [(1, 0), (1e-9, 0), (1e-15, 0), (1e-19, 0), (1e40, 0), (1, 1e4)]:
        values = rng.normal(offset, scale, count)
        assert agrees(values, values * (1 + rng.normal(0, 1e-12, count)))
        for place in rng.integers(count, size=5):
            for new in (values[place] + scale / 100, np.nan):
                changed = values.copy()
                changed[place] = new
                assert not agrees(values, changed)
        assert count == 1 or not agrees(values, values[::-1])
    tiny, angles = rng.normal(0, 1e-16, count), rng.random(count)
    assert agrees(np.zeros(count), tiny, among=1) and not agrees(np.zeros(count), tiny)
    assert agrees(np.zeros(count), np.sin(angles) ** 2 + np.cos(angles) ** 2 - 1)
