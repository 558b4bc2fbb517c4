"""The table that the lab works on: the reader's, or else a synthetic sample."""

import re
from functools import lru_cache

from lab_core.kit import Refused
from lab_core.labs.fit.sample import sample
from lab_core.labs.fit.tables.decode import decode
from lab_core.labs.fit.tables.errors import TableError, excerpt
from lab_core.labs.fit.tables.pairs import read_pairs
from lab_core.labs.fit.tables.records import MOST_LINES
from lab_core.labs.fit.tables.table import Table

remembered_pairs = lru_cache(maxsize=1)(read_pairs)


def text_of(data: bytes) -> str:
    try:
        return decode(data)
    except TableError as error:
        raise Refused(str(error)) from None


@lru_cache(maxsize=1)
def read_table(text: str, header_row: int, code_page: str) -> Table:
    return Table(text or sample(), header_row, code_page)


@lru_cache(maxsize=4)
def rows_in(text: str) -> frozenset[int]:
    """The rows of a list such as "7, 12-14"."""
    rows: set[int] = set()
    for part in re.findall(r"[^\s,;]+", re.sub(r"\s*[-–]\s*", "-", text)):
        ends = re.fullmatch(r"([0-9]{1,7})(?:-([0-9]{1,7}))?", part)
        if not ends or not 0 < int(ends[1]) <= int(ends[2] or ends[1]) <= MOST_LINES:
            raise Refused(f"{excerpt(part)} is no row or range of rows. Write, say, 7, 12-14.")
        rows.update(range(int(ends[1]), int(ends[2] or ends[1]) + 1))
    return frozenset(rows)


def list_of(rows: frozenset[int]) -> str:
    firsts, lasts = (sorted(row for row in rows if row + step not in rows) for step in (-1, 1))
    return ", ".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))
