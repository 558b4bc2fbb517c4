"""The lab as a whole: honesty of the split, privacy, downloads and the command line."""

import csv
import io
import json
import re
import runpy
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lab_core.kit import finish
from lab_core.kit.protocol import respond
from lab_core.labs.fit import lab
from lab_core.labs.fit.analysis import split_rows

RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(2, 12, 80)
Y = np.sin(X / 2) + RANDOM.normal(0, 0.1, 80)
HOSTILE = ['=HYPERLINK("x")<script>&', '@"""\\N{$rows}\'+ é']


def table(x, y, names=("x", "y")):
    file = io.StringIO()
    csv.writer(file).writerows([names, *zip(x.tolist(), y.tolist(), strict=True)])
    return file.getvalue()


def ask(**request):
    return json.loads(finish(respond(json.dumps({"lab": "fit", **request}))))


def download(name, **state):
    return ask(op="download", name=name, state=state)["text"]


def page_text(frame):
    return "".join(html for _, html in frame["panels"])


def spoiled(state, partition):
    """The table with wild values in one partition, and the same split."""
    rows = getattr(split_rows(lab.schema.make(state), X), partition)
    x, y = X.copy(), Y.copy()
    y[rows] = 1e6 * RANDOM.normal(size=len(rows))
    if state["split"] == "seeded" or partition == "test":
        x[rows] *= 1000
    return table(x, y)


@pytest.mark.parametrize("split", ["seeded", "ordered"])
@pytest.mark.parametrize("select", ["fixed", "validation", "cv"])
@pytest.mark.parametrize("ridge", [0, 0.01])
def test_test_rows_affect_only_their_own_score(split, select, ridge):
    state = {"split": split, "select": select, "ridge": ridge, "reveal": True}
    before, after = (vars(lab.run(table=t, **state)) for t in (table(X, Y), spoiled(state, "test")))
    for scores in ("rmse", "baseline_rmse"):
        assert before[scores].pop("test") != after[scores].pop("test")
    del before["rows_outside"], after["rows_outside"]
    assert before == after


@pytest.mark.parametrize("split", ["seeded", "ordered"])
@pytest.mark.parametrize("ridge", [0, 0.01])
def test_validation_rows_affect_only_the_selection(split, ridge):
    state = {"split": split, "ridge": ridge, "reveal": True}
    changed = lab.run(table=spoiled(state, "validation"), select="validation", **state)
    same_degree = lab.run(table=table(X, Y), degree=changed.degree, **state)
    assert changed.curve != same_degree.curve
    for name in ("coefficients", "training_range", "baseline", "residual_sd"):
        assert getattr(changed, name) == getattr(same_degree, name)
    assert changed.rmse["test"] == same_degree.rmse["test"]


def test_what_is_remembered_never_stands_in_for_another_state():
    base = {"table": table(X, Y), "select": "cv", "split": "none", "ridge": 0.01}
    edits = {"split_seed": 1, "folds": 3, "max_degree": 9, "ridge": 0.1, "decay": 2, "x": "y"}
    for name, value in edits.items():
        assert lab.run(**base).curve != lab.run(**base | {name: value}).curve, name


def test_training_rows_do_affect_the_model():
    state = {"split": "seeded"}
    assert lab.run(table=spoiled(state, "train")).baseline != lab.run(table=table(X, Y)).baseline


def test_hidden_targets_show_nowhere():
    y = Y.copy()
    y[split_rows(lab.schema.make({}), X).test] += 50
    before, after = ({"table": table(X, targets)} for targets in (Y, y))
    assert ask(op="show", state=before, result=True) == ask(op="show", state=after, result=True)
    for name in ("predictions.csv", "figure.svg", "reproduce.py", "fit.csv", "residuals.csv"):
        assert download(name, **before) == download(name, **after)


def after_events(*events):
    return ask(op="show", link="v1", private={"table": table(X, Y)}, events=events)


def test_links_and_undo_forget_a_reveal_only_with_its_table():
    reveal, edit, undo = ["set", "reveal", "true"], ["set", "degree", "5"], ["open", "v1"]
    assert "second validation set" in after_events(reveal, undo, edit)["summary"]
    assert "second validation set" in after_events(["set", "split", "none"], undo)["summary"]
    to_the_sample = [*undo, {"table": None}]
    assert "second validation set" not in after_events(reveal, to_the_sample, edit)["summary"]


def test_an_edit_after_the_reveal_uses_the_test_rows_up_until_the_next_table():
    reveal, hide = ["set", "reveal", "true"], ["set", "reveal", "false"]
    edit, new_table = ["set", "degree", "5"], ["set", "table", table(Y, X)]
    assert "second validation set" not in after_events(edit, reveal, hide)["summary"]
    assert "second validation set" in after_events(reveal, hide, edit)["summary"]
    assert "second validation set" not in after_events(reveal, edit, new_table)["summary"]
    assert "Test: hidden" in after_events(reveal, new_table)["summary"]


def test_neither_names_nor_cells_enter_the_link():
    secret = table(X, Y, ("salary", "bonus"))
    frame = after_events(["set", "table", secret], ["set", "x", "bonus"], ["set", "y", "salary"])
    assert frame["link"] == ask(op="show", state={})["link"]
    assert frame["private"] == {"table": secret, "x": "bonus", "y": "salary"}


def test_an_ambiguous_table_is_kept_so_that_the_reader_can_settle_it():
    paste = ["set", "table", "x\ty\n1\t950\n2\t1,200\n3\t1,450"]
    assert "Row 3" in after_events(paste)["summary"]
    assert "<td>1200</td>" in page_text(
        after_events(paste, ["set", "decimal", "point"], ["set", "split", "none"])
    )


def test_rows_left_out_are_counted_on_screen():
    frame = ask(op="show", state={"table": "a,b\n1,2\n2,NA\n3,\n4,5\n5,9\nTotal,16"})
    assert "3 rows used; 2 left out for an empty or NA cell (rows 3, 4)" in page_text(frame)
    assert "1 passed over as notes or totals (row 7)" in page_text(frame)


@pytest.mark.parametrize("first", ["", table(X, Y)], ids=["sample", "own"])
@pytest.mark.parametrize("reveal", ["true", "false"])
def test_a_table_that_comes_back_is_not_new_data(first, reveal):
    events = [["set", "reveal", reveal], ["set", "table", table(Y, X)]]
    undo = ["open", "v1&degree=2", {"spent_tables": None}]
    away = ask(op="show", state={"table": first}, events=events)
    back = ask(op="show", state={"table": first}, events=[*events, undo, ["set", "table", first]])
    assert "test_reused=false" in away["link"]
    assert f"test_reused={reveal}" in back["link"]


OLD_LINK = (
    "v1&split=seeded&select=cv&degree=3&ridge=0&decay=1&reveal=false&max_degree=20&folds=5"
    "&split_seed=42&validation_percent=20&test_percent=20&decimal=point&header_row=3"
    "&doubtful=keep&test_seen=false&test_reused=false"
)
SETTINGS = {"decimal": "comma", "header_row": 1, "doubtful": "skip", "leave_out": "3"}


def test_no_link_holds_or_changes_what_describes_the_table():
    private = {"table": "a;b\n1;1.200\n2;1.300\n3;950\n4;1.700\n5;1.850", **SETTINGS}
    frame = ask(op="show", link="v1", private=private, events=[["open", OLD_LINK]], result=True)
    assert "private" not in frame
    assert frame["result"] == ask(op="run", state=private | {"select": "cv"})["result"]
    assert frame["link"] == ask(op="show", state={"select": "cv"})["link"]
    assert ask(op="run", link=OLD_LINK) == ask(op="run", state={"select": "cv"})


def test_a_new_table_starts_without_the_last_ones_settings():
    private = {"table": table(X, Y), "table_name": "a.csv", "keep": "4", **SETTINGS}
    frame = ask(op="show", link="v1", private=private, events=[["set", "table", table(Y, X)]])
    fresh = vars(lab.schema.make({"table": table(Y, X)}))
    assert frame["private"] == {name: fresh[name] for name in private}


def test_rows_are_left_out_by_a_list_or_one_by_one():
    kept = np.delete(np.arange(80), [0, 5, 6, 7])
    assert lab.run(table=table(X, Y), leave_out="2, 7 - 9") == lab.run(
        table=table(X[kept], Y[kept])
    )
    events = [["do", "settle_row", str(row), "leave"] for row in (8, 2, 7, 9, 30)]
    frame = after_events(*events, ["do", "settle_row", "30", "use"])
    assert frame["private"]["leave_out"] == "2, 7-9"
    assert "76 rows used; 4 left out by you (rows 2, 7, 8, 9)" in page_text(frame)
    for slip in ("seven", "9-7", "0", "1-9999999"):
        assert "no row or range" in ask(op="run", state={"leave_out": slip})["error"]


def test_a_csv_with_accents_carries_the_mark_that_excel_needs():
    saved = download("predictions.csv", table=table(X, Y, ("Доза", "Größe (°C)")))
    assert saved.startswith("\ufeffrow,partition,Доза,Größe (°C),")


def test_names_stay_text_everywhere(tmp_path):
    state = {"table": table(X, Y, HOSTILE)}
    frame = ask(op="show", state=state)
    assert "<script" not in page_text(frame) + frame["controls"]
    drawn = ElementTree.fromstring(download("figure.svg", **state))
    assert set(HOSTILE) <= set(drawn.itertext())
    head = next(csv.reader(io.StringIO(download("predictions.csv", **state))))
    assert head[2:4] == ["'" + name for name in HOSTILE]
    script = run_script(tmp_path, state)
    assert [script["X_NAME"], script["Y_NAME"]] == HOSTILE


def run_script(folder, state):
    (folder / "reproduce.py").write_text(download("reproduce.py", **state), encoding="ascii")
    return runpy.run_path(str(folder / "reproduce.py"), run_name="__main__")


@pytest.mark.parametrize(
    "state",
    [
        {"degree": 0},
        {"select": "cv"},
        {"select": "validation", "split": "ordered"},
        {"degree": 30, "split": "none"},
        {"degree": 0, "ridge": 1},
        {"degree": 12, "ridge": 1e-4, "decay": 0.5},
    ],
)
def test_the_script_reproduces_the_fit(state, tmp_path, capsys):
    state = state | {"table": table(X, Y)}
    script = run_script(tmp_path, state)
    printed = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert printed == pytest.approx(lab.run(**state).coefficients, rel=1e-7)
    rows = csv.DictReader(io.StringIO(download("predictions.csv", **state)))
    assert script["predict"](X) == pytest.approx([float(r["prediction"]) for r in rows], abs=1e-8)


def test_predictions_outside_the_training_range_are_marked():
    state = {"table": table(X, Y), "split": "ordered", "reveal": True}
    rows = list(csv.DictReader(io.StringIO(download("predictions.csv", **state))))
    assert [float(row["y"]) for row in rows] == Y.tolist()
    for row in rows:
        assert (row["outside training range"] == "no") == (row["partition"] == "training")
        assert float(row["residual"]) == float(row["prediction"]) - float(row["y"])
    assert lab.run(**state).rows_outside == 32


@pytest.mark.parametrize(
    ("state", "reason"),
    [
        (
            {"table": "1,2\n1,3\n2,4", "split": "none"},
            "needs 4 distinct training inputs, but has 2",
        ),
        ({"split": "none", "select": "validation"}, "no validation rows"),
        ({"table": "1,2", "select": "cv"}, "too few rows"),
        ({"table": "1,2\n2,3\n3,1\n1e15,4", "split": "none"}, "less crowded"),
    ],
)
def test_an_undefined_fit_has_a_reason(state, reason):
    result = lab.run(**state)
    assert result.coefficients is None
    assert reason in result.reason


def test_units_change_only_the_units():
    plain = lab.run(table=table(X, Y), select="cv", reveal=True)
    scaled = lab.run(table=table(X * 1e-150, Y * 1e200), select="cv", reveal=True)
    assert scaled.degree == plain.degree
    assert scaled.rmse["test"] == pytest.approx(plain.rmse["test"] * 1e200, rel=1e-10)
    assert scaled.coefficients[0] == pytest.approx(plain.coefficients[0] * 1e200, rel=1e-10)
    assert scaled.coefficients[1] is None
    assert "too large or too small for a double" in scaled.reason


def test_the_page_stays_light_for_many_rows():
    x = RANDOM.uniform(size=60_000)
    state = {"table": table(x, RANDOM.uniform(size=len(x))), "reveal": True}
    assert len(page_text(ask(op="show", state=state))) < 400_000
    assert len(json.dumps(ask(op="run", state=state))) < 3000


doubles = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-3, 3).map(float)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=250, deadline=None, derandomize=True)
@given(
    points=st.lists(st.tuples(doubles, doubles), min_size=1, max_size=12),
    state=st.fixed_dictionaries(
        {
            "split": st.sampled_from(["seeded", "ordered", "none"]),
            "select": st.sampled_from(["fixed", "validation", "cv"]),
            "degree": st.integers(0, 6),
            "max_degree": st.integers(0, 8),
            "ridge": st.sampled_from([0, 1e-12, 1]),
            "reveal": st.booleans(),
        }
    ),
)
def test_any_doubles_give_a_fit_or_a_reason(points, state):
    state |= {"table": table(*np.array(points).T), "doubtful": "keep"}
    frame = ask(op="show", state=state, result=True)
    assert "error" not in frame
    assert frame["result"]["coefficients"] or frame["result"]["reason"]
    assert not re.search(r"\b(nan|inf)\b", page_text(frame))


def test_the_command_reads_a_file_as_excel_saves_it(labpress, tmp_path):
    saved = "Messung;\r\nLänge;Größe\r\n0,5;2\r\n1;3\r\n2;5\r\n"
    (tmp_path / "data.csv").write_bytes(saved.encode("cp1252"))
    state = json.dumps({"x": "Länge", "y": "Größe", "degree": 1, "split": "none"})
    done = labpress("run", "fit", "--file", f"table={tmp_path / 'data.csv'}", "--state", state)
    result = json.loads(done.stdout)
    assert (result["rows_used"], result["coefficients"]) == (3, [1, 2])


@pytest.mark.parametrize(
    ("state", "message"),
    [({"table": "x,y\n1,2\n2,oops\n3,4"}, "table: Row 3"), ({"degree": 101}, "degree")],
)
def test_the_command_refuses_with_status_2(labpress, state, message):
    done = labpress("run", "fit", "--state", json.dumps(state))
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.corpus
def test_nists_certified_values(corpus):
    files = sorted((corpus / "nist").glob("*.dat"))
    assert "Filip.dat" in [file.name for file in files]
    for file in files:
        text = file.read_text()
        certified = [float(value) for value in re.findall(r"^ +B\d+ +(\S+) +\S+ *$", text, re.M)]
        deviation = float(re.search(r"Standard Deviation +([\d.E+-]+)", text)[1])
        result = lab.run(table=text, x="x", y="y", degree=len(certified) - 1, split="none")
        assert result.rows_used == int(re.search(r"(\d+) Observations", text)[1]), file.name
        assert result.coefficients == pytest.approx(certified, rel=1e-12, abs=0), file.name
        assert result.residual_sd == pytest.approx(deviation, rel=1e-12, abs=1e-14), file.name
