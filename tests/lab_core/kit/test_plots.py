import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lab_core.kit import (
    Annotation,
    Area,
    Axis,
    Bar,
    Buttons,
    Draggable,
    HeatMap,
    Histogram,
    Line,
    Pick,
    Plot,
    Scatter,
    Stem,
)
from lab_core.kit.plot import paths
from lab_core.kit.plot.colour_bar import SEQUENTIAL, SHADES
from lab_core.kit.plot.memory import LONGEST, remembered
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


@pytest.mark.parametrize("shape", [(), 0, 5, (2, 3), LONGEST + 1])
def test_a_remembered_function_follows_the_contents_of_its_arrays(shape):
    difference = remembered(lambda a, b: (a - b).tolist())
    a, b = np.ones(shape), np.zeros(shape)
    for step in (0, 0, 1, -1):
        b += step
        assert difference(a, b) == (a - b).tolist() and difference(b, a) == (b - a).tolist()


def test_a_curve_leaves_out_steps_of_no_length():
    across, up = np.array([0, 0, 0.5, 0.5, 0.5, 0.5]), np.array([1, 1, 1, 1, 0.995, 0.995])
    assert paths.curve(across, up) == "M0 0l1000 0 0 10"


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


def test_each_cell_of_a_heat_map_has_the_colour_of_its_value_on_the_bar():
    values = np.random.default_rng(0).integers(0, 25, (8, 10)) // 6 * 6.0
    values[2, 3] = np.nan
    svg = Plot([HeatMap(values + 100, colours="sequential", range=(100, 124))]).svg()
    painted = np.full(values.shape, np.nan)
    for path, colour in re.findall(r'<path d="([^"]*)" color="(#\w+)"', svg):
        for left, bottom, right, top, _ in np.array(re.findall(r"\d+", path), int).reshape(-1, 5):
            rows, columns = (
                slice(8 - bottom // 250, 8 - top // 250),
                slice(left // 200, right // 200),
            )
            painted[rows, columns] = SEQUENTIAL.index((colour, 1))
    np.testing.assert_array_equal(painted, values)
    assert re.findall(r'<rect x="14"[^>]*color="(#\w+)"', svg) == [c for c, _ in SEQUENTIAL]
    assert '<text x="29" y="16.67%" dy=".35em">120</text>' in svg


@seeded
@given(st.lists(st.floats(-1e300, 1e300) | st.just(np.nan), min_size=1, max_size=6))
def test_any_numbers_give_sound_heat_maps_and_histograms(values):
    marks = [HeatMap([values]), HeatMap([values], colours="sequential"), Histogram(values)]
    for mark in marks:
        plot = Plot([mark], aspect="equal", title="<T>")
        ElementTree.fromstring(plot.svg())
        assert not re.search(r"nan|inf\b", plot.html())
    assert marks[2].data()[1].sum() == np.isfinite(values).sum()


@seeded
@given(
    st.lists(st.integers(-40, 40).map(lambda n: n / 4), max_size=30),
    st.sampled_from([1, 7, "sturges", [-1, 0, 3]]),
    st.sampled_from([None, (-2, 2)]),
    st.booleans(),
)
def test_a_histogram_counts_as_numpy_does(values, bins, ends, density):
    values = [*values, 0.5]
    mark = Histogram([*values, np.nan], bins=bins, range=ends, density=density)
    heights, edges = np.histogram(values, bins, ends, density)
    assert np.allclose(mark.data(), [(edges[1:] + edges[:-1]) / 2, heights])


@pytest.mark.parametrize(("faces", "heights"), [(6, [50] * 6), (48, [50] * 48), (60, [100] * 30)])
def test_fair_dice_give_a_level_histogram(faces, heights):
    assert Histogram(np.repeat(np.arange(faces), 50)).data()[1].tolist() == heights


@pytest.mark.parametrize(("limit", "room"), [(1, "1"), (60_000, "1.5"), (3e-7, "1.5")])
def test_a_colour_bar_has_room_for_its_longest_number(limit, room):
    assert f'"--bars:{room}"' in Plot([HeatMap([[-limit, limit]])]).html()


@pytest.mark.parametrize(("x", "y"), [(1, 4), (4, 1)])
def test_the_short_side_of_a_sliver_has_two_ticks(x, y):
    plot = Plot([], x=Axis("", (0, x)), y=Axis("", (0, y)), aspect="equal")
    assert sorted(re.findall(r">([\d.]+)</text>", plot.html())) == [*"0011234"]


def test_masked_values_are_not_shown():
    values = np.ma.masked_equal([1, 2, 999], 999)
    for mark in (Line([0, 1, 2], values), HeatMap(values[None]), Histogram(values)):
        assert np.nanmax(mark.data()) == 2


@pytest.mark.parametrize("ends", [[0, 5, 10], np.arange(3), (0, None), 5])
def test_a_range_is_its_two_ends(ends):
    for make in (
        lambda: HeatMap([[1, 2, 3]], x=ends),
        lambda: HeatMap([[1, 2, 3]], colours="sequential", range=ends),
        lambda: Histogram([1], range=ends),
        lambda: Axis("", ends),
    ):
        with pytest.raises(ValueError, match="is its two ends"):
            make()
    assert HeatMap([[1, 2]], x=np.array([0, 4])).data()[0].tolist() == [1, 3]


@pytest.mark.parametrize(("x", "y"), [((0, 1), (0, 1)), ((0, 30), (5, 6)), ((0, 1), (0, 9))])
def test_equal_units_give_a_diagonal_of_the_true_slope(x, y):
    svg = Plot([Line(x, y)], aspect="equal").svg()
    size = re.search(r'<svg x="76" y="60" width="(\d+)" height="(\d+)"', svg).groups()
    across, down = np.diff(vertices(re.search(r'd="(M[^"]*)', svg)[1]), axis=0)[0] * np.array(
        size, int
    )
    assert -down / across == pytest.approx(np.ptp(y) / np.ptp(x), rel=0.01)
    assert min(map(int, size)) > 300


def test_a_family_of_curves_is_shaded_by_its_numbers():
    svg = Plot([Line([0, 1], np.eye(3, 2), "time", shades=[0, 8, 2])]).svg()
    assert re.findall(r'<path [^>]*color="(#\w+)"', svg) == [SHADES[n][0] for n in (0, 24, 6)]
    assert ">time</text>" in svg


def test_an_annotation_turns_inward_and_is_listed():
    plot = Plot([Annotation(1, 1, "the very end")], x=Axis("", (0, 1)), y=Axis("", (0, 1)))
    assert 'x="100%" y="0%" dx="-4" dy="1.71em" text-anchor="end"' in plot.html()
    assert "the very end: (1, 1)" in plot.html()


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
    assert Plot([line, *handles]).still() == Plot([line]).html()
    assert "<button" not in Plot([Draggable("p", [(0, 0)])]).still(downloads=False)


def test_a_pinned_point_is_drawn_at_the_edge_and_listed_as_it_is():
    plot = Plot([Scatter([0, 1], [None, 7], "far", pinned=True)], y=Axis("y", (-3, 3)))
    dots = re.search(r'd="(m[^"]*)"', plot.svg())[1].replace("h-.1", "").replace(".1", "")
    assert vertices(dots)[:, 1].tolist() == [paths.GRID, 0]
    assert plot.csv().split()[1:] == ["far,0.0,", "far,1.0,7.0"]
