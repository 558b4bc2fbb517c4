"""Files as spreadsheets save them, each with its right reading or its question."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest

from lab_core.labs.fit.source import text_of
from tests.asking import ask


def table(name):
    return text_of((Path(__file__).parent / "cases" / f"{name}.csv").read_bytes())


def run(name, **state):
    return ask("run", "fit", state={"table": table(name), "reveal": True, **state})


def saved(name, **state):
    state |= {"table": table(name), "reveal": True, "degree": 1}
    return ask("download", "fit", state=state, name="predictions.csv")["text"]


def first_row(name, **state):
    return saved(name, **state).splitlines()[1].split(",")[2:4]


@pytest.mark.parametrize("name", ["tot_ru_dates", "tot_none", "tot_rightlabel", "mean_de"])
def test_a_summary_is_left_out(name):
    clean = run("base_ru_dates" if "ru" in name else "base")
    assert run(name) == clean
    assert clean["result"]["rmse"]["test"] == pytest.approx(0.30, abs=0.01)


@pytest.mark.parametrize(
    ("name", "question", "answer", "rows", "first"),
    [
        ("subtot", "Row 22 reads “A Total", {"doubtful": "skip"}, 39, ["0.6", "3.93"]),
        ("footer", "Row 7 reads “Fit", {"leave_out": "7"}, 5, ["1.0", "2.0"]),
        ("header0", "Row 1 reads “0,50”", {"header_row": 1}, 5, ["1.0", "2.0"]),
        ("thou", "Row 2, column “Einwohner”", {"decimal": "comma"}, 40, ["1985.0", "3933.0"]),
        ("thou_4", "Row 12, column “Umsatz”", {"decimal": "comma"}, 41, ["1985.0", "396.0"]),
        ("thou_eur", "“1.058 €” may be", {"decimal": "comma"}, 40, ["1985.0", "396.0"]),
    ],
)
def test_two_readings_mean_a_question(name, question, answer, rows, first):
    message = run(name)["error"]
    assert question in message
    assert "(decimal)" in message or "(doubtful)" in message
    assert run(name, **answer)["result"]["rows_used"] == rows
    assert first_row(name, **answer) == first


def test_the_answers_give_the_right_numbers():
    assert run("subtot", doubtful="skip") == run("base")
    line = run("header0", doubtful="skip", degree=1, split="none")["result"]
    assert line["coefficients"] == pytest.approx([0, 2])
    assert ",1995.0,1058.0," in saved("thou_eur", decimal="comma")


@pytest.mark.parametrize("names", [{}, {"x": "dose", "y": "yield"}])
def test_an_unused_date_column_changes_nothing(names):
    assert first_row("d_ddmm3", **names) == ["0.6", "3.93"]


@pytest.mark.parametrize(
    ("name", "state", "cause"),
    [
        ("d_text_tab", {}, "“Datum” holds dates"),
        ("d_only_mmyyyy", {}, "“Monat” seems to hold dates"),
        ("d_only_mmyyyy", {"decimal": "point"}, "“Monat” seems to hold dates"),
        ("d_ddmm3", {"x": "Tag"}, "“Tag” seems to hold dates"),
        ("onecol", {}, "only one column"),
    ],
)
def test_what_cannot_be_fitted_is_named(name, state, cause):
    assert cause in run(name, **state)["error"]


def test_a_row_counter_is_not_the_input():
    result = run("idcol")["result"]
    assert (result["x"], result["y"]) == ("length", "period")


def assert_script_agrees(state, tolerance=0):
    script, request = {"__name__": "script"}, {"op": "download", "lab": "fit", "state": state}
    exec(ask(**request, name="reproduce.py")["text"], script)
    rows = [*csv.reader(io.StringIO(ask(**request, name="predictions.csv")["text"]))][1:]
    x, predicted = np.array([[row[2], row[4]] for row in rows], dtype=float).T
    assert script["predict"](x) == pytest.approx(predicted, rel=tolerance, abs=tolerance)
    return script["predict"]


def test_the_script_predicts_what_the_page_does_for_an_outlier():
    predict = assert_script_agrees({"table": table("outl"), "select": "validation"})
    assert predict(200) == pytest.approx(5.466)


@pytest.mark.parametrize("seed", range(12))
def test_the_script_predicts_what_the_page_does_for_skewed_inputs(seed):
    random = np.random.default_rng(seed)
    x = random.lognormal(0, 2, 150) * 10.0 ** random.integers(-9, 9)
    rows = zip(x, np.log(x) + random.normal(size=150), strict=True)
    state = {"table": "x,y\n" + "\n".join(f"{a},{b}" for a, b in rows), "doubtful": "keep"}
    assert_script_agrees(state | {"degree": 2 * seed + 3})
    assert_script_agrees(state | {"degree": 2 * seed + 3, "ridge": 1e-12}, 1e-6)
