"""A table in a text, and the numbers in two of its columns."""

from dataclasses import dataclass

import numpy as np

from lab_core.labs.fit.tables.body import misfit, read_body
from lab_core.labs.fit.tables.candidates import Candidates
from lab_core.labs.fit.tables.cells import Mark
from lab_core.labs.fit.tables.columns import Column, shown_mark
from lab_core.labs.fit.tables.doubts import NAMES, doubtful_rows
from lab_core.labs.fit.tables.errors import TableError, excerpt, listed_rows
from lab_core.labs.fit.tables.layout import find_layout
from lab_core.labs.fit.tables.names import distinct_names, search_key, spelling_advice
from lab_core.labs.fit.tables.records import split_lines
from lab_core.numerics.arrays import Array, Indices

LISTED_NAMES = 12


@dataclass(frozen=True, eq=False)
class Pairs:
    """The rows that have a number in both columns, and an account of the others."""

    x: Array
    y: Array
    rows: Indices  # in the file
    names: tuple[str, str]
    marks: tuple[Mark, Mark]
    units: tuple[str, str]
    incomplete: list[int]  # rows with an empty or NA cell
    not_data: list[int]  # comments, repeated headers, totals and closing notes


class Table:
    def __init__(self, text: str, header_row: int = 0) -> None:
        self.lines = split_lines(text)
        self.layout = find_layout(self.lines, header_row)
        header = self.layout.header
        self.names = distinct_names(header.cells if header else [""] * self.layout.width)

    def default_columns(self) -> tuple[int, int]:
        """Those named x and y. Otherwise the first with numbers, passing over an unnamed index."""
        numeric = [i for i in self.layout.numeric if i < len(self.names)]
        if len(numeric) < 2:
            raise misfit(self.layout, self.layout.sample[0].row, self.layout.sample[0].cells)
        if len(numeric) > 2 and self.layout.header and not self.layout.header.cells[numeric[0]]:
            del numeric[0]
        named = {name.lower(): i for i, name in enumerate(self.names)}
        x = named.get("x", next(i for i in numeric if i != named.get("y")))
        return x, named.get("y", next(i for i in numeric if i != x))

    def columns(self, x: str, y: str) -> tuple[int, int]:
        """The columns of these names. An empty name takes a default that differs from the other."""
        first, second = self.default_columns()
        if not self.layout.header and (x, y) == ("x", "y"):
            return first, second
        across = self._find("x", x) if x else None
        up = self._find("y", y) if y else second if across != second else first
        return across if across is not None else first if up != first else second, up

    def _find(self, role: str, name: str) -> int:
        if name in self.names:
            return self.names.index(name)
        for names in [self.names, *(row.cells for row in self.layout.other_headers)]:
            keys = [*map(search_key, names[: len(self.names)])]
            if keys.count(search_key(name)) == 1:
                return keys.index(search_key(name))
        listed = ", ".join(map(excerpt, self.names[:LISTED_NAMES]))
        more = ", …" if len(self.names) > LISTED_NAMES else ""
        header = self.layout.header
        source = f"Row {header.row} names" if header else "There is no header, so the names are"
        raise TableError(
            f"{role}: there is no column {excerpt(name)}. {source} {listed}{more}."
            + spelling_advice(header)
        )

    def pairs(self, x: int, y: int, mark: Mark | None = None, doubtful: str = "ask") -> Pairs:
        rows, x_cells, y_cells, not_data, mistyped = read_body(self.lines, self.layout, x, y)
        columns = Column(self.names[x], rows, x_cells), Column(self.names[y], rows, y_cells)
        elsewhere = None if mark else self._shown_mark() or shown_mark([*x_cells, *y_cells])
        x_mark, y_mark = (mark or c.decimal_mark(self.layout.separator, elsewhere) for c in columns)
        (across, x_unit), (up, y_unit) = columns[0].numbers(x_mark), columns[1].numbers(y_mark)
        whole, numbers = ~(np.isnan(across) | np.isnan(up)), np.array(rows, dtype=np.intp)
        if not whole.any():
            names = f"{excerpt(self.names[x])} and {excerpt(self.names[y])}"
            raise TableError(f"No row from {self.layout.first_row} on has numbers in both {names}.")
        incomplete = numbers[~whole].tolist()
        if doubtful != "keep":
            used = numbers[whole].tolist()
            points = np.array([across[whole], up[whole]])
            doubts = doubtful_rows(Candidates(points, (x, y), used, self.lines, self.layout))
            places = sorted(doubts)
            if places and doubtful == "ask":
                raise self._doubt([used[place] for place in places], doubts[places[0]], mistyped)
            if mistyped and doubtful == "ask":
                raise TableError(
                    f"{self._slip(mistyped)} Correct it, or if it is a note, "
                    "set “Doubtful rows” (doubtful) to skip."
                )
            not_data = sorted(not_data + [used[place] for place in places])
            whole[np.flatnonzero(whole)[places]] = False
        return Pairs(
            across[whole],
            up[whole],
            numbers[whole],
            names=(self.names[x], self.names[y]),
            marks=(x_mark, y_mark),
            units=(x_unit, y_unit),
            incomplete=incomplete,
            not_data=not_data,
        )

    def _doubt(self, rows: list[int], likeness: str, mistyped: int | None) -> TableError:
        row, *others = rows
        message = (
            f"Row {row} reads {excerpt(self.lines[row - 1])}, which looks like {likeness}. "
            "Set “Doubtful rows” (doubtful) to skip it or to keep it as data."
        )
        if others:
            message += f" The same choice holds for {listed_rows(others)}."
        if likeness == NAMES:
            message += f" To name the columns by it, set “Header row” (header_row) to {row}."
        if mistyped:
            message += f" {self._slip(mistyped)} Unless you correct it, either choice skips it."
        return TableError(message)

    def _slip(self, row: int) -> str:
        return f"Row {row} reads {excerpt(self.lines[row - 1])}, with a word for a number."

    def _shown_mark(self) -> Mark | None:
        numeric, sample = self.layout.numeric, self.layout.sample
        return shown_mark(row.cells[i] for row in sample for i in numeric if i < len(row.cells))
