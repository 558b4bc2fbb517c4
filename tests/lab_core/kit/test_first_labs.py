"""What a newcomer writes either works or is told how to mend."""

from dataclasses import dataclass

import numpy as np
import pytest

from lab_core.kit import (
    Action,
    Axis,
    Bar,
    Buttons,
    Draggable,
    HeatMap,
    Lab,
    Line,
    Plot,
    Readout,
    Refused,
    Scatter,
    catalog,
    choice,
    integer,
    number,
    points,
    text,
)
from lab_core.kit.replies.controls import draw_controls
from tests.asking import ask

X = [1, 2]


@dataclass(frozen=True)
class State:
    size: int = integer(1, 0, 9)
    knots: tuple = points(np.zeros((2, 2)), x=(0, 1), y=(0, 1))


def make(view=lambda state, result: [], state=State, **options):
    return Lab(title="First", state=state, compute=lambda state: {}, view=view, **options)


@pytest.fixture
def request_of(monkeypatch):
    def request_of(panels, op="show", **rest):
        monkeypatch.setitem(catalog._found, "first", make(lambda state, result: panels))
        return ask(op=op, lab="first", **rest)

    return request_of


def test_a_view_may_return_one_panel(request_of):
    assert request_of(Readout({"a": np.float32(1 / 3)}))["summary"] == "a: 0.3333."


def test_each_plot_downloads_its_own_data(request_of):
    plots = [Plot([Line(X, X, "early")]), Plot([Line(X, X, "late")])]
    assert 'data-download="plot-2.csv"' in request_of(plots)["panels"][1][1]
    assert "early" in request_of(plots, "download", name="plot.csv")["text"]
    assert "late" in request_of(plots, "download", name="plot-2.csv")["text"]


def test_labelled_series_differ_in_colour():
    html = Plot([Line(X, X, "a"), Line(X, X, "b"), Line(X, X, "c", colour="orange")]).html()
    assert all(f'class="{colour}"' in html for colour in ("blue", "green", "orange"))


def test_a_heat_map_shades_around_its_centre():
    html = Plot([HeatMap([[290, 300]], centre=295)]).html()
    assert all(part in html for part in ('class="orange"', 'class="blue"', ">290<", ">300<"))


def test_a_sliders_stops_may_be_an_array():
    @dataclass(frozen=True)
    class Stopped:
        rate: float = number(1, 0, 2, stops=lambda state: np.linspace(0, 2, 5))

    assert 'data-stops="0 0.5 1 1.5 2"' in draw_controls(make(state=Stopped), Stopped())


def test_a_menus_options_may_be_pairs():
    @dataclass(frozen=True)
    class Paired:
        tree: str = text("a", options=lambda state: [("a", "Ash"), ["b", "Box"]])

    assert '<option value="b">Box</option>' in draw_controls(make(state=Paired), Paired())


@pytest.mark.parametrize(("key", "sent"), [([0, 1], "[0,1]"), (1, "1"), (True, "true")])
def test_a_buttons_key_may_be_any_json_value(key, sent):
    html = Plot([Buttons([0], [0], keys=[key], labels=["cell"], action=make)]).html()
    assert f'make&quot;,{sent}]"' in html


def test_a_mark_can_be_extended_by_a_frozen_dataclass():
    @dataclass(frozen=True)
    class Thick(Line):
        width: float = 7

    assert Plot([Thick(X, X)]).html() == Plot([Line(X, X, width=7)]).html()
    assert Thick(X, X) == Thick([1, 2], [1, 2])


def test_views_compare_by_value():
    def view(y):
        return [Plot([Line((1, 2), y, "a")], x=Axis("t", (0, 3))), Readout({"a": 1})]

    assert view((3, 4)) == view((3, 4)) != view((3, 5))


def test_a_replay_step_that_does_not_suit_a_state_leaves_that_state_usable():
    @dataclass(frozen=True)
    class Range:
        low: int = integer(0, 0, 9)
        high: int = integer(9, 0, 9)

        def __post_init__(self):
            if self.low > self.high:
                raise Refused("The range is empty.")

    lab = make(state=Range, replay={"Narrow": {"high": 2}, "Wide": {"high": 9}})
    assert 'aria-current="step">Wide' in draw_controls(lab, Range(low=5))


def test_a_state_takes_numpys_numbers():
    assert make().schema.make({"size": np.argmax([0, 0, 1])}).size == 2


@pytest.mark.parametrize(
    ("panels", "message"),
    [
        (None, "must return or yield panels"),
        ([Line(X, X)], "view gave a Line"),
        ([Plot([Draggable("nots", [(0, 0)])])], "nots"),
        ([Plot([Draggable("size", [(0, 0)])])], "needs a points() field"),
        ([Plot([Buttons(X, X, keys="ab", labels="ab", action=make)])], "Action(make)"),
    ],
)
def test_a_wrong_view(request_of, panels, message):
    assert message in request_of(panels)["error"]


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda: number(5, 0, 2), "the default must be a number from 0 to 2, not 5"),
        (lambda: number(1, 0, 2, play="twice"), "no way to play 'twice'; use loop or once"),
        (lambda: number(1, 0, 2, seconds=3), "for a field with `play`"),
        (lambda: integer(1, 0, 2, lable="n"), "no option 'lable'; use default, .* stops, label, "),
        (lambda: Line(X, X, color="red"), "Line has no option 'color'; use x, y, label, colour, "),
        (lambda: Line(X, X, dash="--"), "use solid, dashed or dotted"),
        (lambda: Line(X, X, colour="k"), "use blue, orange, "),
        (lambda: Line(X, X, shades=X), "two-dimensional y"),
        (lambda: HeatMap([X], colours="jet"), "use diverging or sequential"),
        (lambda: HeatMap([X], range=(0, 1)), "takes `centre` and `limit`"),
        (lambda: HeatMap([[1j]]), "complex"),
        (lambda: Plot([], aspect=1), "use auto or equal"),
        (lambda: Plot([], aspect="equal", y=Axis(scale="log")), "two linear axes"),
        (lambda: choice(1, [1, 2]), "are texts"),
        (lambda: make(state=type("Bare", (), {})), "@dataclass"),
        (lambda: make(state=State()), "must be a class"),
        (lambda: make(actions=[make]), "give each action as"),
        (lambda: make(actions=[Action(lambda s: s), Action(lambda s: s)]), "name of its own"),
        (lambda: Plot(Line(X, X)), "list of marks"),
        (lambda: Axis("y", scale="logarithmic"), "no scale"),
        (lambda: Plot([Scatter(X, X, shape="star")]).html(), "no shape"),
        (lambda: Line(X, np.fft.fft(X)), "complex"),
        (lambda: Bar(["a", "b"], X), "ticks="),
    ],
)
def test_a_wrong_declaration(write, message):
    with pytest.raises((TypeError, ValueError), match=message):
        write()


@pytest.mark.parametrize("scale", ["linear", "log", "asinh"])
def test_a_range_that_overflowed_is_drawn(scale):
    assert "<path" in Plot([Line(X, X)], y=Axis("y", (1, np.inf), scale=scale)).html()


@pytest.mark.parametrize("value", [-1.7e308, 1.7e308])
def test_one_huge_point_is_drawn(value):
    assert "<path" in Plot([Scatter([value], [value])]).html()
