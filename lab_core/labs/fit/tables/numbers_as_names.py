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
ALONE = 0.6  # of that range, from the nearest of them
YEARS = range(1900, 2100)


def first_row_looks_like_names(found: Candidates) -> bool:
    if found.rows[0] != found.layout.first_row:
        return False
    first, *others = (_number_cells(found, place) for place in range(min(len(found), NEARBY)))
    if not 2 <= len(set(first)) == len(first):  # names differ from one another
        return False
    x = found.points[0]
    if found.layout.header:  # a second row of names
        return not keeps_step(x) and _are_years(first, others) and _is_far(found)
    if _are_from_pandas(found, others):
        return True
    if keeps_step(x):
        return False
    if _are_years(first, others) or _are_counted_off(first, others) or _alone_are_quoted(found):
        return True
    if 0 in found.points[:, 0]:  # a blank measurement or a starting point, which often stands out
        return False
    return (
        _is_far(found) or breaks_order(x) or _alone_are_whole(first, others) or _stands_apart(found)
    )


def _number_cells(found: Candidates, place: int) -> list[str]:
    return [cell for i, cell in enumerate(found.cells(place)) if i in found.layout.numeric]


def _whole_numbers(cells: list[str]) -> list[int]:
    """Empty unless every cell is one."""
    return [*map(int, cells)] if all(c.isdecimal() and len(c) < 20 for c in cells) else []


def _are_from_pandas(found: Candidates, others: list[list[str]]) -> bool:
    """0,1. A curve may start there too, but then it goes on nearby, with x rising and no 2.0."""
    first, x = found.cells(0), found.points[0]
    if _whole_numbers(first) != [*range(len(first))]:
        return False
    whole_floats = any(cell.endswith((".0", ",0")) for row in others for cell in row)
    rising = (x[1:] > x[:-1]).all()
    return _is_alone(found) or (_are_decimals(others) and (whole_floats or not rising))


def _is_alone(found: Candidates) -> bool:
    row, others = found.points[:, :1], found.points[:, 1:]
    return bool((abs(others - row) > ALONE * np.ptp(others, axis=1)[:, None]).any(axis=0).all())


def _are_decimals(rows: list[list[str]]) -> bool:
    return all("." in cell or "," in cell for row in rows for cell in row if cell)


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


def _alone_are_whole(first: list[str], others: list[list[str]]) -> bool:
    """10,20 above 1.5,2.25."""
    return bool(_whole_numbers(first)) and _are_decimals(others)


def _alone_are_quoted(found: Candidates) -> bool:
    quoted = all(f'"{cell}"' in found.line(0) for cell in _number_cells(found, 0))
    return quoted and not any('"' in found.line(place) for place in range(1, len(found))[:NEARBY])


def _stands_apart(found: Candidates) -> bool:
    """By the one blank line, in rows of no order."""
    later = range(1, len(found))[:NEARBY]
    return [*filter(found.follows_a_blank, later)] == [1] and not in_order(found.points[0])
