"""What a view is made of, besides plots: notes, key numbers, tables and downloads."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, field, replace
from functools import lru_cache
from typing import Literal

from lab_core.kit.display.markup import (
    UNREMEMBERED,
    button,
    event,
    label_html,
    name_html,
    options,
    tag,
)
from lab_core.kit.display.numbers import rounded
from lab_core.kit.display.tex import label_text
from lab_core.kit.options import one_of
from lab_core.kit.record import record
from lab_core.kit.state.fields import plain
from lab_core.kit.words import say

type Files = Mapping[str, Callable[[], str | bytes]]


class Panel:
    name: str = ""  # by which a static figure can ask for the panel

    def html(self) -> str:
        raise NotImplementedError

    def still(self) -> str:
        """For a place with no lab behind it: less what a reader could operate on a plot."""
        return self.html()

    def sketched(self) -> str:
        """A picture's words, and sketches of its numbers. No two machines share its pixels."""
        return ""

    def announcement(self) -> str:
        """What a screen reader says of the panel after a change."""
        return ""

    def files(self) -> Files:
        """What the reader can download from the panel, by file name."""
        return {}

    def content(self) -> object:
        """The numbers and words that a drawing is made from, to be compared in place of it."""
        return None

    @property
    def is_drawing(self) -> bool:
        return type(self).content is not Panel.content

    def unfinished(self) -> "Panel":
        """The panel of a partial result, which must not pass for the final one."""
        return self


def so_far(text: str) -> str:
    return say("lab.so_far", text=text)


@record
class Note(Panel):
    text: str
    tone: Literal["plain", "good", "warning"] = "plain"

    def __post_init__(self) -> None:
        one_of(("plain", "good", "warning"), "tone", self.tone)

    def html(self) -> str:
        return tag("p", label_html(self.text), class_=f"lab-note {self.tone}")

    def announcement(self) -> str:
        return "" if self.tone == "plain" else label_text(self.text)

    def unfinished(self) -> Panel:
        return replace(self, text=so_far(self.text))


@record
class Readout(Panel):
    """The few numbers that matter most, by label."""

    values: Mapping[str, object]
    name: str = "readout"
    remarks: Mapping[str, str] = field(default_factory=dict)  # small print under a label's number

    def html(self) -> str:
        entries = (
            f"<div><dt>{label_html(label)}</dt><dd>{_cell(value)}</dd>{self._remark(label)}</div>"
            for label, value in self.values.items()
        )
        return tag("dl", "".join(entries), class_="readout")

    def _remark(self, label: str) -> str:
        remark = self.remarks.get(label, "")
        return remark and tag("dd", label_html(remark), class_="remark")

    def announcement(self) -> str:
        return " ".join(
            f"{label_text(label)}: {', '.join(map(label_text, filter(None, parts)))}."
            for label, value in self.values.items()
            for parts in [(_text(value), self.remarks.get(label))]
        )

    def unfinished(self) -> Panel:
        remarks = {label: say("lab.unfinished") for label in self.values}
        return replace(self, remarks=remarks)


@record
class Menu:
    """A table cell that calls `action(state, *arguments, chosen)`."""

    value: str
    options: Mapping[str, str]
    label: str
    action: Callable[..., object]
    arguments: Sequence[str] = ()

    def html(self) -> str:
        call = self.action.__name__, *self.arguments
        labels = tuple([(value, label_text(label)) for value, label in self.options.items()])
        return _menu(self.value, labels, label_text(self.label), call)


@lru_cache(maxsize=256)  # most edits leave most menus as they were
def _menu(
    value: str, labels: tuple[tuple[str, str], ...], label: str, call: tuple[str, ...]
) -> str:
    menu = options(dict(labels), value)
    return tag("select", menu, aria_label=label, data_event=event("do", *call), **UNREMEMBERED)


@record
class Table(Panel):
    """Each row's first cell heads it. Floats are rounded, and None reads "undefined"."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    _: KW_ONLY
    note: str = ""
    folded: bool = True
    name: str = ""

    def html(self) -> str:
        head = "".join(f"<th>{name_html(column)}</th>" for column in self.columns)
        body = "".join(map(_row, self.rows))
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        scroller = tag(
            "div",
            table,
            class_="lab-scroll",
            tabindex=0,
            role="group",
            aria_label=label_text(self.title),
        )
        note = self.note and tag("p", label_html(self.note))
        summary = tag("summary", name_html(self.title))
        return tag("details", summary + scroller + note, class_="lab-table", open=not self.folded)

    def unfinished(self) -> Panel:
        return replace(self, title=so_far(self.title))


@record
class Download(Panel):
    """A button that saves a file. `make` runs only when the reader asks."""

    label: str
    filename: str
    make: Callable[[], str | bytes]

    def html(self) -> str:
        return button(self.label, data_download=self.filename)

    def files(self) -> Files:
        return {self.filename: self.make}


def _text(value: object) -> str:
    value = plain(value)
    return rounded(value) if value is None or isinstance(value, float | complex) else str(value)


def _cell(value: object) -> str:
    if type(value) is float:  # as most are
        return label_html(rounded(value))
    return value.html() if isinstance(value, Menu) else label_html(_text(value))


def _row(values: Sequence[object]) -> str:
    first, *rest = values
    head = name_html(first) if isinstance(first, str) else _cell(first)
    cells = [label_html(value) if isinstance(value, str) else _cell(value) for value in rest]
    return f"<tr><th>{head}</th>{''.join([f'<td>{cell}</td>' for cell in cells])}</tr>"
