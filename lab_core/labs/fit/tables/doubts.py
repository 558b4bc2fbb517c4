"""Rows of numbers that may be no data: totals, and names that are numbers."""

import re

import numpy as np

from lab_core.labs.fit.tables.candidates import FEWEST_ROWS, Candidates
from lab_core.labs.fit.tables.numbers_as_names import first_row_looks_like_names
from lab_core.labs.fit.tables.summaries import first_row_is_a_sum, start_of_totals

NAMES = "names for the columns"
TOTAL = re.compile(r"\W*(sub-?|grand )?totals?\b", re.IGNORECASE)


@np.errstate(all="ignore")
def doubtful_rows(found: Candidates) -> dict[int, str]:
    """The place of each, and what it looks like."""
    doubts = dict.fromkeys(_headed_total(found), "a total")
    if len(found) > FEWEST_ROWS:
        if first_row_is_a_sum(found):
            doubts[0] = "the sum of the rows below it"
        elif first_row_looks_like_names(found):
            doubts[0] = NAMES
    if (start := start_of_totals(found)) is not None:
        doubts |= dict.fromkeys(range(start, len(found)), "a summary of the rows above it")
    return doubts


def _headed_total(found: Candidates) -> list[int]:
    if 0 in found.layout.numeric:
        return []
    places = [place for place, row in enumerate(found.rows) if TOTAL.match(found.lines[row - 1])]
    return places if len(places) < len(found) else []
