"""The rows below the header: which are data, and what they hold in two columns.

Only those two columns are ever held as cells, so a wide table costs no more memory than its text.
"""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from lab_core.labs.fit.tables import footer
from lab_core.labs.fit.tables.cells import is_label, is_missing, read_number
from lab_core.labs.fit.tables.errors import TableError
from lab_core.labs.fit.tables.layout import Layout
from lab_core.labs.fit.tables.records import SEPARATORS, Block, blocks

MOST_ROWS = 200_000


class Body(NamedTuple):
    rows: list[int]
    x_cells: list[str]
    y_cells: list[str]
    not_data: list[int]
    mistyped: int | None  # the first row of the footer, if it may be data with a slip


def read_body(lines: Sequence[str], layout: Layout, x: int, y: int) -> Body:
    rows, not_data = list[int](), list[int]()
    x_cells, y_cells = list[str](), list[str]()
    for block in blocks(lines, layout.separator, layout.first_row - 1):
        numbers, cells = block if _is_regular(layout, block) else _sifted(layout, block, not_data)
        rows += numbers
        x_cells += map(itemgetter(x), cells)
        y_cells += map(itemgetter(y), cells)
        if len(rows) > MOST_ROWS + footer.REACH:
            break
    last = range(max(len(rows) - footer.REACH, 1), len(rows))
    last_lines = [lines[rows[i] - 1] for i in last]
    pairs = [(x_cells[i], y_cells[i]) for i in last]
    end = len(rows) - footer.footer_length(last_lines, pairs, layout)
    if end > MOST_ROWS:
        raise TableError(
            f"The table has more than {MOST_ROWS:,} rows, from row {rows[MOST_ROWS]} on."
        )
    unsure = end < len(rows) and footer.may_be_mistyped(
        lines, rows[end], rows[max(end - 2, 0) : end], (x_cells[end], y_cells[end]), layout
    )
    mistyped = rows[end] if unsure else None
    return Body(rows[:end], x_cells[:end], y_cells[:end], not_data + rows[end:], mistyped)


def _is_regular(layout: Layout, block: Block) -> bool:
    """Whether every row has the table's width, and none can be blank, a comment or a header."""
    _, cells = block
    if set(map(len, cells)) != {layout.width}:
        return False
    firsts, header = [*map(str.strip, map(itemgetter(0), cells))], layout.header
    return min(firsts) >= "$" and not (header and header.cells[0] in firsts)  # "" < "#" < "$"


def _sifted(layout: Layout, block: Block, not_data: list[int]) -> Block:
    header = layout.header.cells if layout.header else None
    numbers, kept = [], []
    for row, raw in zip(*block, strict=True):
        cells = [*map(str.strip, raw)]
        if not any(cells):
            continue
        if cells == header or _is_remark(layout, cells):
            not_data.append(row)
        else:
            numbers.append(row)
            kept.append(cells if len(cells) == layout.width else _fitted(layout, row, cells))
    return numbers, kept


def _is_remark(layout: Layout, cells: list[str]) -> bool:
    """A comment or a line of words. "#12" may be the name of a sample instead."""
    first = cells[0]
    if first.startswith("#") and not is_missing(first):
        return 0 in layout.numeric or len(cells) != layout.width
    if len(cells) == layout.width or not is_label(first):
        return False
    if layout.separator == " " and 0 in layout.numeric:
        return bool(footer.SUMMARY.fullmatch(first)) or all(map(is_label, cells[1:2]))
    return not any(map(read_number, cells))


def _fitted(layout: Layout, row: int, cells: list[str]) -> list[str]:
    """The row at the table's width, provided that no number can be in the wrong column."""
    width = layout.width
    if layout.separator == " ":
        pattern = tuple(i for i, cell in enumerate(cells) if not is_label(cell))
        two_columns_one_gap = width == 2 and len(cells) == 1
        if pattern != layout.numeric and not two_columns_one_gap:
            raise misfit(layout, row, cells)
    elif any(map(read_number, cells[width:])):
        raise misfit(layout, row, cells)
    return cells + [""] * (width - len(cells))


def misfit(layout: Layout, row: int, cells: list[str]) -> TableError:
    model = f"the header in row {layout.header.row} has" if layout.header else "other rows have"
    advice = {
        ",": "If numbers or names hold commas, quote them or save with semicolons.",
        " ": "With spaces between columns, write NA for an empty cell and quote long names.",
    }.get(layout.separator, "Give every column a name.")
    return TableError(
        f"Row {row} has {len(cells)} cells between {SEPARATORS[layout.separator]}, "
        f"but {model} {layout.width}. {advice}"
    )
