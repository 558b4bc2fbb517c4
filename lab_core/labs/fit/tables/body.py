"""The rows below the header. Only the columns asked for are held, since a table may be wide."""

from collections.abc import Sequence, Set
from operator import itemgetter

from lab_core.labs.fit.tables.cells import is_gap, is_text, is_word, read_number
from lab_core.labs.fit.tables.commas import Commas
from lab_core.labs.fit.tables.errors import TableError
from lab_core.labs.fit.tables.layout import Layout
from lab_core.labs.fit.tables.records import SEPARATORS, blocks

MOST_ROWS = 200_000
CLOSING_ROWS = 12  # at the end, that may be totals and notes
ADVICE = {
    ",": " If numbers or names hold commas, quote them or save with semicolons.",
    " ": " With spaces between columns, write NA for an empty cell and quote long names.",
}


class Body:
    def __init__(
        self, lines: Sequence[str], layout: Layout, columns: Sequence[int], leave_out: Set[int]
    ) -> None:
        """The first two `columns` are the fitted ones."""
        self.layout, self._fitted = layout, columns[:2]
        self.rows: list[int] = []
        self.cells: dict[int, list[str]] = {column: [] for column in columns}
        self.notes: list[int] = []  # comments, lines of words and repeated headers
        self.misfits: dict[int, str] = {}  # where a number may be in the wrong column, and why
        self.cut: set[int] = set()  # where a comma may have cut a number in two
        self._commas = Commas(layout, self._fitted)
        self._headings = [row.cells for row in [*layout.above, layout.header] if row]
        firsts = {cells[0] for cells in self._headings}
        for rows, block in blocks(lines, layout.separator, layout.sample[0].row - 1):
            regular = set(map(len, block)) == {layout.width} and leave_out.isdisjoint(rows)
            regular &= self._commas.trusts_full_rows
            starts = [*map(str.strip, map(itemgetter(0), block))] if regular else [""]
            if min(starts) < "$" or not firsts.isdisjoint(starts):  # "" < "#" < "$"
                wanted = (
                    each for each in zip(rows, block, strict=True) if each[0] not in leave_out
                )
                kept = {row: cells for row, raw in wanted if (cells := self._data(row, raw))}
                rows, block = [*kept], [*kept.values()]
            self.rows += rows
            for column, held in self.cells.items():
                held += map(itemgetter(column), block)
            if len(self.rows) > MOST_ROWS + CLOSING_ROWS:
                raise TableError(f"The table has more than {MOST_ROWS:,} rows.")

    def _data(self, row: int, raw: list[str]) -> list[str] | None:
        """The row's cells at the table's width, unless it is blank, a note or a misfit."""
        cells, layout = [*map(str.strip, raw)], self.layout
        if not any(cells):
            return None
        spaced, fits = layout.separator == " ", len(cells) == layout.width
        comment = cells[0].startswith("#") and not is_gap(cells[0])  # or the name of sample #12
        words = not fits and ((spaced and 0 in layout.numeric) or not any(map(read_number, cells)))
        words &= spaced or not all(i < len(cells) and is_word(cells[i]) for i in self._fitted)
        remark = (comment and (0 in layout.numeric or not fits)) or (words and is_text(cells[0]))
        if remark or cells in self._headings:
            self.notes.append(row)
        elif not fits and _may_be_shifted(cells, layout):
            self.misfits[row] = misfit(layout, row, cells)
        else:
            if self._commas.may_cut(cells):
                self.cut.add(row)
            return cells + [""] * (layout.width - len(cells))
        return None


def _may_be_shifted(cells: list[str], layout: Layout) -> bool:
    if layout.separator != " ":
        return any(map(read_number, cells[layout.width :]))
    pattern = tuple(i for i, cell in enumerate(cells) if not is_text(cell))
    return pattern != layout.numeric and (layout.width, len(cells)) != (2, 1)


def misfit(layout: Layout, row: int, cells: list[str]) -> str:
    model = f"the header in row {layout.header.row} has" if layout.header else "other rows have"
    between = f"{len(cells)} cell{'s' * (len(cells) != 1)} between {SEPARATORS[layout.separator]}"
    return f"Row {row} has {between}, but {model} {layout.width}.{ADVICE.get(layout.separator, '')}"
