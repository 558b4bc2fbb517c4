"""A column of cells to numbers. Its own cells decide its decimal mark, its unit and its kind."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from itertools import filterfalse, groupby, islice
from math import nan

import numpy as np

from lab_core.labs.fit.tables.cells import Mark, is_gap, read_number, readings
from lab_core.labs.fit.tables.dates import ADVICE, are_dates
from lab_core.labs.fit.tables.errors import TableError, excerpt
from lab_core.numerics.arrays import Array

BLOCK = 64  # cells that one gap sends the slow way
DAYS = 400  # different cells in a row, which is enough to see a month turn
MARK_NAMES = {".": "point", ",": "comma"}
OTHER: dict[str, Mark] = {".": ",", ",": "."}
USUAL_MARKS: dict[str, Mark] = {",": ".", ";": ","}  # by separator
TWO_READINGS = r"[1-9][0-9]{0,2}[.,][0-9]{3}"
SAYS_NOTHING = re.compile(rf" {{0,30}}-?([0-9]+|{TWO_READINGS}) *")  # of the mark, at a glance


def shown_mark(cells: Sequence[str]) -> Mark | None:
    """The mark of the first cell that can be read in only one way, as 1,5 and 1.234,5 can."""
    for cell in filterfalse(SAYS_NOTHING.fullmatch, cells):
        if len(values := readings(cell)) == 1:
            return "." if "." in values else ","
    return None


def decimal_marks(
    columns: list["Column"], given: Mark | None, separator: str, others: Iterable[list[str]]
) -> tuple[Mark, ...]:
    """The reader's answer settles only what a column's own cells leave open."""
    if given:
        return tuple(column.shown or given for column in columns)
    shown = (shown_mark(cells) for cells in islice(others, 12) if not are_dates(cells))
    hints = USUAL_MARKS.get(separator), {mark for mark in shown if mark}
    return tuple(columns[i].decimal_mark(columns[1 - i].shown, *hints) for i in (0, 1))


class Column:
    """The cells of one column, each with its row in the file."""

    def __init__(self, name: str, rows: Sequence[int], cells: Sequence[str]) -> None:
        self.name, self.rows, self.cells = name, rows, cells
        self.text = text = "\n".join(cells)
        self.shown = shown_mark(cells) if "." in text or "," in text or not text.isascii() else None

    def about(self, place: int, problem: str) -> str:
        cell = excerpt(self.cells[place])
        return f"Row {self.rows[place]}, column {excerpt(self.name)}: {cell} {problem}"

    def check_for_dates(self) -> None:
        changes = (cell.strip() for cell, _ in islice(groupby(self.cells), DAYS))
        if are_dates(cells := [*filterfalse(is_gap, changes)], self.name):
            raise TableError(
                f"Column {excerpt(self.name)} seems to hold dates or times, as "
                f"{excerpt(cells[0])}. {ADVICE} If these are plain numbers, tick “These are no "
                "dates” (no_dates)."
            )

    def decimal_mark(self, partner: Mark | None, usual: Mark | None, unused: Set[Mark]) -> Mark:
        """Where the column leaves 1.234 open, all else that bears on it must agree, or we ask.

        That is the mark of the other fitted column, the one that is `usual` with the separator,
        and those of `unused` columns, which can raise the question but never answer it.
        """
        sign = OTHER[self.shown] if self.shown else "," if "," in self.text else "."
        signed = (
            i for i, cell in enumerate(self.cells if sign in self.text else []) if sign in cell
        )
        place = next((i for i in signed if len({*readings(self.cells[i]).values()}) > 1), None)
        if place is None or (self.shown and re.search(rf"\d\{sign}\d{{3}}[.,]\d", self.text)):
            return self.shown or partner or "."
        if not self.shown:  # otherwise 2.125 beside 1,5 may be a slip
            if partner == OTHER[sign] and usual != sign:
                return partner
            likely = partner or (None if OTHER[sign] in unused else usual)
            if likely == sign and not self._suggests_thousands():
                return sign
        problem = "may be a decimal or a number of thousands. Set “Decimal mark” (decimal) to"
        raise TableError(self.about(place, f"{problem} point or comma."))

    def _suggests_thousands(self) -> bool:
        """As 950 does beside 1.200: a column of decimals would have 950.000, or else 1.2."""
        bare = re.findall(r"(?m)^[^\d\n]*([1-9]\d{0,2})[^\d\n]*$", self.text)
        longest = max(map(len, bare), default=0)
        return longest == 3 or (longest > 0 and bool(re.search(r"[.,]\d\d0", self.text)))

    def numbers(self, mark: Mark) -> tuple[Array, str, dict[int, str]]:
        """The values, their unit, and what is wrong at each place. Faults and gaps are NaN."""
        values, units, faults = np.empty(len(self.cells)), dict[int, str](), dict[int, str]()
        for start in range(0, len(values), BLOCK):
            if plain := _plain(self.cells[start : start + BLOCK], mark):
                values[start : start + BLOCK] = plain
                continue
            for place, cell in enumerate(self.cells[start : start + BLOCK], start):
                values[place] = (plain := _plain([cell], mark) or [nan])[0]
                if plain[0] is not nan or is_gap(cell):
                    continue
                if not (number := read_number(cell)):
                    faults[place] = "is not a number."
                elif mark not in number.values:
                    faults[place] = f"does not suit a decimal {MARK_NAMES[mark]}, as in other rows."
                else:
                    values[place], units[place] = number.values[mark], number.unit
        unit = ""
        if any(units.values()):
            filled = np.flatnonzero(~np.isnan(values)).tolist()
            unit = Counter(units.get(place, "") for place in filled).most_common(1)[0][0]
            problem = f"is not in the unit of other rows{f', {excerpt(unit)}' * bool(unit)}."
            faults |= {place: problem for place in filled if units.get(place, "") != unit}
        faults |= dict.fromkeys(np.flatnonzero(np.isinf(values)).tolist(), "is not finite.")
        values[list(faults)] = nan
        return values, unit, {place: self.about(place, why) for place, why in faults.items()}


def _plain(cells: Sequence[str], mark: Mark) -> list[float] | None:
    """The quick way, for cells that are all as a program would write them."""
    text = ";".join(cells)
    if "_" in text or "a" in text or "A" in text or (mark == "," and "." in text):
        return None  # `float` would take 1_0 and nan
    try:
        values = [*map(float, cells if mark == "." else text.replace(",", ".").split(";"))]
    except ValueError:
        return None
    return values if len(values) == len(cells) else None
