"""A logger that is stopped, or a copy that fails, may end a file in the middle of a number."""

import re
from collections.abc import Sequence

import numpy as np

from lab_core.labs.fit.tables.cells import is_gap
from lab_core.labs.fit.tables.columns import Column
from lab_core.labs.fit.tables.doubts import FEWEST, breaks_pattern
from lab_core.labs.fit.tables.records import blocks
from lab_core.labs.fit.tables.table import Table
from lab_core.numerics.arrays import Array

SHORT = "a row that the end of the file has cut short"
DECIMALS = re.compile(r"[.,](\d*)")


@np.errstate(all="ignore")
def is_cut_short(table: Table, column: Column, position: int, points: Array) -> bool:
    """Whether the file ends in this column, with no line break, and lacks cells or digits there."""
    lines, layout = table.lines, table.layout
    if column.rows[-1] < len(lines) or len(column.rows) == 1:
        return False
    [(_, [cells])] = blocks(lines[-1:], layout.separator, 0)
    if len(cells) != position + 1 or not lines[-1].endswith(column.cells[-1]):
        return False
    goes_on = {any(row.cells[position + 1 :]) for row in layout.typical if row.row < len(lines)}
    written = [cell.strip() for cell in column.cells[:-41:-1] if not is_gap(cell)]  # last first
    own, *others = (len(DECIMALS.sub("", cell)) for cell in written[: FEWEST + 1])
    lacks_size = own < min(others, default=0) and breaks_pattern(points[:, -1], points[:, -2::-1])
    return goes_on == {True} or lacks_size or _lacks_decimals(written)


def _lacks_decimals(cells: Sequence[str]) -> bool:
    """Whether the first has the fewest, and hardly just because final zeros are dropped."""
    own, *others = ("".join(DECIMALS.findall(cell)[-1:]) for cell in cells)
    lost = min(map(len, others), default=0) - len(own)
    keeps_zeros = any(digits.endswith("0") for digits in others)
    return lost > 0 and (keeps_zeros or len(others) >= (8 if lost > 1 else 30))
