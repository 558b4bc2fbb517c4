"""What a plot can draw. A mark has data, a look, and one method that draws it."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, replace
from functools import cached_property
from itertools import chain, cycle, repeat
from math import nan
from typing import Literal

import numpy as np

from lab_core.kit.options import one_of
from lab_core.kit.plot import paths
from lab_core.kit.plot.canvas import Canvas
from lab_core.kit.plot.colour_bar import SHADES, ColourBar
from lab_core.kit.plot.labels import Curve, Label
from lab_core.kit.plot.paint import (
    COLOUR_NAMES,
    SHAPES,
    SWATCH,
    Colour,
    Shape,
    fill,
    markers,
    stroke,
)
from lab_core.kit.plot.scales import Values, floats, span_of
from lab_core.kit.record import record
from lab_core.numerics.arrays import Array

type Dash = Literal["solid", "dashed", "dotted"]

DASHES = {"solid": "", "dashed": ' stroke-dasharray="7 5"', "dotted": ' stroke-dasharray="2 4"'}
SHORT_DASHES = {**DASHES, "dashed": ' stroke-dasharray="5 2"'}  # to fit a swatch
LATER_COLOURS: tuple[Colour, ...] = ("orange", "green", "purple", "red", "teal")
LOOKS = {"colour": (*COLOUR_NAMES, "auto"), "dash": tuple(DASHES), "shape": SHAPES}
ENDS = np.array([0.0, 1.0])


class Mark:
    label = ""
    snug = False  # an automatic range leaves no margin around it

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def extent(self) -> tuple[list[Array], list[Array]]:
        """The x and y values that automatic ranges must hold."""
        return [], []

    def data(self) -> list[Array]:
        """Columns x, y and perhaps a value, for readers who want the numbers."""
        return []


class Tinted(Mark):
    """A mark that gets a colour from its plot if it has none."""

    colour: Colour | Literal["auto"]


def _check_look(mark: Mark) -> None:
    for option, allowed in LOOKS.items():
        if (value := getattr(mark, option, None)) is not None and value not in allowed:
            one_of(allowed, option, value)


@record
class Series(Tinted):
    x: Values
    y: Values
    label: str = ""
    _: KW_ONLY
    colour: Colour | Literal["auto"] = "auto"
    opacity: float = 1

    def __post_init__(self) -> None:
        _ = self._arrays  # so that a fault is reported at the lab's own line
        _check_look(self)

    @cached_property  # a list is slow to convert
    def _arrays(self) -> tuple[Array, Array]:
        x, y = np.asanyarray(self.x), np.asanyarray(self.y)
        if x.ndim != 1 or y.shape[-1:] != x.shape:
            shapes = f"x of shape {x.shape} but y of shape {y.shape}"
            raise ValueError(f"{type(self).__name__} has {shapes}")
        if "U" in (x.dtype.kind, y.dtype.kind):
            raise TypeError('marks take numbers; name them with Axis(ticks={0: "a", 1: "b"})')
        return floats(x), floats(y)

    def extent(self) -> tuple[list[Array], list[Array]]:
        x, y = self._arrays
        return [x], [y]

    def data(self) -> list[Array]:
        x, y = self._arrays
        return [x, y] if y.ndim == 1 else [np.tile(x, len(y)), y.ravel()]

    def _placed(self, canvas: Canvas) -> tuple[Array, Array]:
        x, y = self._arrays
        return canvas.x.place(x), canvas.y.place(y)

    def _faded(self) -> str:
        return "" if self.opacity == 1 else f' opacity="{self.opacity:g}"'


def coloured(marks: list[Mark]) -> list[Mark]:
    """Of series with no colour, the first is blue and each further label takes another."""
    series = [mark for mark in marks if isinstance(mark, Tinted)]
    if all(mark.colour != "auto" for mark in series):
        return marks
    taken = {mark.colour for mark in series}
    free = [colour for colour in LATER_COLOURS if colour not in taken]
    supply = chain(free, cycle(LATER_COLOURS))
    labels = dict.fromkeys(mark.label for mark in series if mark.colour == "auto" and mark.label)
    later: dict[str, Colour] = dict(zip([*labels][1:], supply, strict=False))
    return [
        replace(mark, colour=later.get(mark.label, "blue"))  # type: ignore[type-var]
        if isinstance(mark, Tinted) and mark.colour == "auto"
        else mark
        for mark in marks
    ]


@record
class Line(Series):
    """A curve, labelled where it runs. A two-dimensional y draws one curve for each row."""

    _: KW_ONLY
    width: float = 2
    dash: Dash = "solid"
    shape: Shape | None = None  # a marker at each point
    label_at: float | None = None  # an x; by default, the curve's last visible point
    label_below: bool = False
    shades: Values | None = None  # a number for each row, which gives it a colour on a bar

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.shades is not None:
            shades, rows = floats(self.shades), self._arrays[1]
            if rows.ndim != 2 or shades.shape != rows.shape[:1] or not np.isfinite(shades).all():
                raise ValueError("`shades` needs a two-dimensional y, and a number for each row")

    def draw(self, canvas: Canvas) -> None:
        across, rows = self._placed(canvas)
        look = DASHES[self.dash] + self._faded()
        for up, colour in zip(
            [rows] if rows.ndim == 1 else rows, self._colours(canvas), strict=False
        ):
            canvas.shapes.append(stroke(paths.curve(across, up), colour, self.width, look))
            if self.shape:
                canvas.points.append(markers(paths.dots(across, up), colour, self.shape, 7))
        labelled = self.label and self.shades is None and not np.isnan(rows).all()
        canvas.curves.append(Curve(across, rows, self._label(canvas) if labelled else None))

    def _colours(self, canvas: Canvas) -> Iterable[str]:
        if self.shades is None:
            return repeat(self.colour)
        bar = ColourBar(self.label, span_of(self.shades), SHADES)
        canvas.bars[bar] = None
        return [SHADES[level][0] for level in bar.levels(floats(self.shades))]

    def _label(self, canvas: Canvas) -> Label:
        look = SHORT_DASHES[self.dash] + self._faded()
        swatch = stroke("M0 6h12", self.colour, self.width, look)
        if self.shape:
            swatch += markers("M6 6h.1", self.colour, self.shape, 7)
        goal = 1 if self.label_at is None else canvas.x.place_one(self.label_at)
        return Label(self.label, self.colour, swatch, goal, -1 if self.label_below else 1)


@record
class Scatter(Series):
    _: KW_ONLY
    shape: Shape = "circle"
    size: float = 9
    pinned: bool = False  # draws a point that is out of range at the edge, and one with no y below

    def draw(self, canvas: Canvas) -> None:
        across, up = self._placed(canvas)
        if self.pinned:
            up = np.fmax(up, 0).clip(0, 1)
        canvas.dots.append((across, up))
        path = paths.dots(across, up)
        canvas.points.append(markers(path, self.colour, self.shape, self.size, self._faded()))
        if self.label:
            canvas.legend.append((markers("M6 6h.1", self.colour, self.shape, 9), self.label))


@record
class Based(Series):
    """A series drawn from a base, which is one value or one for each point."""

    _: KW_ONLY
    base: Values = 0

    def extent(self) -> tuple[list[Array], list[Array]]:
        x, y = self._arrays
        return [x], [y, floats(self.base)]

    def _spans(self, canvas: Canvas) -> tuple[Array, Array, Array]:
        across, up = self._placed(canvas)
        return across, np.zeros(up.shape) + canvas.y.place(self.base), up

    def _filled(self, canvas: Canvas, path: str, opacity: float) -> None:
        canvas.shapes.append(fill(path, self.colour, opacity))
        if self.label:
            canvas.legend.append((fill(SWATCH, self.colour, opacity), self.label))


@record
class Stem(Based):
    _: KW_ONLY
    width: float = 1.5
    shape: Shape | None = "circle"

    def draw(self, canvas: Canvas) -> None:
        across, base, up = self._spans(canvas)
        path = paths.uprights(across, base, up)
        canvas.shapes.append(stroke(path, self.colour, self.width, self._faded()))
        if self.shape and len(up) <= paths.COLUMNS // 4:
            canvas.points.append(markers(paths.dots(across, up), self.colour, self.shape, 7))
        if self.label:
            canvas.legend.append((stroke("M6 0v12", self.colour, self.width), self.label))


@record
class Bar(Based):
    _: KW_ONLY
    width: Values = 0.8  # in the units of x: one, or one for each bar

    def extent(self) -> tuple[list[Array], list[Array]]:
        return self._edges(), super().extent()[1]

    def _edges(self) -> list[Array]:
        x, _ = self._arrays
        return [x - floats(self.width) / 2, x + floats(self.width) / 2]

    def draw(self, canvas: Canvas) -> None:
        _, base, up = self._spans(canvas)
        left, right = map(canvas.x.place, self._edges())
        self._filled(canvas, paths.boxes(left, right, base, up), 0.85 * self.opacity)


@record
class Area(Based):
    _: KW_ONLY
    opacity: float = 0.22

    def draw(self, canvas: Canvas) -> None:
        across, base, up = self._spans(canvas)
        known = ~(np.isnan(across) | np.isnan(base) | np.isnan(up))
        there = paths.curve(across[known], up[known])
        back = paths.curve(across[known][::-1], base[known][::-1]).replace("M", "L")
        self._filled(canvas, there + back, self.opacity)


@record
class Rule(Mark):
    """A line across the whole plot, at an x or at a y."""

    _: KW_ONLY
    x: float | None = None
    y: float | None = None
    label: str = ""
    colour: Colour = "grey"
    dash: Dash = "dashed"

    def __post_init__(self) -> None:
        _check_look(self)

    def extent(self) -> tuple[list[Array], list[Array]]:
        return [floats([self.x])], [floats([self.y])]

    def draw(self, canvas: Canvas) -> None:
        upright = self.x is not None
        scale, value = (canvas.x, self.x) if upright else (canvas.y, self.y)
        share = nan if value is None else scale.place_one(value)
        if not 0 <= share <= 1:
            return
        canvas.shapes.append(stroke(paths.rule(share, upright), self.colour, 1, DASHES[self.dash]))
        swatch = stroke(
            "M6 0v12" if upright else "M0 6h12", self.colour, 1, SHORT_DASHES[self.dash]
        )
        label = Label(self.label, self.colour, swatch, 0, 1) if self.label else None
        level = np.array([share, share])
        canvas.curves.append(Curve(level, ENDS, label) if upright else Curve(ENDS, level, label))
