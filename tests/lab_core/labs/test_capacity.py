from fractions import Fraction
from random import Random

import pytest

from lab_core.labs.capacity import lab, model
from tests.asking import ask, random_capacity_state, reply_text
from tests.exact import exact_fit, exact_mse, exact_value

PARTITIONS = ("train", "validation", "test")
XS = [Fraction(i, 8) - 1 for i in range(17)]


def exact_targets(seed, amplitude):
    targets = []
    for x in XS:
        seed = (1664525 * seed + 1013904223) % 2**32
        targets.append(1 + 2 * x - x**2 + Fraction(amplitude) * (5 * seed // 2**32 - 2) / 2)
    return targets


def close(value, tolerance=1e-8):
    return None if value is None else pytest.approx(float(value), rel=tolerance, abs=tolerance)


def check_against_fractions(state):
    """Every number of the result, given only the partitions that it reports."""
    result = lab.run(**state | {"reveal": True})
    ys = exact_targets(state.get("noise_seed", 42), state.get("noise", 0.5))
    parts = {
        name: [
            [values[i] for i in range(17) if result.rows[i].partition == name]
            for values in (XS, ys)
        ]
        for name in PARTITIONS
    }
    fits = [exact_fit(*parts["train"], degree) for degree in range(9)]
    theta = fits[state.get("degree", 2)]
    baseline = fits[0] and ([sum(ys) / 17] if state.get("leaky") else fits[0])
    assert result.coefficients == (theta and list(map(close, theta)))
    assert (result.reason is None) == (theta is not None)
    assert result.baseline == close(baseline and baseline[0], 1e-11)
    for name in PARTITIONS:
        assert result.mse[name] == close(exact_mse(theta, *parts[name]))
        assert result.baseline_mse[name] == close(exact_mse(baseline, *parts[name]), 1e-11)
        assert (result.mse[name] is None) == (result.mse_reason[name] is not None)
    for name, errors in result.mse_by_degree.items():
        assert errors == [close(exact_mse(fit, *parts[name])) for fit in fits]
    for row, x, y in zip(result.rows, XS, ys, strict=True):
        miss = theta and exact_value(theta, x) - y
        assert (row.x, row.target, row.residual) == (x, close(y, 1e-11), close(miss))
        assert row.squared_error == close(miss and miss**2)
    selected, best = None, None
    for degree, fit in enumerate(fits):
        error = exact_mse(fit, *parts["validation"])
        if error is not None and (best is None or error < best - Fraction(1, 10**12)):
            selected, best = degree, error
    assert result.selected_degree == selected
    return result


@pytest.mark.parametrize("seed", range(60))
def test_random_states_agree_with_fractions(seed):
    check_against_fractions(random_capacity_state(Random(seed)))


MOVED = {"moves": {"p1": "validation"}}


@pytest.mark.parametrize(
    ("state", "facts"),
    [
        ({"degree": 0}, {"baseline": 11 / 18, "train": 2.1422, "validation": 2.0472}),
        ({}, {"theta": [1.3128, 2.0333, -1.6840], "train": 0.0404, "validation": 0.2068}),
        ({"degree": 8}, {"validation": 0.1473, "selected": 8}),
        (MOVED, {"baseline": 31 / 32, "theta": [1.3542, 2.1548, -1.9048], "selected": 3}),
        ({"noise_seed": 0}, {"train": 0.0968, "validation": 0.0678125, "selected": 2}),
        ({"noise_seed": 0, "degree": 8}, {"train": 0, "validation": 0.3030743, "top": 0}),
        ({"noise": 0}, {"theta": [1, 2, -1], "selected": 2}),
        ({"split": "shift"}, {"baseline": -79 / 144, "selected": 1}),
    ],
)
def test_the_figures_of_the_chapter(state, facts):
    result = check_against_fractions(state)
    found = {"baseline": result.baseline, "theta": result.coefficients, **result.mse}
    found |= {"selected": result.selected_degree, "top": result.coefficients[-1]}
    for name, value in facts.items():
        assert found[name] == pytest.approx(value, abs=5e-5)


def test_degree_eight_rarely_beats_degree_two():
    curves = [lab.run(noise_seed=seed).mse_by_degree["validation"] for seed in range(2000)]
    assert sum(curve[8] < curve[2] for curve in curves) == 61


@pytest.mark.parametrize(
    ("state", "letters"),
    [({}, "TV" * 8 + "T"), ({"split": "shift"}, "T" * 9 + "V" * 4 + "X" * 4)],
)
def test_fixed_splits(state, letters):
    code = dict(zip(PARTITIONS, "TVX", strict=True))
    assert "".join(code[row.partition] for row in lab.run(**state).rows) == letters


def test_a_seeded_split_leaves_the_noise_alone():
    results = [lab.run(split="seeded", split_seed=seed, reveal=True) for seed in range(20)]
    splits = {tuple(row.partition for row in result.rows) for result in results}
    assert len(splits) == 20
    assert {tuple(map(split.count, PARTITIONS)) for split in splits} == {(10, 3, 4)}
    assert len({tuple(row.target for row in result.rows) for result in results}) == 1


@pytest.mark.parametrize("seed", range(12))
def test_hidden_targets_reach_nothing_but_the_leaky_baseline(seed, monkeypatch):
    state = random_capacity_state(Random(seed)) | {"reveal": False, "leaky": False}
    state["moves"] |= {"p5": "test", "p6": "train"}
    hidden = {row.id for row in lab.run(**state).rows if row.partition == "test"}

    def everything(**changes):
        asked = {"lab": "capacity", "state": state | changes}
        files = [{"op": "download", "name": name} for name in ("fit.csv", "residuals.svg")]
        return [reply_text(asked | each) for each in [{"op": "show", "result": True}, *files]]

    before = everything(), everything(leaky=True), everything(reveal=True)
    selected = lab.run(**state).selected_degree
    honest = model.draw_rows
    monkeypatch.setattr(
        model,
        "draw_rows",
        lambda *a: [r._replace(y=9.5) if r.id in hidden else r for r in honest(*a)],
    )
    assert everything() == before[0]
    assert everything(leaky=True) != before[1]
    assert everything(reveal=True) != before[2]
    assert lab.run(**state | {"leaky": True, "reveal": True}).selected_degree == selected


def after(*events, **state):
    frame = ask("show", "capacity", state=state, events=events)
    return lab.schema.open(frame["link"], {})


def test_an_edit_after_a_reveal_uses_up_the_test_rows():
    reveal, hide, edit = (
        ["set", "reveal", "true"],
        ["set", "reveal", "false"],
        ["set", "degree", "3"],
    )
    assert not after(edit, reveal, split="shift").test_reused
    assert not after(reveal, hide, reveal, split="shift").test_reused
    assert after(reveal, edit, split="shift").test_reused
    assert after(reveal, hide, edit, split="shift").test_reused
    assert after(reveal, ["do", "move", "p1", "test"], split="shift").test_reused
    used = {"split": "shift", "test_reused": True}
    assert "second validation set" in ask("show", "capacity", state=used)["summary"]


def link_to(**state):
    return ["open", lab.schema.link(lab.schema.make(state))]


def test_links_and_undo_do_not_forget_a_reveal():
    reveal, edit = ["set", "reveal", "true"], ["set", "degree", "3"]
    undo = link_to(split="seeded")
    assert not after(reveal, undo, reveal, split="seeded").test_reused
    assert after(reveal, undo, edit, reveal, split="seeded").test_reused
    assert after(reveal, edit, undo, split="seeded").test_reused
    assert after(reveal, link_to(noise_seed=0), undo, split="seeded").test_reused
    assert after(link_to(split="shift", reveal=True), link_to(split="shift", degree=1)).test_reused
    assert not after(link_to(split="shift"), link_to(split="seeded", reveal=True)).test_reused


def test_a_hidden_row_cannot_go_back_into_hiding():
    press, undo = ["do", "move_on", "p17"], link_to(split="shift")
    assert not after(press, press, ["set", "degree", "3"], split="shift").test_reused
    assert after(press, press, press, split="shift").test_reused
    assert after(press, undo, split="shift").test_reused
    assert after(press, link_to(), undo, split="shift").test_reused
    assert not after(*[["do", "move_on", "p1"]] * 3, ["set", "split", "shift"]).test_reused


def test_only_new_data_are_unseen():
    used = {"split": "shift", "reveal": True, "test_reused": True, "peeked": "p17"}
    redraw = ["set", "noise_seed", "7"]
    fresh = lab.schema.make({"split": "shift", "noise_seed": 7, "spent_seeds": "42"})
    assert after(redraw, **used) == after(link_to(split="shift", noise_seed=7), **used) == fresh
    assert after(redraw, **used, noise=0).test_reused
    assert after(["set", "noise", "1"], **used).test_reused


@pytest.mark.parametrize("look", [["set", "reveal", "true"], ["do", "move_on", "p17"]])
@pytest.mark.parametrize("back", [["set", "noise_seed", "42"], link_to(split="shift")])
def test_an_earlier_draw_is_not_new_data(look, back):
    away = [["set", "noise_seed", "7"], ["set", "noise_seed", "8"]]
    quietly = [["set", "noise", "0"], away[0], ["set", "noise", "0.5"], away[1]]
    assert not after(*away, back, split="shift").test_reused
    assert after(look, *away, back, split="shift").test_reused
    assert after(look, *quietly, back, split="shift").test_reused


def test_a_reader_can_reveal_and_redraw_without_end():
    turns = [(["set", "reveal", "true"], ["set", "noise_seed", str(10**9 + n)]) for n in range(120)]
    assert not after(*(event for turn in turns for event in turn), split="shift").test_reused


@pytest.mark.parametrize(
    ("state", "warning"),
    [
        ({"split": "shift", "reveal": True, "test_reused": True}, "second validation set"),
        ({"moves": {"p1": "test"}, "degree": 8}, "The fit is undefined"),
    ],
)
def test_a_warning_stands_next_to_the_numbers(state, warning):
    _, (name, _), (_, note), *_ = ask("show", "capacity", state=state)["panels"]
    assert name == "readout" and warning in note


def test_hidden_rows_have_no_target_in_the_plots_data():
    rows = ask("download", "capacity", state={"split": "shift"}, name="fit.csv")["text"]
    hidden = [row.rpartition('",')[2] for row in rows.splitlines() if "hidden" in row]
    assert hidden == ["0.625,", "0.75,", "0.875,", "1.0,"]
    plot = ask("show", "capacity", state={"split": "shift"})["panels"][0][1]
    assert "target hidden: (0.625, undefined)" in plot


def test_the_numbers_show_the_baselines_that_the_text_quotes():
    honest = lab.run(split="shift", reveal=True).baseline_mse
    leaky = lab.run(split="shift", leaky=True).baseline_mse
    shown = ask("show", "capacity", state={"split": "shift", "leaky": True})["summary"]
    assert f"leaky baseline ≈ {leaky['validation']:.4g}" in shown
    assert f"validation MSE is ≈ {honest['validation']:.4g}" in shown
    shown = ask("show", "capacity", state={"split": "shift", "reveal": True})["summary"]
    assert f"baseline ≈ {honest['test']:.4g}" in shown


def test_moves_are_forgotten_when_undone_or_when_the_split_changes():
    press = ["do", "move_on", "p1"]
    assert after(press, press).moves == {"p1": "test"}
    assert after(press, press, press).moves == {}
    assert after(press, ["set", "split", "shift"]).moves == {}
    assert after(press, ["set", "noise", "1"]).moves == {"p1": "validation"}


@pytest.mark.parametrize(
    ("partition", "reasons"),
    [
        ("validation", ["no training rows", "no baseline"]),
        ("train", ["no validation rows", "nothing is selected"]),
    ],
)
def test_undefined_states_say_why(partition, reasons):
    moves = {f"p{row}": partition for row in range(1, 18)}
    summary = ask("show", "capacity", state={"moves": moves})["summary"]
    assert all(reason in summary for reason in reasons)
