"""Between commas, a number such as 2,723 that lacks its quotation marks becomes two cells."""

import re
from collections.abc import Sequence

from lab_core.labs.fit.tables.cells import is_text, read_number
from lab_core.labs.fit.tables.layout import Layout

IN_TWO = "a row in which a comma cuts a number in two, as it does if 2,723 has no quotation marks"
THOUSANDS, PADDED = re.compile(r"\d{3}(?!\d)"), re.compile(r"0\d")


class Commas:
    """Finds the rows that can also be read with one comma inside a number.

    Any row of whole numbers can. So the row must also have a cell too many, or the table a column
    that looks like the ends of numbers. Full rows under a full header have neither.
    """

    def __init__(self, layout: Layout, fitted: Sequence[int]) -> None:
        last = max(fitted)
        self._places = range(last + 1 if layout.separator == "," else 0)
        self._usual = min(layout.width, *(len(row.cells) for row in layout.typical))
        trusted = any(len(row.cells) == self._usual for row in layout.typical)
        self._numeric = layout.numeric if trusted else fitted
        rows = [row.cells for row in layout.sample if len(row.cells) > last]
        lengths = {len(cells) for cells in rows if all(read_number(cells[i]) for i in fitted)}
        self._padded = min(lengths, default=0) > layout.width  # each row may end in a comma
        self._tails: list[int] = []
        names = layout.header.cells if layout.header and lengths == {layout.width} else []
        for i in self._places if len(layout.numeric) > 2 else ():
            if {i, i + 1} & {*fitted} and i + 1 in layout.numeric and not any(names[i + 1 : i + 2]):
                ends = [row.cells[i + 1] for row in layout.typical]
                spare = i + 1 not in fitted or len(lengths) > 1
                if any(map(PADDED.match, ends)) or (spare and all(map(THOUSANDS.match, ends))):
                    self._tails.append(i)
        self.trusts_full_rows = not self._places or (
            self._usual == layout.width and not self._tails
        )

    def may_cut(self, cells: list[str]) -> bool:
        if len(cells) <= self._usual or (self._padded and not any(cells[self._usual :])):
            return any(_joined(cells, i) for i in self._tails)
        readings = filter(None, (_joined(cells, i) for i in self._places))
        return any(
            not any(is_text(c) for i in self._numeric for c in r[i : i + 1]) for r in readings
        )


def _joined(cells: list[str], i: int) -> list[str]:
    """The row with a cell and the next as one number, or nothing if they make none."""
    pair = cells[i : i + 2]
    if len(pair) == 2 and all(pair) and read_number(number := ",".join(pair)):
        return [*cells[:i], number, *cells[i + 2 :]]
    return []
