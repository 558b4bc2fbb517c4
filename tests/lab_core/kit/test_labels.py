"""Labels are measured in pixels, against finely sampled curves, on plots of several sizes."""

import html
import re
from itertools import combinations, product

import numpy as np
import pytest

from lab_core.kit import Axis, Line, Plot, Rule, Scatter
from lab_core.kit.catalog import find_lab
from lab_core.kit.plot.cells import CELLS, COLUMNS, Spans
from lab_core.kit.replies.views import panels_of

SIZES = [(276, 165), (276, 230), (700, 220), (700, 340)]
TEXT = re.compile(
    r'<text x="([\d.]+)%" y="([-\d.]+)%" dx="(-?\d)" dy="([-\d.]+)em" text-anchor="(\w+)"'
    r"[^>]*>([^<]*)<"
)
UNIT = {"x": Axis("", (0, 1)), "y": Axis("", (0, 1))}
pytestmark = pytest.mark.filterwarnings("error")


def in_legend(plot):
    return [html.unescape(text) for text in re.findall(r"</svg>([^<]*)</span>", plot.html())]


def text_boxes(plot, width, height):
    """Left, top, right and bottom of 13 px letters, by label."""
    boxes = {}
    for x, y, dx, dy, anchor, text in TEXT.findall(plot.html()):
        length = 8.2 * len(text)  # as in DejaVu Sans, the widest of the usual fonts
        left = (
            float(x) * width / 100 + int(dx) - length * {"start": 0, "middle": 0.5}.get(anchor, 1)
        )
        baseline = float(y) * height / 100 + 13 * float(dy)
        boxes[html.unescape(text)] = np.array([left, baseline - 10, left + length, baseline + 2])
    return boxes


def sampled(across, up):
    """Points of a curve inside the plot, each close to the next."""
    corners = np.array([across, 1 - up]).T.clip(-40, 40)
    lengths = np.nan_to_num(np.hypot(*np.diff(corners, axis=0).T))
    along = np.concatenate([[0], np.cumsum(np.ceil(500 * lengths) + 1)])
    points = np.array([np.interp(np.arange(along[-1] + 1), along, c) for c in corners.T]).T
    return points[(abs(points - 0.5) <= 0.5).all(axis=1)]


def drawn(plot):
    """Each curve's label and points, and the markers, as shares across and down."""
    canvas, _ = plot._draw()
    curves, dots, ends = [], [np.empty((0, 2))], np.array([0.0, 1.0])
    for mark in plot.marks:
        if isinstance(mark, Rule):
            x, y = canvas.x.place([mark.x] * 2), canvas.y.place([mark.y] * 2)
            curves.append((mark.label, sampled(ends, y) if mark.x is None else sampled(x, ends)))
        elif isinstance(mark, Line | Scatter):
            x, rows = canvas.x.place(mark.x), np.atleast_2d(canvas.y.place(mark.y))
            if isinstance(mark, Line):
                curves.append((mark.label, np.concatenate([sampled(x, row) for row in rows])))
            else:
                points = np.array([x, 1 - rows[0]]).T
                dots.append(points[(abs(points - 0.5) <= 0.5).all(axis=1)])
    return curves, np.concatenate(dots)


def distance(box, points):
    outside = np.maximum(np.maximum(box[:2] - points, points - box[2:]), 0)
    return np.hypot(*outside.T).min(initial=np.inf)


def check(plot):
    """Gives how many labels stand on their curves."""
    curves, dots = drawn(plot)
    legend = in_legend(plot)
    for size in SIZES:
        boxes = text_boxes(plot, *size)
        for label, points in curves:
            assert not label or not len(points) or (label in boxes) != (label in legend), label
        for label, box in boxes.items():
            own = np.concatenate([points for name, points in curves if name == label]) * size
            others = np.concatenate([dots[:0], *(p for name, p in curves if name != label)]) * size
            middle = np.tile((box[:2] + box[2:]) / 2, 2)
            assert 0 < distance(box, own) < min(distance(box, others), 16), (label, size)
            assert distance(middle, own) < distance(middle, others), (label, size)
            assert distance(box, dots * size) > 3, (label, size)
            assert (box[:2] > -8).all() and (box[2:] < np.add(size, (14, 3))).all(), (label, size)
        for one, other in combinations(boxes.values(), 2):
            assert (one[2:] < other[:2]).any() or (other[2:] < one[:2]).any()
    return len(boxes)


def random_plot(random):
    marks = []
    for number in range(random.integers(1, 5)):
        start, end = random.uniform(-0.5, 0.4), random.uniform(0.6, 1.5)
        x = np.linspace(start, end, random.choice([5, 40, 300]))
        y = random.uniform() + random.normal(0, 0.4) * (x - 0.5)
        y += random.exponential(0.1) * np.sin(random.exponential(8) * x + number)
        y[random.random(len(x)) < random.choice([0, 0, 0.1])] = np.nan
        x, y = (y, x) if random.random() < 0.15 else (x, y)
        wishes = {"label_at": random.uniform(), "label_below": random.random() < 0.3}
        marks.append(Line(x, y, "abcd"[number] * random.integers(2, 14), **wishes))
    extras = [
        Rule(x=random.uniform(), label="upright"),
        Rule(y=random.uniform(), label="level"),
        Scatter(*random.random((2, 20))),
    ]
    return Plot(marks + [mark for mark in extras if random.random() < 0.3], **UNIT)


def test_on_random_plots_each_label_is_nearest_its_own_curve_or_in_the_legend():
    plots = [random_plot(np.random.default_rng(seed)) for seed in range(150)]
    on_curves = sum(map(check, plots))
    assert on_curves > 2 * sum(len(in_legend(plot)) for plot in plots) > 0


def test_spans_meet_the_cells_of_their_columns():
    random = np.random.default_rng(0)
    cells = np.uint64(1) << random.integers(64, size=COLUMNS, dtype=np.uint64)
    left = random.integers(-2, CELLS, 300)
    right = left + random.choice([3, 20], 300)
    runs = [slice(max(a, 0), min(b, CELLS)) for a, b in zip(left, right, strict=True)]
    spans = Spans(left + 0.0, right + 0.0)
    assert [spans.columns(index) for index in range(300)] == runs
    assert spans.meet(cells).tolist() == [np.bitwise_or.reduce(cells[run]) for run in runs]


def states(**choices):
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


@pytest.mark.parametrize(
    ("name", "visited"),
    [
        ("capacity", states(degree=[0, 1, 2, 5, 8], split=["interleaved", "shift"], noise=[0, 2])),
        ("resample", states(degree=[0, 2, 8], noise=[0, 0.5], draws=[20])),
        ("bases", states(basis=["monomial", "legendre", "bernstein"], degree=[1, 8])),
        ("descent", states(degree=[1, 18, 49, 1000], truncate=[5, 1000], span=[0.5, 1])),
        ("descent", states(degree=[5, 10_000], basis=["chebyshev", "decay"])),
        ("sweep", states(compare=[False, True], whole_peak=[False, True], max_degree=[10_000])),
        ("fit", states(split=["seeded", "ordered"], select=["fixed", "validation"])),
    ],
)
def test_so_it_is_on_the_chapters_plots(name, visited):
    lab = find_lab(name)
    views = [panels_of(lab, lab.schema.make(state), lab.run(**state)) for state in visited]
    assert sum(check(panel) for view in views for panel in view if isinstance(panel, Plot))


@pytest.mark.parametrize("below", [False, True])
def test_with_room_a_label_stands_where_it_was_asked_to(below):
    plot = Plot([Line([0, 1], [0.5, 0.5], "flat", label_at=0.3, label_below=below)], **UNIT)
    left, top, right, _ = text_boxes(plot, 700, 300)["flat"]
    assert ((left + right) / 2, top > 150) == (pytest.approx(210, abs=8), below)


@pytest.mark.parametrize("text", ["long " * 40, "長" * 20])
def test_a_label_wider_than_a_phones_plot_goes_to_the_legend(text):
    plot = Plot([Line([0, 1], [0.5, 0.5], text), Rule(x=0.5, label=text)], **UNIT)
    assert in_legend(plot) == [text, text]


def test_curves_that_run_together_are_named_in_the_legend_of_the_page_and_the_file():
    plot = Plot([Line([0, 1], [0.5, 0.5], "one"), Line([0, 1], [0.5, 0.501], "two")], **UNIT)
    assert (check(plot), in_legend(plot)) == (0, ["one", "two"])
    assert ">one</text>" in plot.svg()
