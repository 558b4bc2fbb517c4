"""A break in a table, such as a blank line or its header again, may begin a second table."""

import re
from collections.abc import Set

import numpy as np

from lab_core.labs.fit.tables.cells import read_number
from lab_core.labs.fit.tables.doubts import NEARBY, in_order
from lab_core.labs.fit.tables.errors import TableError, excerpt
from lab_core.labs.fit.tables.table import Table
from lab_core.numerics.arrays import Array, Indices


def check_breaks(table: Table, rows: Indices, x: Array, notes: Set[int], settled: Set[int]) -> None:
    """Asks at the first break across which x does not go on in order. One answer holds for all.

    A blank line or a comment says less than words do, so it counts only if x was in order.
    """
    steps = np.diff(rows)
    for place in (np.flatnonzero(steps > steps.min(initial=rows.max(initial=0))) + 1).tolist():
        around = x[max(place - NEARBY, 0) : place + 2].tolist()
        if around in (sorted(around), sorted(around, reverse=True)):
            continue
        lines = {row: table.lines[row - 1] for row in range(rows[place - 1] + 1, rows[place])}
        breaks = [row for row, line in lines.items() if row in notes or _is_empty(line)]
        if any(row in settled and not _has_number(table, line) for row, line in lines.items()):
            return
        worded = [row for row in breaks if not _is_empty(lines[row]) and lines[row][0] != "#"]
        if worded or (breaks and place + 1 < len(rows) and in_order(x[place - 1 :: -1])):
            row = (worded or breaks)[-1]
            if row not in settled:
                raise second_table(table, row, int(rows[-1]), has_names=False)
            return


def second_table(table: Table, row: int, last: int, has_names: bool) -> TableError:
    line, first = table.lines[row - 1], table.layout.sample[0].row
    found = "is blank" if _is_empty(line) else f"reads {excerpt(line)}"
    below = f"set “Header row” (header_row) to {row}" if has_names else f"set it to {first}-{row}"
    return TableError(
        f"Row {row} {found}, and a second table seems to begin there. To fit the first, set “Rows "
        f"to leave out” (leave_out) to {row}-{last}. For all the rows together, set it to {row}. "
        f"For the second table, {below}.",
        [row],
    )


def _is_empty(line: str) -> bool:
    return not re.search(r"\w", line) and '"' not in line.replace('""', "")


def _has_number(table: Table, line: str) -> bool:
    return any(map(read_number, line.split(table.layout.separator)))
