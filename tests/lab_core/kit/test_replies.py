import json
import math

import numpy as np
import pytest

from lab_core.kit import csv_text, rounded
from lab_core.kit.protocol import respond
from lab_core.kit.replies.canonical import canonical
from lab_core.kit.replies.compare import first_difference
from tests.asking import ask


def test_canonical_text():
    value = {"b": np.array([0.1, 1e22]), "a": (np.int32(1), np.True_, None)}
    assert canonical(value) == '{"a":[1,true,null],"b":[0.1,1e+22]}'


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_a_non_finite_value_is_named(bad):
    with pytest.raises(ValueError, match=r"fit\.y\[1\] is not finite"):
        canonical({"fit": {"y": np.array([0, bad])}})


@pytest.mark.parametrize(
    ("expected", "actual", "path"),
    [
        ({"a": [1.0, 0.1]}, {"a": [1.0, math.nextafter(0.1, 1)]}, "a[1]"),
        ({"a": 0.0}, {"a": -0.0}, "a"),
        ({"a": 1}, {"a": 1.0}, "a"),
        ({"a": [1]}, {"a": [1, 2]}, "a[1]"),
        ({"a": "x" * 99 + "y"}, {"a": "x" * 99 + "z"}, "a"),
        ({"panels": "a", "result": {"z": 1}}, {"panels": "b", "result": {"z": 2}}, "result.z"),
    ],
)
def test_the_first_difference_is_found(expected, actual, path):
    assert first_difference(canonical(expected), canonical(expected)) is None
    assert first_difference(canonical(expected), canonical(actual)).path == path


def test_a_tolerance_covers_floats_and_no_more():
    base = canonical({"result": {"x": 1.0, "n": 10**9}, "panels": "1.000"})
    near = canonical({"result": {"x": 1 + 1e-9, "n": 10**9}, "panels": "1.001"})
    assert first_difference(base, near, 1e-8) is None
    assert first_difference(base, near, 1e-11).path == "result.x"
    assert first_difference(base, base.replace("1000000000", "1000000001"), 1e-8).path == "result.n"


def test_slow_work_confirms_its_state_first_and_ends_in_the_same_result():
    request = {"op": "show", "lab": "sample", "state": {"slow": True, "size": 4}}
    partials = [json.loads(text) for text in respond(json.dumps(request))]
    assert [partial["progress"] for partial in partials] == [0, 0.25, 0.5, 0.75]
    assert "link" in partials[0]
    assert ask("run", "sample", state=request["state"]) == ask("run", "sample", state={"size": 4})


def test_a_generator_that_ends_without_a_step_sends_only_its_frame():
    request = {"op": "show", "lab": "sample", "state": {"slow": True, "size": 1}}
    assert list(respond(json.dumps(request))) == []


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-1.68398, "−1.684"),
        (1.6398e17, "1.64×10¹⁷"),
        (-1e-7, "−10⁻⁷"),
        (10000.0, "10,000"),
        (-0.0, "0"),
        (None, "undefined"),
        (math.inf, "off the scale"),
    ],
)
def test_rounded(value, text):
    assert rounded(value) == text


def test_a_spreadsheet_gets_text_as_text_and_numbers_as_numbers():
    assert csv_text([["=1+1", " @x", "a,b", -1.5, math.nan]]) == "'=1+1,' @x,\"a,b\",-1.5,\r\n"


def test_every_panel_of_a_partial_result_says_so(monkeypatch):
    monkeypatch.setattr("lab_core.kit.replies.frames.REDRAW_SECONDS", 0)
    request = {"op": "show", "lab": "sample", "state": {"slow": True}}
    partial = [json.loads(text) for text in respond(json.dumps(request))][-1]
    *drawn, _ = (html for _, html in partial["panels"])  # the last is a button
    assert len(drawn) == 5 and all("so far" in html for html in drawn)
    assert drawn[2].count("so far") == drawn[2].count("<dt>") == 3
    assert "so far" not in json.dumps(ask("show", "sample", state={"slow": True}))
