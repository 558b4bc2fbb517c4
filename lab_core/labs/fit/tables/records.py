"""Text to rows of cells, with the standard library's reader where there are quotes."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, islice, repeat
from operator import add

from lab_core.labs.fit.tables.cells import read_number
from lab_core.labs.fit.tables.errors import TableError

MOST_BYTES = 20_000_000
MOST_LINES = 1_100_000  # blank ones too; a spreadsheet has 1,048,576 rows
LONGEST_LINE = 100_000
BLOCK = 256
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", " ": "spaces", ",": "commas"}

type Block = tuple[Sequence[int], list[list[str]]]  # the line on which each row starts; its cells


def split_lines(text: str) -> list[str]:
    text = text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MOST_LINES:
        raise TableError(f"The table has more than {MOST_LINES:,} lines.")
    lines = text.rstrip("\x1a\0").split("\n")  # old programs end a file with these
    if max(map(len, lines)) > LONGEST_LINE:
        row = lines.index(max(lines, key=len)) + 1
        raise TableError(f"Row {row} is longer than {LONGEST_LINE:,} characters.")
    return lines


def blocks(lines: Sequence[str], separator: str, done: int) -> Iterator[Block]:
    """The rows after the first `done` lines, many at a time, which is far quicker."""
    while '"' not in (text := "".join(plain := lines[done : done + BLOCK])) and plain:
        if separator == " " and not text.isascii():  # `split` would part 1 200 at its fixed space
            break
        cells = map(str.split, plain, repeat(separator.strip(" ") or None))
        yield range(done + 1, done + 1 + len(plain)), [*cells]
        done += len(plain)
    start, source = done, iter(lines[done:])
    if separator == " ":
        source = map(str.strip, map(str.replace, source, repeat("\t"), repeat(" ")))
    reader = csv.reader(map(add, source, repeat("\n")), delimiter=separator, skipinitialspace=True)
    while done < len(lines):
        block: list[list[str]] = []
        with suppress(csv.Error):  # a cell too long, so a quotation mark was left open
            block.extend(islice(reader, BLOCK))
        first, done = done + 1, start + reader.line_num
        if done - first + 1 == len(block):
            yield range(first, done + 1), block
            continue
        rows = [*accumulate((1 + "".join(cells).count("\n") for cells in block), initial=first)]
        for place, (row, end) in enumerate(zip(rows, [*rows[1:], done + 1], strict=True)):
            if end > row + 1 and (
                place == len(block) or _swallows(lines[row - 1 : end - 1], separator)
            ):
                yield rows[:place], block[:place]
                raise TableError(f"Row {row} opens a quotation mark that its cell never closes.")
        yield rows[:-1], block


def _swallows(lines: Sequence[str], separator: str) -> bool:
    """A quoted cell may hold line breaks, but a stray quotation mark must not swallow rows."""
    unquoted = (line.partition('"')[0].split(separator) for line in lines[1:])
    wide = (cells for cells in unquoted if len(cells) > lines[0].count(separator))
    has_rows = any(sum(map(bool, map(read_number, cells))) > 1 for cells in wide)
    return has_rows or "".join(lines).count('"') % 2 == 1
