"""Rows of numbers that may be no data: totals without a label, and names that are numbers."""

import re
from collections.abc import Sequence

import numpy as np

from lab_core.labs.fit.tables.layout import Layout
from lab_core.numerics.arrays import Array
from lab_core.numerics.sizes import binary_size

FEWEST_ROWS = 3  # to judge another row by
LAST_ROWS = 4  # among which the totals may start
ROUNDING = 1e-3  # a spreadsheet saves a total as it shows it
FAR = 10  # times the range of the other rows
TOTAL = re.compile(r"\W*(sub-?|grand )?totals?\b", re.IGNORECASE)


def doubtful_rows(
    x: Array, y: Array, rows: Sequence[int], lines: Sequence[str], layout: Layout
) -> tuple[list[int], str]:
    """Their places in x and y, and what the first of them looks like."""
    points = np.array([np.ldexp(x, -binary_size(x)), np.ldexp(y, -binary_size(y))])
    found = dict.fromkeys(_labelled_totals(rows, lines, layout), "a total")
    if len(x) > FEWEST_ROWS:
        if _is_sum(points[:, 0], points[:, 1:]):
            found[0] = "the sum of the rows below it"
        elif not layout.header and rows[0] == layout.first_row and _are_names(points, layout):
            found[0] = "names for the columns"
    for start in range(max(len(x) - LAST_ROWS, FEWEST_ROWS), len(x)):
        row, above = points[:, start], points[:, :start]
        if _is_sum(row, above) or _is_mean(row, above):
            found |= dict.fromkeys(range(start, len(x)), "the sum or mean of the rows above it")
            break
    places = sorted(found)
    return places, found[places[0]] if places else ""


def _labelled_totals(rows: Sequence[int], lines: Sequence[str], layout: Layout) -> list[int]:
    if 0 in layout.numeric:
        return []
    places = [place for place, row in enumerate(rows) if TOTAL.match(lines[row - 1])]
    return places if len(places) < len(rows) else []


def _is_sum(row: Array, others: Array) -> bool:
    """Where each value doubles the last, every one is nearly a sum, so only an exact one counts."""
    sums = others.sum(axis=1)
    tolerance = ROUNDING if (abs(sums) > 2.1 * abs(others).max(axis=1)).any() else 1e-12
    return bool((abs(row - sums) < tolerance * abs(sums)).all()) and not _in_line(row, others)


def _is_mean(row: Array, others: Array) -> bool:
    """Zero is the mean of any symmetric data, and a likely measurement too."""
    close = abs(row - others.mean(axis=1)) < ROUNDING * np.ptp(others, axis=1)
    return bool(close.all() and row.all()) and not _in_line(row, others)


def _in_line(row: Array, others: Array) -> bool:
    """On an exact line such rows arise by chance, and would not move the fit."""
    across, up = others - row[:, None]
    far = abs(across).argmax()
    return bool(abs(across * up[far] - up * across[far]).max() <= 1e-9 * abs(across * up).max())


def _are_names(points: Array, layout: Layout) -> bool:
    """Whole numbers far from all other rows, such as years, or the 0,1 that pandas writes."""
    first, *rest = (row.cells for row in layout.sample)
    if not all(map(str.isdecimal, first)):
        return False
    row, others = points[:, 0], points[:, 1:]
    if first == [str(i) for i in range(len(first))]:
        cells = [cell for cells in rest for cell in cells if cell]
        starts_a_curve = (np.diff(points[0]) > 0).all() and not any(c[-2:] == ".0" for c in cells)
        if all("." in cell for cell in cells) and not starts_a_curve:
            return True
    return bool((row - others.max(axis=1) > FAR * np.ptp(others, axis=1)).all())
