import json
from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lab_core import kit
from lab_core.kit import Refused
from lab_core.kit.replies.events import apply_event
from lab_core.kit.state.fields import read_number
from lab_core.kit.state.schema import Schema
from lab_core.labs.descent import lab as descent
from tests.asking import ask
from tests.lab_core.kit.sample import lab

schema = lab.schema
seeded = settings(derandomize=True, max_examples=100, deadline=None)
states = st.fixed_dictionaries(
    {
        "size": st.integers(1, 10),
        "gain": st.floats(-1, 1),
        "rate": st.floats(0.01, 100),
        "seed": st.integers(0, 2**32 - 1),
        "slow": st.booleans(),
        "title": st.text(max_size=30),
        "knots": st.lists(st.tuples(st.floats(0, 4), st.floats(0.5, 4)), max_size=4),
    }
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda parts: st.lists(parts, max_size=3) | st.dictionaries(st.text(), parts, max_size=3),
    max_leaves=5,
)


@seeded
@given(states)
def test_a_link_restores_its_state(values):
    state = schema.make(values)
    assert schema.open(schema.link(state), {}) == state


@seeded
@given(st.sampled_from(list(schema.fields)), json_values, st.text())
def test_any_value_is_taken_or_refused_by_name(name, value, text):
    for candidate in (value, schema.fields[name].read(text)):
        try:
            assert schema.open(schema.link(schema.make({name: candidate})), {})
        except Refused as refusal:
            assert f"({name}) accepts" in str(refusal)


@pytest.mark.parametrize(
    "text", ["", "abc", "1,5", "11", "2.5", "nan", "1e999", "1_0", "٣", "9" * 5000]
)
def test_a_mistyped_number_is_refused(text):
    error = ask("show", "sample", events=[["set", "size", text]])["error"]
    assert error.startswith("Size (size) accepts a whole number from 1 to 10, not ")
    assert len(error) < 120


@pytest.mark.parametrize("text", [" 4 ", "4.0", "+4", "4e0"])
def test_numbers_are_read_as_people_type_them(text):
    assert "size=4&" in ask("show", "sample", events=[["set", "size", text]])["link"]


@pytest.mark.parametrize("text", ["10,000", "10 000", "10\u202f000", "10⁴", "1×10⁴", "10,000.0"])
def test_numbers_are_read_as_the_chapter_writes_them(text):
    assert apply_event(descent, descent.state(5), ["set", "degree", text]).degree == 10_000


@pytest.mark.parametrize("text", ["1,5", "0,500", "10,00", "1,0000", ",100", "1,500"])
def test_a_comma_that_may_be_a_decimal_mark_is_not_dropped(text):
    assert read_number(text) == text


def test_a_point_that_may_group_thousands_is_not_read_as_a_decimal_mark():
    error = ask("show", "descent", events=[["set", "degree", "10.000"]])["error"]
    assert error.endswith('not "10.000".')
    assert (read_number("1.000"), read_number("10.0", whole=True)) == (1, 10)


def test_what_a_lab_prints_can_be_typed():
    for value in (-1.684, 25_000, 1.64e17, -1e-8, 1e12, -3.5e-120):
        assert read_number(kit.rounded(value), whole=True) == value


def test_an_undo_restores_private_values_and_a_link_leaves_them():
    def notes(*restored):
        request = {"link": "v1", "private": {"notes": "new"}, "events": [["open", "v1", *restored]]}
        return ask("show", "sample", **request).get("private")

    assert notes() is None
    assert notes({"notes": "old"}) == {"notes": "old"}
    assert notes({"notes": None}) == {"notes": ""}


def test_a_version_one_link_keeps_its_meaning():
    link = "v1&degree=5&noise=0.25&noise_seed=7&split=seeded&moves=p1:test,p10:train&leaky=true"
    state = {"degree": 5, "noise": 0.25, "noise_seed": 7, "split": "seeded", "leaky": True}
    state["moves"] = {"p1": "test", "p10": "train"}
    assert ask("show", "capacity", link=link) == ask("show", "capacity", state=state)


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("v3&size=1", 'version "v3"'),
        ("v1&colour=red", 'no field "colour"'),
    ],
)
def test_bad_links_name_their_fault(link, cause):
    assert cause in ask("show", "sample", link=link)["error"]


def test_a_link_is_written_and_read_up_to_its_limit_and_no_further():
    @dataclass(frozen=True)
    class Essay:
        words: str = kit.text(limit=30_000)

    essay = Schema(Essay)
    longest = essay.link(Essay("a" * 19_986))
    assert len(longest) == 20_000
    assert essay.open(longest, {}) == Essay("a" * 19_986)
    with pytest.raises(Refused, match="longer than 20,000"):
        essay.open(longest + "a", {})
    with pytest.raises(Refused, match="more than 20,000"):
        essay.link(Essay("é" * 4000))


def test_private_fields_travel_beside_the_link():
    frame = ask("show", "sample", events=[["file", "notes", "c2VjcmV0", "a.txt"]])
    assert frame["private"] == {"notes": "secret"}
    assert "secret" not in frame["link"] + frame["controls"]
    saved = ask(
        "download", "sample", link=frame["link"], private=frame["private"], name="notes.txt"
    )
    assert saved == {"text": "secret"}


def test_a_link_never_sets_a_private_field():
    frame = ask("show", "sample", link="v1&notes=theirs", private={"notes": "mine"})
    assert "mine" in frame["summary"]
    assert "theirs" not in str(ask("show", "sample", link="v1&notes=theirs"))


@pytest.mark.parametrize(("encoded", "cause"), [("AAAA" * 20, "larger"), ("/w==", "utf-8")])
def test_a_refused_file_takes_the_place_of_the_one_before(encoded, cause):
    event = ["file", "notes", encoded, "b.txt"]
    frame = ask("show", "sample", link="v1", private={"notes": "first"}, events=[event])
    assert (frame["private"], len(frame["panels"])) == ({"notes": ""}, 1)
    assert frame["summary"].startswith("“b.txt” was not read.")
    assert cause in frame["summary"]


def test_numbered_private_values_are_sent_once():
    def show(number, **rest):
        return ask("show", "sample", link="v1", private_number=number, **rest)

    assert show(1) == {"resend": True}
    frame = show(1, private={"notes": "first"})
    assert "first" in frame["summary"]
    assert show(1) == frame
    assert show(2) == {"resend": True}
    assert "second" in show(2, private={"notes": "second"})["summary"]
    assert show(1) == {"resend": True}


def test_an_action_cannot_leave_the_declared_range():
    assert "accepts" in ask("show", "sample", state={"size": 10}, events=[["do", "grow"]])["error"]


def test_a_drag_is_placed_by_the_scale_and_kept_in_its_box():
    drag = ["drag", "knots", 1, ["linear", 0, 8], ["log", 0.1, 10], 0.9, 0.5]
    assert ask("show", "sample", events=[drag])["link"].endswith("knots=1:1,4:1&.end")


def test_unusable_states_are_kept_and_refused_ones_are_not():
    assert ask("show", "sample", state={"size": 7}) == {"error": "Seven is unlucky."}
    assert "Eight needs" in json.dumps(ask("show", "sample", state={"size": 8})["panels"])
    assert ask("run", "sample", state={"size": 8}) == {"error": "Eight needs another edit."}
