import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lab_core.kit import (
    Area,
    Axis,
    Bar,
    Buttons,
    Draggable,
    HeatMap,
    Line,
    Pick,
    Plot,
    Rule,
    Scatter,
    Stem,
)
from lab_core.kit.display.markup import without_handles
from lab_core.kit.plot import paths
from lab_core.kit.plot.labels import LINE, Label, arrange
from lab_core.kit.plot.scales import Scale, fit_scale, tick_labels
from tests.asking import ask

seeded = settings(derandomize=True, max_examples=150, deadline=None)
scales = st.sampled_from(["linear", "log", "asinh"])
pytestmark = pytest.mark.filterwarnings("error")


def vertices(path):
    return np.array(re.findall(r"-?\d+", path), dtype=int).reshape(-1, 2).cumsum(axis=0)


@seeded
@given(st.lists(st.floats(-1e307, 1e307), max_size=5), scales)
def test_an_automatic_range_holds_the_data_and_has_distinct_ticks(values, kind):
    scale = fit_scale(Axis(scale=kind), [values])
    shares = scale.place([v for v in values if kind != "log" or v > 1e-300])
    assert ((shares > -1e-9) & (shares < 1 + 1e-9)).all()
    labels = tick_labels(scale)
    assert 1 <= len(set(labels.values())) == len(labels) <= 9


@seeded
@given(st.lists(st.tuples(st.floats(), st.floats()), max_size=5), scales)
def test_any_numbers_give_sound_svg(points, kind):
    x, y = np.array(points).reshape(-1, 2).T
    plot = Plot([mark(x, y, "a") for mark in (Line, Scatter, Stem, Bar, Area)], y=Axis(scale=kind))
    ElementTree.fromstring(plot.svg())
    assert not re.search(r"nan|inf\b", plot.html())


@pytest.mark.parametrize(
    ("scale", "value", "share"),
    [
        (Scale("linear", -1, 3), 0, 0.25),
        (Scale("log", 1, 1e4), 10, 0.25),
        (Scale("asinh", -9, 9), 0, 0.5),
    ],
)
def test_scales_place_and_invert(scale, value, share):
    assert scale.place(value) == pytest.approx(share)
    assert scale.value_at(share) == value


def test_a_long_curve_is_thinned_but_keeps_its_spikes():
    up = np.full(100_000, 0.5)
    up[[12_345, 77_777]] = 1, 0
    points = vertices(paths.curve(np.linspace(0, 1, len(up)), up))
    assert len(points) <= 2 * paths.COLUMNS + 4
    assert [247, 0] in points.tolist() and [1556, paths.GRID] in points.tolist()


def test_a_large_cloud_is_thinned_but_keeps_its_outliers():
    across, up = np.random.default_rng(0).uniform(0, 0.6, (2, 200_000))
    across[-1] = up[-1] = 0.9
    points = vertices(paths.dots(across, up).replace("h-.1", "").replace(".1", ""))
    assert len(points) <= paths.MOST_DOTS and [1800, 200] in points.tolist()


def test_a_gap_breaks_a_curve():
    assert (
        paths.curve(np.linspace(0, 1, 5), np.array([0, 0, np.nan, 1, 1]))
        == "M0 2000l500 0M1500 0l500 0"
    )


def test_a_heat_map_puts_row_zero_at_the_bottom():
    svg = Plot([HeatMap([[1, 1], [0, -1]])], x=Axis("", (-0.5, 1.5)), y=Axis("", (-0.5, 1.5))).svg()
    assert 'd="M0 2000H2000V1000H0z" class="blue"' in svg
    assert 'd="M1000 1000H2000V0H1000z" class="orange"' in svg


def test_mismatched_lengths_are_named():
    with pytest.raises(ValueError, match=r"Line has x of shape \(2,\) but y of shape \(3,\)"):
        Line([1, 2], [1, 2, 3])


def test_a_readers_text_stays_text():
    state = {"title": '=<img src="x">\x01&'}
    frame = ask("show", "sample", state=state)
    assert "<img" not in frame["controls"] + "".join(html for _, html in frame["panels"])
    svg = ElementTree.fromstring(ask("download", "sample", state=state, name="plot.svg")["text"])
    assert '=<img src="x"> &' in svg.itertext()
    assert "\n\"'=<img" in ask("download", "sample", state=state, name="plot.csv")["text"]


def test_a_static_plot_loses_its_handles_and_nothing_else():
    line = Line([0, 1], [0, 1], '<div data-pick="x"></div>')
    handles = [Pick("size", [0, 1]), Buttons([0], [0], keys="a", labels=[">"], action=len)]
    assert without_handles(Plot([line, *handles]).html()) == Plot([line]).html()
    assert "<button" not in without_handles(Plot([Draggable("p", [(0, 0)])]).html(downloads=False))


def test_a_label_steps_clear_of_points_and_of_other_labels():
    def heights(*marks):
        flat = Line([0, 1], [0.5, 0.5], "flat")
        svg = Plot([flat, *marks], x=Axis("", (0, 1)), y=Axis("", (0, 1))).svg()
        return re.findall(r'y="([\d.]+)%"[^>]*>flat<', svg)

    assert heights() == ["50"]
    assert heights(Scatter([0.98], [0.55])) == ["45"]
    assert heights(Line([0, 1], [0.5, 0.5], "flat")) == ["50", "41.5"]
    assert heights(Rule(y=0.54)) == ["46"]
    assert heights(Scatter([0.89], [0.61])) == ["39"]  # it reaches the text only on a phone


@pytest.mark.parametrize(("below", "height"), [(False, "40"), (True, "60")])
def test_a_label_in_a_dip_is_not_crossed_by_its_own_curve(below, height):
    x = np.arange(101) / 100
    y = 0.5 + np.minimum(2 * abs(x - 0.5), 0.1) * (-1 if below else 1)
    dip = Line(x, y, "a long label", label_at=0.5, label_below=below)
    svg = Plot([dip], x=Axis("", (0, 1)), y=Axis("", (0, 1))).svg()
    assert re.findall(r'y="([\d.]+)%"[^>]*>a long label<', svg) == [height]


def test_a_bundles_label_stands_above_all_its_curves():
    bundle = Line([0, 1], [[0.6, 0.6], [None, None], [0.2, 0.2]], "bundle")
    svg = Plot([bundle], x=Axis("", (0, 1)), y=Axis("", (0, 1))).svg()
    assert re.findall(r'y="([\d.]+)%"[^>]*>bundle<', svg) == ["40"]


def test_a_label_is_centred_rather_than_climb_its_curve():
    x = np.arange(101) / 100
    step = x, np.where(x < 0.3, 0.0, 0.2)
    [label] = arrange([Label(0, 0.1, "ten places", "blue", 1, 1, step)], [])
    assert (label.up, label.extent()) == (0, pytest.approx((0, 0.26), abs=1e-6))


def test_a_label_with_no_room_above_its_curve_goes_below():
    column = np.full(20, 0.5), np.linspace(0.5, 1, 20)
    [label] = arrange([Label(0.5, 0.5, "curve", "blue", lean=0, lift=1)], [column])
    assert (label.up, label.lift) == (0.5, -1)


@seeded
@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1), st.sampled_from([-1, 1])), max_size=5))
def test_labels_stay_in_the_plot_and_off_each_other(spots):
    placed = arrange(
        [Label(up, across, "a label", "ink", 0, lift) for up, across, lift in spots], []
    )
    assert all(0 <= end <= 1 for label in placed for end in (label.middle, *label.extent()))
    for one, other in combinations(placed, 2):
        beside = one.extent()[1] <= other.extent()[0] or other.extent()[1] <= one.extent()[0]
        assert beside or abs(one.middle - other.middle) > LINE - 1e-6
