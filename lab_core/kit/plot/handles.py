"""Marks that the reader can operate, by pointer and by keyboard."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY
from functools import lru_cache

from lab_core.kit.display.markup import escape, event, tag
from lab_core.kit.display.numbers import exact
from lab_core.kit.display.tex import label_text
from lab_core.kit.plot.canvas import Canvas
from lab_core.kit.plot.marks import Mark, Scatter
from lab_core.kit.plot.paint import Colour, percent
from lab_core.kit.plot.paths import within
from lab_core.kit.plot.scales import Values, floats
from lab_core.kit.record import record
from lab_core.kit.state.fields import write_number
from lab_core.kit.words import say
from lab_core.numerics.arrays import Array


def _handles(canvas: Canvas, x: Values, y: Values, attributes: Iterable[str]) -> None:
    across = within(canvas.x.place(x), 0, 1).tolist()
    down = within(1 - canvas.y.place(y), 0, 1).tolist()
    canvas.overlays += [
        f'<button type="button" style="left:{percent(left)};top:{percent(top)}" {own}></button>'
        for left, top, own in zip(across, down, attributes, strict=True)
    ]


def _roving(label: str, action: str, key: object, first: bool) -> str:
    sends, stop = escape(event("do", action, key)), 0 if first else -1
    return f'title="{escape(label)}" data-event="{sends}" data-roving tabindex="{stop}"'


# An edit moves the buttons, and seldom changes them. Only a text is sure to suit a cache.
_roving_by_text = lru_cache(maxsize=256)(_roving)


@record
class Buttons(Mark):
    """An unseen button on each point, which calls `action(state, key)`.

    The group is one tab stop, and the arrow keys move within it.
    """

    x: Values
    y: Values
    _: KW_ONLY
    keys: Sequence[str]
    labels: Sequence[str]
    action: Callable[..., object]

    def draw(self, canvas: Canvas) -> None:
        name = self.action.__name__
        attributes = [
            (_roving_by_text if isinstance(key, str) else _roving)(
                label_text(label), name, key, index == 0
            )
            for index, (key, label) in enumerate(zip(self.keys, self.labels, strict=True))
        ]
        _handles(canvas, self.x, self.y, attributes)


@record
class Draggable(Mark):
    """The points of a `points` field: Draggable("knots", state.knots)."""

    field: str
    points: Sequence[tuple[float, float]]
    label: str = ""
    _: KW_ONLY
    colour: Colour = "orange"

    def data(self) -> list[Array]:
        return list(floats(self.points).reshape(-1, 2).T)

    def extent(self) -> tuple[list[Array], list[Array]]:
        x, y = self.data()
        return [x], [y]

    def draw(self, canvas: Canvas) -> None:
        x, y = self.data()
        Scatter(x, y, self.label, colour=self.colour, shape="ring", size=15).draw(canvas)
        attributes = []
        for index, (px, py) in enumerate(self.points):
            title = say("plot.point", number=index + 1, x=exact(px), y=exact(py))
            sends = event("drag", self.field, index, canvas.x, canvas.y)
            attributes.append(f'title="{escape(title)}" data-drag="{escape(sends)}"')
        _handles(canvas, x, y, attributes)


@record
class Pick(Mark):
    """A click on the plot sets a field to the nearest of these x values.

    The field's own control does the same by keyboard.
    """

    field: str
    values: Sequence[float]

    def draw(self, canvas: Canvas) -> None:
        shares = canvas.x.place(self.values).tolist()
        picker = tag(
            "div",
            "",
            data_pick=event("set", self.field),
            data_places=" ".join(f"{share:.3f}".removeprefix("0") for share in shares),
            data_stops=" ".join(write_number(float(value)) for value in self.values),
        )
        canvas.overlays.insert(0, picker)
