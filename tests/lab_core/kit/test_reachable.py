from collections.abc import Mapping
from dataclasses import dataclass

import pytest

from lab_core.kit import assignment, choice, file, integer, log_number, number, points, text, toggle
from lab_core.kit.catalog import find_lab
from lab_core.kit.replies.abridged import abridged, difference_from
from lab_core.kit.replies.canonical import canonical
from lab_core.kit.replies.checks import OutOfSteps, at_most
from lab_core.kit.state.reachable import reachable_states
from lab_core.kit.state.schema import Schema
from lab_core.numerics.work import stage


@dataclass(frozen=True)
class State:
    size: int = integer(3, 1, 9)
    rate: float = log_number(1, 0.003, 70)
    damping: float = number(0.5, 0.1, 0.7, step=0.25, when=lambda state: state.kind == "damped")
    kind: str = choice("free", ["free", "damped"])
    loud: bool = toggle()
    column: str = text(options=lambda state: {f"c{n}": "" for n in range(state.size)})
    table: str = file()
    knots: tuple = points([(0, 0), (1, 1)], x=(0, 2), y=(-1, 1))
    moves: Mapping = assignment(["a", "b"], ["up", "down"])


def test_every_end_and_choice_is_reached_where_its_control_shows():
    states = list(reachable_states(Schema(State)))
    for state in (
        {"size": 9},
        {"rate": 0.003},
        {"kind": "damped", "damping": 0.7},
        {"loud": True},
        {"column": "c2"},
        {"knots": [[2, -1], [1, 1]]},
        {"moves": {"a": "down", "b": "down"}},
    ):
        assert state in states
    assert any(state.get("size") == 9 and state.get("column") == "c8" for state in states)


def test_the_states_are_valid_and_always_the_same():
    schema = Schema(State)
    states = list(reachable_states(schema))
    assert len({repr(schema.make(state)) for state in states[-6:]}) == 6
    assert all(map(schema.make, states)) and states == list(reachable_states(schema))


def test_work_is_given_up_at_the_same_step_each_time():
    def steps_taken():
        taken = []
        with pytest.raises(OutOfSteps), at_most(50):
            taken.extend(stage(iter(range(1000)), 0, 1))
        return len(taken)

    assert steps_taken() == steps_taken() == 50
    with pytest.raises(OutOfSteps), at_most(1000):
        find_lab("sweep").run(points=600, seed=987)
    with at_most(20_000):  # drawing random numbers is no work to speak of
        find_lab("resample").run(draws=2000)


@pytest.mark.parametrize(
    ("change", "path"),
    [
        ({"result": [*range(999), -1]}, "result.[999]"),
        ({"result": [0, -1, *range(2, 1000)]}, "hash"),
        ({"panels": [["", '<b x="1">8</b>']]}, "panels[0]"),
        ({"panels": [["", '<b x="2">7</b>']]}, "hash"),
        ({"controls": "other"}, "hash"),
        ({"files": {"a.csv": "int64 2"}}, "files.a.csv[0]"),
        ({"files": {"a.csv": "int32 1"}}, None),
    ],
)
def test_an_abridged_frame_misses_no_difference(change, path):
    frame = {"link": "v1", "controls": "", "panels": [["", '<b x="1">7</b>']]}
    frame |= {"result": list(range(1000)), "files": {"a.csv": "int64 1"}}
    kept = abridged(canonical(frame))
    found = difference_from(kept, canonical(frame | change), None)
    assert len(kept) < 600 and (found and found.path) == path
