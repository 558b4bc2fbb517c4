"""The chapter's opening figure."""

from itertools import groupby

import pytest

from lab_core.kit.catalog import find_lab
from lab_core.labs.opening import DEGREES, lab
from tests.asking import ask


def shown(name, degree):
    return ask("show", name, state={"degree": degree})


def test_its_numbers_are_those_of_descent():
    for degree in [*DEGREES, 18, 9999]:
        ours, theirs = lab.run(degree=degree), find_lab("descent").run(degree=degree)
        assert ours.curve.y == theirs.curve.y and ours.y.tolist() == theirs.y.tolist()
        assert ours.degrees == sorted({*DEGREES, degree})
        assert ours.errors[ours.degrees.index(degree)] == ours.test_rmse == theirs.test_rmse


@pytest.mark.parametrize(
    ("degree", "error"), [(1, "≈ 0.6457"), (49, "≈ 1.64×10¹⁷"), (10_000, "≈ 0.2156")]
)
def test_it_prints_them_as_descent_does(degree, error):
    assert (
        f"<b>Error on new points {error}</b>" in dict(shown("opening", degree)["panels"])["errors"]
    )
    assert f"Test RMSE: {error}." in shown("descent", degree)["summary"]


def test_the_story_is_spoken_in_order():
    stories = groupby(DEGREES, lambda degree: shown("opening", degree)["summary"])
    parts = [(story.split()[1], min(degrees)) for story, degrees in stories]
    assert parts == [
        ("line", 1),
        ("bends", 2),
        ("it", 15),
        ("hits", 49),
        ("going,", 100),
        ("still", 500),
    ]


def test_a_degree_between_the_stops_is_described_by_its_own_error():
    """Degree 18 is a lucky dip between two bad fits."""
    assert "predicts better" in shown("opening", 18)["summary"]
    assert "predicts worse" in shown("opening", 19)["summary"]
