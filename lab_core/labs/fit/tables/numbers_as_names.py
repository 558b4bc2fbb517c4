"""Signs that a first row of numbers names the columns: years, doses, wavelengths, pandas' 0,1.

No sign is proof, since the same row could be a measurement. So each only makes the reader ask.
"""

from itertools import pairwise

import numpy as np

from lab_core.labs.fit.tables.candidates import (
    NEARBY,
    Candidates,
    breaks_order,
    in_order,
    keeps_step,
)

FAR = 10  # times the range of the other rows
YEARS = range(1900, 2100)


def first_row_looks_like_names(found: Candidates) -> bool:
    if found.rows[0] != found.layout.first_row:
        return False
    first, *others = (_number_cells(found, place) for place in range(min(len(found), NEARBY)))
    if not 2 <= len(set(first)) == len(first):  # names differ from one another
        return False
    if keeps_step(found.points[0]):  # then only its spelling can tell against it
        written_as_floats = any(cell.endswith(".0") for cells in others for cell in cells)
        return not found.layout.header and _are_from_pandas(first) and written_as_floats
    if found.layout.header:  # a second row of names
        return _are_years(first, others) and _is_far(found)
    return (
        _are_years(first, others)
        or _is_far(found)
        or breaks_order(found.points[0])
        or _are_counted_off(first, others)
        or _alone_are_whole(first, others, found)
        or _stands_apart(found)
    )


def _number_cells(found: Candidates, place: int) -> list[str]:
    return [cell for i, cell in enumerate(found.cells(place)) if i in found.layout.numeric]


def _whole_numbers(cells: list[str]) -> list[int]:
    """Empty unless every cell is one."""
    return [*map(int, cells)] if all(c.isdecimal() and len(c) < 20 for c in cells) else []


def _are_from_pandas(cells: list[str]) -> bool:
    return _whole_numbers(cells) == [*range(len(cells))]


def _are_years(first: list[str], others: list[list[str]]) -> bool:
    def years(cells: list[str]) -> bool:
        return sum(number in YEARS for number in _whole_numbers(cells)) > 1

    return years(first) and not any(map(years, others))


def _is_far(found: Candidates) -> bool:
    row, others = found.points[:, 0], found.points[:, 1:]
    return bool((row - others.max(axis=1) > FAR * np.ptp(others, axis=1)).all())


def _are_counted_off(first: list[str], others: list[list[str]]) -> bool:
    """Three or more columns headed 1, 2, 3 or 10, 20, 30."""

    def counted(cells: list[str]) -> bool:
        steps = [b - a for a, b in pairwise(_whole_numbers(cells))]
        return len(steps) > 1 and min(steps) == max(steps) > 0

    return counted(first) and not any(map(counted, others))


def _alone_are_whole(first: list[str], others: list[list[str]], found: Candidates) -> bool:
    """10,20 above 1.5,2.25. A spreadsheet writes the start of a curve like that too, at x = 0."""
    cells = [cell for row in others for cell in row if cell]
    if not _whole_numbers(first) or not all("." in cell or "," in cell for cell in cells):
        return False
    x = found.points[0]
    return _are_from_pandas(first) or not (x[0] == 0 and (x[1:] > x[:-1]).all())


def _stands_apart(found: Candidates) -> bool:
    """By quotation marks that no other row has, or by the one blank line in rows of no order."""
    later = range(1, min(len(found), NEARBY))
    quoted = all(f'"{cell}"' in found.line(0) for cell in _number_cells(found, 0))
    if quoted and not any('"' in found.line(place) for place in later):
        return True
    return [*filter(found.follows_a_blank, later)] == [1] and not in_order(found.points[0])
