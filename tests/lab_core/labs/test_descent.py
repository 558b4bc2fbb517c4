"""The descent and sweep labs, against figures found in up to 1,500 bits by other programs."""

import json
from pathlib import Path
from random import Random

import numpy as np
import pytest

from lab_core.kit import finish
from lab_core.kit.protocol import respond
from lab_core.labs import descent, sweep
from lab_core.labs.descent import progress
from lab_core.labs.descent.data import sample, scoring_grid
from lab_core.labs.sweep import model as sweep_model
from lab_core.numerics.basis import Basis
from lab_core.numerics.sizes import root_mean_square
from tests.asking import ask, reply_text
from tests.descent_states import random_requests
from tests.lab_core.numerics.plain_decimal import PlainFit

FIGURES = json.loads(Path(__file__).with_name("descent_figures.json").read_bytes())
SWEPT = {"least_squares_n600", "legendre_minnorm_far_n600"}  # one by one, they take a minute


def tolerance(group):
    return 10.0 ** -min(FIGURES[group]["digits"], 8)


def check_alone(group, cases):
    for state, figures in cases:
        result = descent.lab.run(**state)
        found = {name: getattr(result, name) for name in figures}
        assert found == pytest.approx(figures, rel=tolerance(group), abs=0), state


@pytest.mark.parametrize("group", FIGURES)
def test_one_fit_matches_the_reference(group):
    cases = FIGURES[group]["cases"]
    check_alone(group, cases[:: -(len(cases) // 3)] if group in SWEPT else cases)


@pytest.mark.parametrize("points", [50, 600])
def test_the_sweep_matches_the_reference_at_every_degree(points):
    result = sweep.lab.run(points=points)
    high = np.geomspace(points + 1, 100_000, 20).astype(int).tolist()
    assert result.degrees == [*range(points), *high]
    unchecked = dict(
        zip(result.degrees, zip(result.train_rmse, result.test_rmse, strict=True), strict=True)
    )
    for name in ("least_squares", "legendre_minnorm_near", "legendre_minnorm_far"):
        for state, figures in FIGURES[f"{name}_n{points}"]["cases"]:
            if errors := unchecked.pop(state["degree"], None):
                expected = figures.get("train_rmse", 0), figures["test_rmse"]
                assert errors == pytest.approx(expected, rel=1e-8, abs=0), state
    assert not unchecked
    best = {50: (18, 1241), 600: (41, 76_400)}[points]
    assert (result.best_low.degree, result.best_high.degree) == best
    assert result.best == result.best_low


@pytest.mark.parametrize(
    ("points", "seed", "noise", "decay", "degree", "truncate", "train", "test"),
    [
        (150, 5, 0, 2, 200, 200, 0, 0.12394780664),
        (300, 137, 0, 0, 562, 562, 0, 0.52022098881),
        (400, 2790, 0.1, None, 405, 404, 3.9984807706e56, 2.1234469232e114),
        (600, 11339, 0.1, 1, 2655, 2655, 0, 365003.32970),  # six points within a tight cluster
    ],
)
def test_many_points_past_the_threshold(points, seed, noise, decay, degree, truncate, train, test):
    """The figures solve A Aᵀ α = y in FLINT, with at least 170 bits more than that loses."""
    basis = {"basis": "chebyshev"} if decay is None else {"basis": "decay", "decay": decay}
    result = descent.lab.run(
        points=points, seed=seed, noise=noise, degree=degree, truncate=truncate, **basis
    )
    assert (result.train_rmse, result.test_rmse) == pytest.approx((train, test), rel=1e-8, abs=0)


@pytest.mark.parametrize(("points", "seed"), [(50, 42), (25, 0), (599, 2**32 - 1)])
def test_the_data_are_those_of_numpy(points, seed):
    stream = np.random.RandomState(seed)
    x = 0.7 * (2 * stream.rand(points) - 1)
    signal = np.cbrt(np.cos(np.pi * x - 1) + 0.1 * np.cos(2 * np.pi * x + 1))
    ours = sample(points, seed, 0.3, 0.7)
    assert ours[0].tolist() == x.tolist()
    np.testing.assert_allclose(ours[1], signal + 0.3 * stream.randn(points), rtol=0, atol=1e-14)


def test_every_state_has_numbers_or_a_reason_and_a_view():
    for request in random_requests(Random(1), 120, 8):
        reply = json.loads(reply_text(request))
        assert "error" not in reply, request
        result = reply["result"].get("picked", reply["result"])
        assert (result["train_rmse"] is None) == (result["reason"] is not None), request
        assert not any(word in json.dumps(reply["panels"]) for word in ("nan", "inf%")), request


@pytest.mark.parametrize(
    ("state", "reason"),
    [
        ({"points": 600, "span": 0.05, "degree": 599}, "largest number"),
        ({"points": 600, "span": 0.05, "degree": 8000}, "too crowded"),
        ({"points": 121, "basis": "monomial"}, "at most 120 points"),
    ],
)
def test_an_undefined_fit_says_why(state, reason):
    frame = ask("show", "descent", state=state, result=True)
    assert frame["result"]["test_rmse"] is None
    assert reason in frame["result"]["reason"]
    assert reason in frame["summary"]


def test_values_past_the_largest_double_are_off_the_scale():
    frame = ask("show", "descent", state={"degree": 100_000, "edge": True}, result=True)
    assert frame["result"]["value_just_outside"] is None
    assert "At x = 1.0001: off the scale" in frame["summary"]
    assert "off the scale" in dict(frame["panels"])["edge"]


def test_the_curve_reaches_every_point_however_narrow_its_spike():
    result = descent.lab.run(degree=30_000)
    assert {*zip(result.x, result.y, strict=True)} <= {
        *zip(result.curve.x, result.curve.y, strict=True)
    }
    assert (np.diff(result.curve.x) >= 0).all()


def test_the_legendre_coefficients_add_up_to_the_value_at_one():
    result = descent.lab.run(points=25, span=0.5)
    assert result.coefficient_sum == pytest.approx(0.38982480214145354, rel=1e-8)
    assert result.curve.y[-1] == pytest.approx(0.38982480214145354, rel=1e-8)


def test_a_faint_error_inside_the_span_of_a_modest_fit_is_right():
    state = {"points": 14, "seed": 11, "noise": 0, "span": 0.01, "degree": 138}
    result = descent.lab.run(**state, basis="decay", decay=2)
    grid, signal = scoring_grid()
    inside = abs(grid.points) <= 0.01
    plain = PlainFit(result.x, result.y, Basis("legendre", 2), 138)
    errors = plain.at(grid.points[inside], less=signal[inside])
    assert result.inside_rmse == pytest.approx(root_mean_square(errors), rel=0, abs=1e-12)


def test_coefficients_that_cancel_in_their_sum_give_no_wrong_sum():
    state = {"points": 60, "seed": 1453, "degree": 59}
    result = descent.lab.run(**state)
    (at_one,) = PlainFit(result.x, result.y, Basis("legendre"), 59).at(np.ones(1))
    assert abs(at_one) < 1e-12 * result.coefficient_norm
    assert result.coefficient_sum == pytest.approx(at_one, rel=1e-6)
    state = {"points": 400, "seed": 1771, "noise": 0, "degree": 282}
    frame = ask("show", "descent", state=state | {"basis": "decay", "decay": 1.25}, result=True)
    assert frame["result"]["coefficient_sum"] is None
    assert "all but cancel" in dict(frame["panels"])["table"]


def test_compared_bases_agree_up_to_the_threshold_and_each_with_its_own_fit():
    state = {"points": 15, "seed": 3, "decay": 1.2}
    result = sweep.lab.run(**state, compare=True, max_degree=2000)
    assert set(result.compared) == {"monomial", "chebyshev", "decay"}
    for basis, errors in result.compared.items():
        assert errors[:15] == result.test_rmse[:15]
        alone = descent.lab.run(**state, basis=basis, degree=result.degrees[-1])
        assert errors[-1] == pytest.approx(alone.test_rmse, rel=1e-9)


def test_a_sweep_fills_in_and_its_progress_only_grows(monkeypatch):
    monkeypatch.setattr(progress, "RESULT_SECONDS", 0)
    state = sweep.lab.schema.make({"points": 20, "seed": 77, "max_degree": 20_000})
    steps = list(sweep.lab.compute(state))
    fractions = [step.fraction for step in steps]
    assert min(np.diff([0, *fractions, 1])) > -1e-9
    results = [step.result for step in steps if step.result]
    known = [sum(error is not None for error in result.test_rmse) for result in results]
    assert known == sorted(set(known))  # no result is drawn twice
    assert len(known) > 25
    assert [panel.html() for panel in sweep.lab.view(state, steps[0].result)]


def test_a_sweep_that_was_dropped_halfway_ends_with_the_same_bits(monkeypatch):
    monkeypatch.setattr(progress, "REPORT_SECONDS", 0)
    request = {"op": "run", "lab": "sweep", "state": {"points": 20, "seed": 78}}
    turns = sum(1 for _ in respond(json.dumps(request)))
    whole = reply_text(request)
    for share in (0.1, 0.5, 0.9):
        sweep_model._notebook.cache_clear()
        dropped = respond(json.dumps(request))
        for _ in range(int(share * turns)):
            next(dropped)
        dropped.close()
        assert finish(respond(json.dumps(request))) == whole


def test_a_sweep_says_where_and_why_it_is_undefined():
    frame = ask(
        "show", "sweep", state={"points": 250, "span": 0.01, "max_degree": 400}, result=True
    )
    result = frame["result"]
    lost = [d for d, why in zip(result["degrees"], result["reasons"], strict=True) if why]
    assert [error is None for error in result["test_rmse"]] == [*map(bool, result["reasons"])]
    assert lost[0] < result["threshold"] < lost[-1]
    assert f"degrees from {lost[0]} to" in frame["summary"]


@pytest.mark.parametrize(
    ("degree", "claim"),
    [(30, "the same in every basis"), (49, "passes through them all"), (100, "of all exact fits")],
)
def test_what_is_true_of_a_whole_fit_is_not_said_of_a_truncated_one(degree, claim):
    def note(truncate):
        return ask("show", "descent", state={"degree": degree, "truncate": truncate})["panels"][2][
            1
        ]

    assert claim in note(degree)
    assert claim not in note(5) and "depends on the basis" in note(5)


def test_the_sweeps_data_give_the_true_error_of_a_point_above_the_plot():
    state = {"picked": 49, "max_degree": 49}
    last = ask("download", "sweep", state=state, name="errors.csv")["text"].splitlines()[-1]
    assert last.startswith("shown below,49") and float(last.split(",")[2]) > 1e17
