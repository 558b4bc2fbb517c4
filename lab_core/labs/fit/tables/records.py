"""Text to rows of cells, with the standard library's reader."""

import csv
from collections.abc import Iterator, Sequence
from itertools import batched
from typing import NamedTuple

from lab_core.labs.fit.tables.cells import read_number
from lab_core.labs.fit.tables.errors import TableError

MOST_BYTES = 20_000_000
MOST_LINES = 1_100_000  # blank ones too; a spreadsheet has 1,048,576 rows
LONGEST_LINE = 100_000
BLOCK = 256

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", " ": "spaces", ",": "commas"}


type Block = tuple[Sequence[int], list[list[str]]]  # row numbers, and each row's cells


class Record(NamedTuple):
    row: int  # the line on which it starts, counted from one
    cells: list[str]


def split_lines(text: str) -> list[str]:
    if len(text) > MOST_BYTES:
        raise TableError(f"The table is larger than {MOST_BYTES // 1_000_000} MB.")
    text = text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MOST_LINES:
        raise TableError(f"The table has more than {MOST_LINES:,} lines.")
    lines = text.rstrip("\x1a\0").split("\n")  # old programs end a file with these
    if max(map(len, lines)) > LONGEST_LINE:
        row = next(row for row, line in enumerate(lines, 1) if len(line) > LONGEST_LINE)
        raise TableError(f"Row {row} is longer than {LONGEST_LINE:,} characters.")
    return lines


def records(lines: Sequence[str], separator: str, start: int = 0) -> Iterator[Record]:
    """The rows from lines[start] on."""
    source = _tidied(lines[start:], separator)
    ended = (line + "\n" for line in source)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:
                _check_quotes(source[done : reader.line_num], separator, start + done + 1)
            yield Record(start + done + 1, cells)
            done = reader.line_num
    except csv.Error:
        raise _open_quote(start + done + 1) from None


def blocks(lines: Sequence[str], separator: str, start: int) -> Iterator[Block]:
    """The same, many at a time. Where each line is one row, Python never handles a single one."""
    end = start + BLOCK
    while source := _tidied(lines[start:end], separator):
        try:
            rows = list(csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            break
        if len(rows) < len(source):
            break
        yield range(start + 1, end + 1)[: len(rows)], rows
        start, end = end, end + BLOCK
    for batch in batched(records(lines, separator, start), BLOCK):
        yield [record.row for record in batch], [record.cells for record in batch]


def cells_of(line: str, separator: str) -> list[str]:
    """One line by itself, for a look at its shape."""
    reader = csv.reader(_tidied([line], separator), delimiter=separator, skipinitialspace=True)
    return [cell.strip() for cell in next(reader)]


def follows_a_blank(lines: Sequence[str], row: int, separator: str) -> bool:
    return row > 1 and not lines[row - 2].replace(separator, "").strip()


def _tidied(lines: Sequence[str], separator: str) -> Sequence[str]:
    return [line.replace("\t", " ").strip() for line in lines] if separator == " " else lines


def _check_quotes(lines: Sequence[str], separator: str, row: int) -> None:
    """A quoted cell may hold line breaks, but a stray quotation mark must not swallow rows."""
    first_width = lines[0].count(separator)
    for line in lines[1:]:
        before_quote = line.partition('"')[0].split(separator)
        if len(before_quote) > first_width and sum(map(bool, map(read_number, before_quote))) > 1:
            raise _open_quote(row)
    if sum(line.count('"') for line in lines) % 2:
        raise _open_quote(row)


def _open_quote(row: int) -> TableError:
    return TableError(f"Row {row} opens a quotation mark that its cell never closes. Remove it.")
