"""A table in a text: its columns by name, and which two to fit."""

import re
from collections import Counter
from itertools import pairwise
from unicodedata import normalize

import numpy as np

from lab_core.labs.fit.tables.body import misfit
from lab_core.labs.fit.tables.cells import Mark, is_gap, is_text, readings
from lab_core.labs.fit.tables.columns import shown_mark
from lab_core.labs.fit.tables.dates import ADVICE, DATE, are_dates
from lab_core.labs.fit.tables.decode import check_spelling, recode
from lab_core.labs.fit.tables.errors import TableError, excerpt
from lab_core.labs.fit.tables.layout import find_layout, not_a_table
from lab_core.labs.fit.tables.records import split_lines
from lab_core.numerics.arrays import Array

LONGEST_NAME = 200
LISTED_NAMES = 12
CUT_DATE = re.compile(r"\b(\d\d?\.? [^\W\d]{3,9}\.?|[^\W\d]{3,9} \d\d?,) (19|20)\d\d[ ,]")


class Table:
    def __init__(self, text: str, header_row: int = 0, code_page: str = "auto") -> None:
        self.lines = split_lines(text if code_page == "auto" else recode(text, code_page))
        self.layout = layout = find_layout(self.lines, header_row)
        if layout.header and code_page == "auto":
            check_spelling(layout.header.cells)
        self.names = _distinct(layout.header.cells if layout.header else [""] * layout.width)
        first = layout.sample[0]
        if layout.numeric[:2][-1] >= layout.width:
            raise TableError(misfit(layout, first.row, first.cells), [first.row])
        named_rows = not layout.header and all(is_text(row.cells[0]) for row in layout.sample)
        if named_rows and len(layout.sample) < len(layout.numeric) > 2:
            raise TableError(
                f"Row {first.row} has a name and then its values, so the table seems to run "
                "across. Give each quantity a column, with its name on top."
            )
        self.numeric = [i for i in layout.numeric if i < layout.width]

    def sample(self, column: int) -> list[str]:
        """The column's first cells, less its gaps."""
        cells = (row.cells[column] for row in self.layout.sample if column < len(row.cells))
        return [cell for cell in cells if not is_gap(cell)]

    def check(self, x: int, y: int, mark: Mark | None) -> None:
        """Refuse columns that are no columns of numbers, and ask about those that may be none."""
        if mark != "." and self._may_be_one_column():
            raise TableError(
                f"Row {self.layout.typical[0].row} may be one number with a decimal comma, so the "
                "table seems to have only one column, and it needs two. If the commas do separate "
                "columns, set “Decimal mark” (decimal) to point."
            )
        for column in (x, y):
            cells, name = self.sample(column), excerpt(self.names[column])
            texts = [c for c in cells if is_text(c) or (DATE.search(c) and c[-1].isalpha())]
            if 2 * len(texts) > len(cells) + (column in self.numeric):
                kind = "dates or times" if DATE.search(texts[0]) else "text"
                raise TableError(f"Column {name} holds {kind}, as {excerpt(texts[0])}. {ADVICE}")

    def _may_be_one_column(self) -> bool:
        """3,93 and 6,06 are, below a single name, with a leading 0, or always with two digits."""
        layout = self.layout
        lines = [self.lines[row.row - 1].strip() for row in layout.typical]
        if layout.header or not all(re.search(r",\d", s) and "," in readings(s) for s in lines):
            return False
        ends = [line.partition(",")[2] for line in lines]
        named = any(len(row.cells) == 1 for row in layout.above[-1:])
        wholes = {line.partition(",")[0] for line in lines}
        even = len(wholes) < len(ends) > 7 and len(set(map(len, ends))) == 1
        return layout.separator == "," and (named or even or any(re.match(r"0\d", e) for e in ends))

    def columns(self, x: str, y: str) -> tuple[int, int]:
        """The columns of these names. An empty name takes a default that differs from the other."""
        if not self.layout.header and (x, y) == ("x", "y"):
            x = y = ""
        across, up = self._find("x", x), self._find("y", y)
        if across is not None and up is not None:
            return across, up
        first, second = self._defaults(across, up)
        up = up if up is not None else second if across != second else first
        return across if across is not None else first if up != first else second, up

    def _defaults(self, across: int | None, up: int | None) -> tuple[int, int]:
        """Those named x and y. Otherwise the first with numbers that are no dates or counter."""
        if across is up is None and not self.layout.header and self._may_be_cut():
            raise TableError(
                f"Row {self.layout.sample[0].row} has no names that fit it, and its dates or "
                "numbers may have been cut apart. Check the file, or choose “Input x” (x)."
            )
        first = self.numeric[:LISTED_NAMES]
        usable = [i for i in first if not are_dates(self.sample(i), self.names[i])]
        named = {name.lower(): i for i, name in enumerate(self.names)}
        while len(usable) > 2 and "x" not in named and self._only_counts(usable[:3], across, up):
            del usable[0]
        if len(usable) < 2:  # the likeliest other column, so that its fault is reported
            others = [i for i in range(self.layout.width) if i not in usable and self.sample(i)]
            if not others:
                raise not_a_table(self.lines, 0)
            others.sort(key=lambda i: not re.search(r"\d", self.sample(i)[0]))
            usable = sorted([*usable, *others][:2])
        x = named.get("x", next(i for i in usable if i != named.get("y")))
        return x, named.get("y", next((i for i in usable if i != x), x))

    def _may_be_cut(self) -> bool:
        """As "1 Mar 2024" and "1 200" are at spaces, which leaves fewer names than cells."""
        row, separator = self.layout.sample[0].row, self.layout.separator
        *above, line = self.lines[max(row - 3, 0) : row]  # pandas names its index on a second line
        names = [each.split(separator.strip(" ") or None) for each in above]
        nearest = next((cells for cells in names[::-1] if len(cells) != 1 or not cells[0]), [])
        few_names = 1 < len(nearest) < self.layout.width and all(map(is_text, nearest))
        two_commas = separator == "," and re.search(r"\d,\d+, -?\d+,\d", line)  # 1,5, 2,7
        return few_names or bool(two_commas or CUT_DATE.search(line))

    @np.errstate(all="ignore")
    def _only_counts(self, three: list[int], across: int | None, up: int | None) -> bool:
        """1, 2, 3 may count rows or days. It counts rows if the next two go together far better."""
        header = self.layout.header
        if header and not header.cells[three[0]]:
            return True
        cells = [[row.cells[i] for row in self.layout.typical] for i in three]
        steps = [int(b) - int(a) for a, b in pairwise(filter(str.isdecimal, cells[0]))]
        if cells[0][0] not in ("0", "1") or steps.count(1) < max(3, 0.8 * len(cells[0]) - 1):
            return False
        a, b, c = map(_standardised, cells)
        with_counter, without = abs((a * b).mean()), abs((b * c).mean())  # correlations
        answered = without > 0.9 and across not in (None, three[0])  # then it is no target either
        if answered or without > max(with_counter + 0.1, 0.5):
            return True
        if across is None and up not in three[:2] and header and without > 0.9:
            raise TableError(
                f"Column {excerpt(self.names[three[0]])} counts the rows, so it may or may not be "
                "the input. Choose “Input x” (x)."
            )
        return False

    def _find(self, role: str, name: str) -> int | None:
        if not name or name in self.names:
            return self.names.index(name) if name else None
        for names in [self.names, *(row.cells for row in self.layout.above[::-1][:3])]:
            keys = [*map(_search_key, names[: len(self.names)])]
            if len(names) >= len(self.names) and keys.count(_search_key(name)) == 1:
                return keys.index(_search_key(name))
        listed = ", ".join(map(excerpt, self.names[:LISTED_NAMES]))
        more = ", …" if len(self.names) > LISTED_NAMES else ""
        header = self.layout.header
        source = f"Row {header.row} names" if header else "There is no header, so the names are"
        raise TableError(f"{role}: there is no column {excerpt(name)}. {source} {listed}{more}.")


def _standardised(cells: list[str]) -> Array:
    """Good enough to compare columns by, before any question about the mark is settled."""
    mark = shown_mark(cells) or "."
    values = np.array([readings(cell).get(mark, np.nan) for cell in cells])
    scores: Array = (values - values.mean()) / values.std()
    return scores


def _search_key(name: str) -> str:
    """The same for names that differ only in case, spacing or the form of a character."""
    return re.sub(r"[\s_]+", " ", normalize("NFKC", name)).strip().casefold()


def _distinct(cells: list[str]) -> list[str]:
    """A name for every column, each on one line and unlike the others."""
    names: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for position, cell in enumerate(cells, 1):
        if position == 1:
            cell = re.sub(r"^# +(?=\S)(?!of )", "", cell)  # NumPy writes its header as a comment
        words = "".join(c if c.isprintable() else " " for c in cell[:LONGEST_NAME]).split()
        name = base = normalize("NFC", " ".join(words)) or f"column {position}"
        while name in names:
            seen[base] += 1
            name = f"{base} ({seen[base] + 1})"
        names[name] = None
    return list(names)
