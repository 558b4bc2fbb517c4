"""Where the table is in a text: its separator, its header, and its first row of data.

Titles and notes come in any shape, so the search starts from what is regular: the rows that have
numbers in the same columns. The header is then the nearest row of names above them.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from lab_core.labs.fit.tables.cells import is_label, is_rule, read_number
from lab_core.labs.fit.tables.errors import TableError, excerpt
from lab_core.labs.fit.tables.header import (
    find_heading,
    given_heading,
    spaced_names,
    with_row_names,
)
from lab_core.labs.fit.tables.not_a_table import not_a_table
from lab_core.labs.fit.tables.records import SEPARATORS, Record, records

SAMPLE_LINES = 1000
SAMPLE_CHARACTERS = 400_000
ENOUGH_ROWS = 150  # alike, after which the rest of the sample can tell nothing new
MOST_COLUMNS = 2000
MARKUP = re.compile(r'\s*(\{\s*"|\[\s*[\[{]|<(\?xml|!doctype|html|table))', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    separator: str
    numeric: tuple[int, ...]  # the columns that hold numbers in a typical row
    header: Record | None
    other_headers: list[Record]  # group names above the header, and units below it
    first_row: int
    width: int
    sample: list[Record]  # the first rows of data


class Reading(NamedTuple):
    """How well one separator explains the text."""

    layout: Layout
    typical_rows: int
    numeric_share: float


def find_layout(lines: Sequence[str], header_row: int = 0) -> Layout:
    """`header_row` says where the header is; 0 leaves that to be found."""
    start = max(header_row - 1, 0)
    sample = lines[start : start + SAMPLE_LINES]
    sizes = accumulate(map(len, sample))
    sample = [line for line, size in zip(sample, sizes, strict=True) if size <= SAMPLE_CHARACTERS]
    head, text = [*lines[:start], *sample], "\n".join(sample)
    if MARKUP.match(text):
        raise TableError(
            f"This is JSON, XML or HTML, not a table. Row {start + 1} reads {excerpt(sample[0])}. "
            "Save it as CSV."
        )
    readings = {
        separator: reading
        for separator in SEPARATORS
        if (separator in text or (separator == " " and "\t\t" in text))
        and (reading := _read_with(separator, head, header_row))
    }
    if not readings:
        raise not_a_table(head, start, SAMPLE_LINES)
    layout = _best(readings)
    if layout.width > MOST_COLUMNS:
        raise TableError(f"Row {layout.first_row} has more than {MOST_COLUMNS:,} columns.")
    if not layout.header:
        _refuse_other_shapes(layout, lines)
    return layout


def _refuse_other_shapes(layout: Layout, lines: Sequence[str]) -> None:
    """Where no header was found, the names may be somewhere that shows a misreading."""
    row, sample = layout.first_row, layout.sample
    if len(sample) < len(layout.numeric) > 2 and all(is_label(r.cells[0]) for r in sample):
        raise TableError(
            f"Row {row} has a name and then its values, so the table seems to run across. "
            "Give each quantity a column, with its name on top."
        )
    above, first = lines[max(row - 2, 0)], lines[row - 1]
    joined = re.search(r"[^\W\d],[^\W\d]", above) and above.count(",") == first.count(",")
    if layout.separator == " " and row > 1 and joined:
        raise TableError(
            f"Row {row - 1} has names between commas, but row {row} reads {excerpt(first)}. "
            "Put one number in each cell."
        )


def _best(readings: dict[str, Reading]) -> Layout:
    if "\t" in readings and " " in readings and _tabs_only_align(readings["\t"], readings[" "]):
        return readings[" "].layout
    most = max(reading.typical_rows for reading in readings.values())
    # Commas and spaces also occur inside numbers and names, so the other separators go first.
    for separator in "\t;|":
        if separator in readings and 2 * readings[separator].typical_rows >= most:
            return readings[separator].layout
    return max(
        (reading for reading in readings.values() if 2 * reading.typical_rows >= most),
        key=lambda reading: (bool(reading.layout.header), reading.numeric_share),
    ).layout


def _tabs_only_align(tabs: Reading, spaces: Reading) -> bool:
    """Typed tables line up their columns with one tab here and two there."""
    header = tabs.layout.header or spaces.layout.header
    rows = [row.cells for row in [header, *tabs.layout.sample] if row]
    filled = {sum(map(bool, cells)) for cells in rows}
    ends = {max((i for i, cell in enumerate(cells) if cell), default=0) for cells in rows}
    ragged = len(ends) > 1 and len(set(map(len, rows))) > 1
    return ragged and len(filled) == 1 and spaces.typical_rows >= tabs.typical_rows


def _read_with(separator: str, lines: Sequence[str], header_row: int) -> Reading | None:
    rows, patterns = _sample(separator, lines, header_row)
    counts = Counter(pattern for pattern in patterns if len(pattern) > 1)
    if not counts:
        return None
    numeric = max(reversed(counts), key=counts.__getitem__)  # in a tie, what follows the preamble
    typical = [row for row, pattern in zip(rows, patterns, strict=True) if pattern == numeric]
    width = Counter(len(row.cells) for row in typical).most_common(1)[0][0]
    above = rows[: patterns.index(numeric)]
    if separator == " ":
        above = [spaced_names(row, lines[row.row - 1], numeric, width) for row in above]
    if not header_row:
        heading = find_heading(above, typical[0], numeric)
    elif rows[0].row == header_row:
        heading = given_heading(above, numeric)
    else:
        raise TableError(f"Row {header_row} is empty, so it cannot be the header.")
    header = with_row_names(heading.names, typical[0], lines) if heading.names else None
    sample = [row for row in rows if row.row > heading.last_row]
    if not sample:
        return None
    width = len(header.cells) if header else width
    layout = Layout(separator, numeric, header, heading.others, sample[0].row, width, sample)
    filled = sum(sum(map(bool, row.cells)) for row in typical)
    return Reading(layout, len(typical), len(typical) * len(numeric) / filled)


def _sample(
    separator: str, lines: Sequence[str], header_row: int
) -> tuple[list[Record], list[tuple[int, ...]]]:
    """The first rows that hold anything, and for each the columns in which it has numbers."""
    number = cache(read_number)
    rows, patterns = [], []
    counts: Counter[tuple[int, ...]] = Counter()
    with suppress(TableError):  # a wrong separator may break quotes; the right one tells later
        for row, raw in records(lines, separator, max(header_row - 1, 0)):
            cells = [cell.strip() for cell in raw]
            if any(cells) and not is_rule(cells):
                pattern = tuple(i for i, cell in enumerate(cells) if number(cell))
                rows.append(Record(row, cells))
                patterns.append(() if row == header_row else pattern)
                counts[pattern] += len(pattern) > 1
                if counts[pattern] == ENOUGH_ROWS:
                    break
    return rows, patterns
