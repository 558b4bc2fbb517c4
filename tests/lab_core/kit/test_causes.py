import random

import numpy as np
import pytest

from lab_core.kit.replies import clues as watching
from lab_core.kit.replies.causes import cause_of
from lab_core.kit.replies.clues import fuses, watch
from lab_core.kit.replies.numerals import without_integer_width

NEXT = 1.0000000000000002


def clues_of(code):
    names = {"np": np, "a": np.arange(3) / 7}
    with watch(lambda file: file == "cell") as clues:
        exec(compile(code, "cell", "exec"), names)
    return {clue: [line for _, line in places] for clue, places in clues.items()}


@pytest.mark.parametrize(
    ("code", "clues"),
    [
        ("a @ a\nnp.linalg.norm(a)\na.dot(a)", {"blas": [1, 2, 3]}),
        ("import math\nnp.exp(a)\nmath.atan2(1, 2)\na ** 0.3", {"libm": [2, 3, 4]}),
        ("def f():\n    np.random.default_rng(1).normal()\nf()", {"libm": [2]}),
        ("import time\ntime.time()", {"chance": [2]}),
        ("a ** 2\n'a b'.partition(' ')\nif not len(a):\n    np.exp(a) @ a", {}),
        ("from lab_core.numerics.elementary import exp\nexp(a)", {}),
        ("np.argsort(np.arange(999) % 3,\n    kind='stable')", {}),
        ("a.argsort()", {"sort": [1]}),
        (
            "with np.errstate(all='raise'):\n    try: a / 0\n    except ArithmeticError: pass",
            {"errstate": [1], "raised": [2]},
        ),
    ],
)
def test_clues_are_what_the_code_really_did(code, clues):
    assert clues_of(code) == clues


def test_ties_are_a_clue_where_this_machine_orders_them_its_own_way():
    tied = np.arange(999) % 3
    own_way = (tied.argsort() != tied.astype(np.longdouble).argsort()).any()
    clues = clues_of("for n in (1, 999):\n    np.argsort(np.arange(n) % 3)")
    assert ("ties" in clues) == own_way


@pytest.mark.parametrize("fusing", [True, False])
def test_fusing_is_a_clue_only_on_a_machine_that_fuses(monkeypatch, fusing):
    monkeypatch.setattr(watching, "fuses", lambda _: fusing)
    clues = clues_of("a * a\nnp.interp(a, a, a)\nz = a + 1j\nz * z")
    assert clues == ({"fused": [2, 4]} if fusing else {})


def test_the_probe_of_fusing_agrees_with_plain_python():
    numbers = [complex(random.Random(n).random(), 0.3) for n in range(200)]
    plain = [z.real * z.real - z.imag * z.imag for z in numbers]
    assert fuses("complex") == ((np.array(numbers) * np.array(numbers)).real.tolist() != plain)
    for found, unfused in (probe(np) for probe in watching.FUSABLE.values()):
        np.testing.assert_allclose(found, unfused, atol=1e-14)


@pytest.mark.parametrize(
    ("expected", "actual", "clues", "cause"),
    [
        ("5000050000\n", "705082704\n", ["libm", "chance"], "integers"),
        ({"total": 2668667000}, {"total": -1626300296}, [], "integers"),
        ("7", "OverflowError: Python integer 9999999999 out of bounds for int32", [], "integers"),
        ("done", "memory MemoryError at line 8", ["libm"], "memory"),
        ("raised\n", "[inf]\n", ["errstate"], "errstate"),
        ("caught", "0.0", ["raised"], "errstate"),
        ("FloatingPointError: overflow", "", [], "errstate"),
        ("[0 3 6]", "[0 27 9]", ["ties"], "ties"),
        ("ann 1\nbo 1", "bo 1\nann 1", ["sort"], "ties"),
        ([1.0], [NEXT], ["fused"], "fused"),
        ([1.0], [NEXT], ["blas", "ties"], "blas"),
        ("residual 2.2e-16", "residual -1.1e-16", ["libm"], "libm"),
        (1.0, NEXT, ["blas", "libm"], "rounding"),
        (1.0, NEXT, [], "rounding"),
        ("raised\n", "[inf]\n", [], "unknown"),
        ("{'a', 'b'}", "{'b', 'a'}", [], "unknown"),
        ("[0 3 6]", "[0 27 9]", ["sort"], "unknown"),
        (1.5, 2.25, ["blas", "libm", "chance", "errstate"], "unknown"),
        (10_000_000, 10_000_001, ["libm"], "unknown"),
        (4799940000.166667, 155219200.69573334, ["ties"], "unknown"),
        (1e300, 0.0, [], "unknown"),
    ],
)
def test_a_cause_needs_evidence(expected, actual, clues, cause):
    assert cause_of(expected, actual, clues) == cause


def test_whatever_wraps_in_32_bits_is_named_and_nothing_else():
    for wide in np.random.default_rng(1).integers(2**32, 2**62, 200) * np.repeat([1, -1], 100):
        narrow = int(wide.astype(np.int32))
        assert cause_of(f"sum {wide}", f"sum {narrow}") == "integers"
        assert cause_of(f"sum {wide}", f"sum {narrow + 1}") == "unknown"


@pytest.mark.parametrize("size", [0, 1, 17, 18, 2000])
def test_the_width_of_integers_is_not_part_of_a_text(size):
    for make in (np.asarray, np.sum, np.result_type):
        wide, narrow = (repr(make(np.ones(size, kind))) for kind in (np.int64, np.int32))
        assert without_integer_width(wide) == without_integer_width(narrow)
    assert without_integer_width("float32 int8") == "float32 int8"
