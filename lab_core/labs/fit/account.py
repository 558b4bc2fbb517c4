"""The table as the lab read it, and its questions, so that the reader can check and answer."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lab_core.kit import Menu, Note, Panel, Table, exact
from lab_core.kit.display.markup import button, event, tag
from lab_core.labs.fit.source import rows_in
from lab_core.labs.fit.state import CODE_PAGES, DECIMALS, DOUBTFUL, State, settle_row, table_of
from lab_core.labs.fit.tables.columns import MARK_NAMES
from lab_core.labs.fit.tables.errors import TableError, listed_rows, shortened
from lab_core.labs.fit.tables.pairs import Pairs
from lab_core.labs.fit.tables.records import SEPARATORS
from lab_core.numerics.arrays import Indices

FIRST_ROWS, LAST_ROWS, ODD_ROWS = 5, 3, 8  # how many of each are shown
USES = {"use": "Use", "leave": "Leave out"}
ANSWERS = {
    "doubtful": DOUBTFUL,
    "decimal": DECIMALS,
    "code_page": CODE_PAGES,
    "no_dates": {"false": "", "true": "These are no dates"},
}


@dataclass(frozen=True)
class Question(Panel):
    """The reader's message, with a button for each answer that the fields it names can give."""

    text: str

    def html(self) -> str:
        buttons = " ".join(
            button(label, data_event=event("set", field, value))
            for field, answers in ANSWERS.items()
            for value, label in [*answers.items()][1:]  # the first is the default
            if f"({field})" in self.text
        )
        return Note(self.text, "warning").html() + (
            buttons and tag("p", buttons, class_="lab-answers")
        )

    def announcement(self) -> str:
        return self.text


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _source(state: State) -> str:
    if state.table_name:
        return f"“{state.table_name}”"
    return "The pasted table" if state.table else "The synthetic sample"


def account(state: State, pairs: Pairs) -> str:
    table = table_of(state)
    layout = table.layout
    marks = " and ".join(f"{MARK_NAMES[mark]}s" for mark in dict.fromkeys(pairs.marks))
    header = f"names in row {layout.header.row}" if layout.header else "no header"
    text = (
        f"{_source(state)} has {count(layout.width, 'column')} separated by "
        f"{SEPARATORS[layout.separator]}, {header}, data from row {layout.sample[0].row}, "
        f"and decimal {marks}. {count(len(pairs.x), 'row')} used"
    )
    for rows, why in (
        (pairs.incomplete, "left out for an empty or NA cell"),
        (pairs.not_data, "passed over as notes or totals"),
        (_unwanted(state), "left out by you"),
    ):
        text += f"; {len(rows):,} {why} ({listed_rows(rows)})" * bool(rows)
    units = (f" “{n}” is in {u}." for n, u in zip(pairs.names, pairs.units, strict=True) if u)
    return f"{text}.{''.join(units)}"


def _unwanted(state: State) -> list[int]:
    table = table_of(state)
    below_the_header = range(table.layout.sample[0].row, len(table.lines) + 1)
    return sorted(row for row in rows_in(state.leave_out) if row in below_the_header)


def _menu(row: int, use: str, uses: dict[str, str] = USES) -> Menu:
    return Menu(use, uses, f"Row {row}", settle_row, [str(row)])


def preview(state: State, pairs: Pairs, hidden: Indices) -> Table:
    """The first and last rows, and those that are left out. `hidden` rows keep their targets."""
    lines, unwanted = table_of(state).lines, _unwanted(state)
    shown: dict[int, list[object]] = {}
    for row in [*pairs.incomplete[:ODD_ROWS], *pairs.not_data[:ODD_ROWS], *unwanted[:ODD_ROWS]]:
        use = _menu(row, "leave") if row in unwanted or row in pairs.doubted else "no number"
        shown[row] = [use, "", "", shortened(lines[row - 1])]
    places = np.arange(len(pairs.x))
    kept = np.flatnonzero(np.isin(pairs.rows, sorted(rows_in(state.keep))))[:ODD_ROWS]
    for place in {*places[:FIRST_ROWS], *places[-LAST_ROWS:], *kept}:
        row = int(pairs.rows[place])
        read = (
            ["hidden", ""]
            if place in hidden
            else [exact(pairs.y[place]), shortened(lines[row - 1])]
        )
        shown[row] = [_menu(row, "use"), exact(pairs.x[place]), *read]
    return Table(
        f"{_source(state)}, as read",
        ["Row", "Use", *pairs.names, "In the file"],
        [[row, *shown[row]] for row in sorted(shown)],
        note="These are the first and last rows, and some that are left out. To leave out others, "
        "or if these are not your numbers, see “More settings”.",
        folded=not state.table,
        name="table" if state.table else "preview",
    )


def question(state: State, error: TableError) -> Iterator[Panel]:
    """What the page shows in place of a fit: the message, and the rows that it is about."""
    yield Question(str(error))
    try:
        table = table_of(state)
    except TableError:
        return
    header, sample, asked = table.layout.header, table.layout.sample, error.rows[: 3 * ODD_ROWS]
    rows = {*asked, *(record.row for record in [header, *sample[:LAST_ROWS]] if record)}
    uses: dict[int, object] = {row: _menu(row, "", {"": "Choose"} | USES) for row in asked}
    yield Table(
        _source(state),
        ["Row", "Use", "In the file"],
        [[row, uses.get(row, ""), shortened(table.lines[row - 1])] for row in sorted(rows)],
        folded=False,
        name="question",
    )
