import json
from pathlib import Path

import pytest

from builder.commands.verify.built import BuiltSite
from builder.commands.verify.explain import explain
from builder.goldens import Golden
from lab_core.kit.replies.compare import first_difference

NEXT = 1.0000000000000002


def explained(code, expected, actual):
    expected = json.dumps({"result": {"y": [expected]}})
    actual = json.dumps(actual if isinstance(actual, dict) else {"result": {"y": [actual]}})
    golden = Golden("wave", {"op": "run", "lab": "wave", "state": {"n": 3}}, expected, None)
    sources = {"labs/wave.py": code, "labs/other.py": "np.dot(np.sin(x), np.arange(3))"}
    site = BuiltSite(Path(), False, [golden], sources, [])
    return explain(golden, actual, first_difference(expected, actual), site)


@pytest.mark.parametrize(
    ("line", "expected", "actual", "cause"),
    [
        ("y = a @ b", 1.0, NEXT, "BLAS"),
        ("y = np.linalg.norm(a)", 1.0, NEXT, "BLAS"),
        ("y = np.polyfit(a, b, 3)", 1.0, NEXT, "BLAS"),
        ("y = np.exp(a)", 1.0, NEXT, "libm"),
        ("y = math.atan2(a, b)", 1.0, NEXT, "libm"),
        ("y = a ** 0.3", 1.0, NEXT, "libm"),
        ("y = np.arange(1, 100001).sum()", 5000050000, 705082704, "32-bit"),
        ("y = np.cumprod(a)", 1, {"error": "OverflowError: out of bounds for int32"}, "32-bit"),
        ("y = time.time()", 1.5, 2.25, "something that is not a function of the state"),
    ],
)
def test_it_names_one_cause_and_its_line(line, expected, actual, cause):
    text = explained(f"z = x**2\n{line}\n", expected, actual)
    assert text.count("Likely cause") == 1
    assert f"Likely cause: {cause}" in text
    assert f"labs/wave.py:2: {line}" in text
    assert "wave.py:1" not in text and "other.py" not in text


def test_it_shows_the_state_the_path_both_values_and_both_remedies():
    text = explained("np.sin(x)", 1.0, NEXT)
    for part in ('{"n": 3}', "result.y[0]", "CPython: 1.0\n", f"browser: {NEXT}", "tolerance="):
        assert part in text
    assert "lab_core.numerics.elementary" in text


def test_our_own_functions_are_not_suspects():
    text = explained("from lab_core.numerics.elementary import exp\ny = exp(x)\na @ y", 1.0, NEXT)
    assert "BLAS" in text and "libm" not in text


def test_a_cell_is_explained_from_its_own_code():
    request = {"op": "cell", "code": "import numpy as np\nprint(np.arange(100001).sum())"}
    expected, actual = (json.dumps({"outputs": [text]}) for text in ("5000050000", "705082704"))
    golden = Golden("Cell 1", request, expected, None)
    site = BuiltSite(Path(), False, [golden], {}, [])
    text = explain(golden, actual, first_difference(expected, actual), site)
    assert "32-bit" in text and "cell:2: print" in text and "platform-dependent" in text
    assert "Lab(" not in text


def test_a_failure_in_the_browser_alone_is_quoted():
    text = explained("import scipy", 1.0, {"error": "No module named 'scipy'"})
    assert "No module named 'scipy'" in text and "`packages`" in text


def test_the_line_that_names_the_value_comes_first():
    text = explained("z = a @ b\nw = np.sin(a)\ny = np.exp(a)\n", 1.0, NEXT)
    assert text.index("libm") < text.index("py:3") < text.index("py:2") < text.index("BLAS")
