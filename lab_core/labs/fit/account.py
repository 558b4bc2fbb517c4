"""What the lab understood of the table, so that the reader can check it."""

from lab_core.kit import Table as TablePanel
from lab_core.kit import exact
from lab_core.labs.fit.source import read_table
from lab_core.labs.fit.state import State
from lab_core.labs.fit.tables.columns import MARK_NAMES
from lab_core.labs.fit.tables.errors import listed_rows
from lab_core.labs.fit.tables.names import spelling_advice
from lab_core.labs.fit.tables.records import SEPARATORS
from lab_core.labs.fit.tables.table import Pairs


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def account(state: State, pairs: Pairs) -> str:
    layout = read_table(state.table, state.header_row).layout
    source = "Your table" if state.table else "The synthetic sample"
    marks = " and ".join(f"{MARK_NAMES[mark]}s" for mark in dict.fromkeys(pairs.marks))
    header = f"names in row {layout.header.row}" if layout.header else "no header"
    text = (
        f"{source} has {count(layout.width, 'column')} separated by "
        f"{SEPARATORS[layout.separator]}, {header}, data from row {layout.first_row}, "
        f"and decimal {marks}. "
        f"{count(len(pairs.x), 'row')} used"
    )
    if rows := pairs.incomplete:
        text += f"; {len(rows):,} left out for an empty or NA cell ({listed_rows(rows)})"
    if rows := pairs.not_data:
        text += f"; {len(rows):,} passed over as notes or totals ({listed_rows(rows)})"
    units = (f" “{n}” is in {u}." for n, u in zip(pairs.names, pairs.units, strict=True) if u)
    return f"{text}.{''.join(units)}{spelling_advice(layout.header)}"


def preview(pairs: Pairs, shown: list[int]) -> TablePanel:
    return TablePanel(
        "First rows, as read",
        ["Row of the file", *pairs.names],
        [[int(pairs.rows[i]), exact(pairs.x[i]), exact(pairs.y[i])] for i in shown],
        note="Hidden test rows are not listed. If these are not your numbers, set the decimal mark "
        "or the header row under “More settings”.",
        name="preview",
    )
