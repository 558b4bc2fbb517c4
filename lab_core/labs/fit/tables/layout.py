"""Where the table is in a text: its separator, its header, and its first row of data.

Titles and notes come in any shape, so the search starts from what is regular: the rows that have
numbers in the same columns. The header is the nearest row of names above them.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate, chain, starmap
from typing import NamedTuple

from lab_core.labs.fit.tables.cells import is_gap, is_text, is_word, read_number
from lab_core.labs.fit.tables.errors import TableError, excerpt
from lab_core.labs.fit.tables.records import SEPARATORS, blocks

SAMPLE_LINES = 1000
SAMPLE_CHARACTERS = 400_000
ENOUGH_ROWS = 150  # alike, after which the rest of the sample can tell nothing new
MOST_COLUMNS = 2000
MARKUP = re.compile(r'\s*(\{\s*"|\[\s*[\[{]|<(\?xml|!doctype|html|table))', re.IGNORECASE)
UNIT = re.compile(r"[(\[±].*|.{0,5}[/°%].{0,4}|[^xyXY]{0,3}")


class Record(NamedTuple):
    row: int
    cells: list[str]


class Layout(NamedTuple):
    separator: str
    numeric: tuple[int, ...]  # the columns that hold numbers in a typical row
    header: Record | None
    above: list[Record]  # all rows above the data: titles, groups, the header and units
    width: int
    sample: list[Record]  # the first rows of data
    typical: list[Record]  # those of them with numbers in just those columns


def find_layout(lines: Sequence[str], header_row: int = 0) -> Layout:
    """`header_row` says where the header is; 0 leaves that to be found."""
    start = max(header_row - 1, 0)
    sample = lines[start : start + SAMPLE_LINES]
    sizes = accumulate(map(len, sample))
    sample = [line for line, size in zip(sample, sizes, strict=True) if size <= SAMPLE_CHARACTERS]
    head, text = [*lines[:start], *sample], "\n".join(sample)
    tried = [s for s in SEPARATORS if s in text or (s == " " and "\t" in text)]
    found = {s: layout for s in tried if (layout := _read_with(s, head, header_row))}
    if not found or MARKUP.match(text):
        raise not_a_table(head, start)
    if "\t" in found and " " in found and _tabs_only_align(found["\t"], found[" "]):
        del found["\t"]
    most = min(max(len(layout.typical) for layout in found.values()), ENOUGH_ROWS)
    layout = max((each for each in found.values() if 2 * len(each.typical) >= most), key=_merit)
    if layout.width > MOST_COLUMNS:
        raise TableError(f"Row {layout.sample[0].row} has more than {MOST_COLUMNS:,} columns.")
    return layout


def not_a_table(lines: Sequence[str], start: int) -> TableError:
    filled = [(row, line) for row, line in enumerate(lines, 1) if row > start and line.strip()]
    if not filled:
        return TableError(f"The table is empty from row {start + 1} on.")
    separator = max(",;\t", key="".join(lines).count)
    list(blocks(lines, separator, start))  # an open quotation mark would be the cause
    row, line = next((entry for entry in filled[1:] if re.search(r"\d", entry[1])), filled[0])
    cause = "it has no rows of data" if len(filled) == 1 else "no row has two numbers"
    if "\0" in line:
        cause = "it holds NUL characters, as UTF-16 without its byte-order mark does"
    elif read_number(line):
        cause = "it has only one column"
    return TableError(
        f"This is not a table that can be fitted: {cause}. Row {row} reads {excerpt(line)}. It "
        "needs two columns of numbers in plain text, between commas, semicolons, tabs or spaces."
    )


def _merit(layout: Layout) -> tuple[bool, bool, bool, bool, float]:
    """Commas and spaces also occur inside numbers, dates and names, so they must explain more."""
    deliberate, enough = layout.separator in "\t;|", len(layout.numeric) > 1
    share = len(layout.numeric) / sum(map(bool, layout.typical[0].cells))
    return deliberate and enough, bool(layout.header), enough and share == 1, deliberate, share


def _tabs_only_align(tabs: Layout, spaces: Layout) -> bool:
    """Typed tables line up their columns with one tab here and two there."""
    rows = [row.cells for row in [tabs.header or spaces.header, *tabs.sample] if row]
    filled = {sum(map(bool, cells)) for cells in rows}
    ends = {max(i for i, cell in enumerate(cells) if cell) for cells in rows}
    return len(ends) > 1 and len(set(map(len, rows))) > 1 and len(filled) == 1


def _read_with(separator: str, lines: Sequence[str], header_row: int) -> Layout | None:
    number, rows, patterns = cache(read_number), list[Record](), list[tuple[int, ...]]()
    counts, start = Counter[tuple[int, ...]](), max(header_row - 1, 0)
    with suppress(TableError):  # a wrong separator may break quotes; the right one tells later
        for row, raw in chain.from_iterable(starmap(zip, blocks(lines, separator, start))):
            if any(cells := [cell.strip() for cell in raw]):
                pattern = tuple(i for i, cell in enumerate(cells) if number(cell))
                rows.append(Record(row, cells))
                patterns.append(pattern if len(cells) > 1 and row != header_row else ())
                counts[patterns[-1]] += 1
                if counts[patterns[-1]] == ENOUGH_ROWS and len(patterns[-1]) > 1:
                    break
    # In a tie, what follows the preamble.
    numeric = max(reversed(counts), key=lambda p: (min(len(p), 2), counts[p]), default=())
    if not numeric:
        return None
    typical = [row for row, pattern in zip(rows, patterns, strict=True) if pattern == numeric]
    width = Counter(len(row.cells) for row in typical).most_common(1)[0][0]
    above = rows[: patterns.index(numeric)]
    if separator == " ":
        above = [_spaced_names(row, lines[row.row - 1], numeric, width) for row in above]
    if header_row and rows[0].row != header_row:
        raise TableError(f"Row {header_row} is empty, so it cannot be the header.")
    header = above[0] if header_row else _header([*above, typical[0]], numeric, width)
    below = [row for row in above if row.row > header.row] if header else above
    first = next((row for row in below if _like_data(row, numeric, width)), typical[0])
    if header is typical[0]:
        if len(typical) == 1:
            return None
        first = rows[len(above) + 1]
    if header:
        quoted = all(lines[row.row - 1].startswith('"') for row in (header, first))
        if quoted and len(header.cells) == width - 1 and first.cells[-1]:
            header = Record(header.row, ["", *header.cells])  # R does not name its row names
        width = len(header.cells)
    above, sample = [r for r in above if r.row < first.row], [r for r in rows if r.row >= first.row]
    return Layout(separator, numeric, header, above, width, sample, typical)


def _like_data(row: Record, numeric: Sequence[int], width: int) -> bool:
    """Whether it may be data with a gap or a slip."""
    cells = [row.cells[i] for i in numeric if i < len(row.cells)]
    fits = len(row.cells) == width or not any(map(is_text, row.cells))
    if all(map(is_gap, cells)):
        return fits and len(cells) > 1 and all(map(re.compile(r"\w").search, cells))
    numbers = sum(map(bool, map(read_number, cells)))
    return numbers > 0 if fits else numbers == len(numeric) > 1


def _header(rows: list[Record], numeric: Sequence[int], width: int) -> Record | None:
    """The names among these rows, which end with the first typical row of data."""
    columns = numeric if len(numeric) > 1 else range(width)

    def is_names(row: Record) -> bool:
        cells = [row.cells[i] for i in columns if i < len(row.cells) and row.cells[i]]
        return len(cells) > 1 and any(map(is_text, cells)) and not _like_data(row, numeric, width)

    if named := {row.row: row for row in rows[:-1] if is_names(row)}:
        last = named[max(named)]
        over, cells = named.get(last.row - 1), last.cells
        if over and len(set(over.cells)) == len(cells) and not over.cells[0].endswith(":"):
            short = over.row - 1 not in named and all(map(UNIT.fullmatch, cells))
            if short or all(cells[i][:1] in "([±" for i in numeric if i < len(cells)):
                return over  # the last holds its units
        return last
    # Names may be numbers: "dose,10,20", "country,2023,2024", and the ",0,1" of pandas.
    top = next(row for row in rows if _like_data(row, numeric, width) or row is rows[-1])
    first, *rest = top.cells
    starts = range(1900, 2100) if is_word(first) else range(0 if first else 1)
    counting = any(rest == [str(i + k) for k in range(len(rest))] for i in starts if str(i) in rest)
    cells = [top.cells[i] for i in numeric if i < len(top.cells)]
    worded = any(is_word(cell) and not re.search(r"\s\d|^inf", cell, re.I) for cell in cells)
    return top if worded or (counting and len(rest) > 1) else None


def _spaced_names(row: Record, line: str, numeric: Sequence[int], width: int) -> Record:
    """Spaces also occur inside a header: "Data: y x", "# time (s) mass (g)", "Run 1  Run 2"."""
    cells, line = row.cells, line.strip()
    has_numbers = any(map(read_number, cells))
    if '"' in line or (has_numbers and len(cells) <= width):
        return row
    if cells[0] in ("#", "%", "//") or (len(cells) > width and cells[0].endswith(":")):
        cells, line = cells[1:], line.removeprefix(cells[0]).strip()
    wide_apart = re.split(r"\s\s+|\t", line)
    with_units = re.split(r"(?<![/\s])\s+(?![\s(\[/])", line)
    for names in (wide_apart, with_units, cells):
        # Notes after the last number may run to several words under one name.
        if numeric[-1] < len(names) <= width and not any(map(read_number, names)):
            return Record(row.row, names)
    return Record(row.row, [line])  # a title
