"""Where the data end, and the totals and notes below them begin."""

import re
from collections.abc import Sequence

from lab_core.labs.fit.tables.cells import is_label, is_word, read_number
from lab_core.labs.fit.tables.layout import Layout
from lab_core.labs.fit.tables.records import cells_of, follows_a_blank

REACH = 12  # rows at the end that may be totals
SUMMARY = re.compile(
    r"(grand |sub)?(totals?|totale|sum|summe|suma|somme|gesamt|mean|average|avg|mittelwert|moyenne"
    r"|median|minimum|maximum|sd|std|st\.? ?dev|std\.? dev|standard deviation|count)"
    r"( values?| ?\(.*\))?[.:]?",
    re.IGNORECASE,
)
ALSO_A_NAME = re.compile(r"m(in|ax)[.:]?", re.IGNORECASE)


def footer_length(lines: Sequence[str], pairs: Sequence[tuple[str, str]], layout: Layout) -> int:
    """How many of these last rows are no data. Each comes as its line, and its cells x and y."""
    headings = [_heading(line, layout) for line in lines]
    statistics = sum(bool(SUMMARY.fullmatch(h) or ALSO_A_NAME.fullmatch(h)) for h in headings)
    length = 0
    for count, (heading, pair) in enumerate(zip(headings[::-1], pairs[::-1], strict=True), 1):
        numbers, words = [*map(read_number, pair)], any(map(is_label, pair))
        extreme = ALSO_A_NAME.fullmatch(heading) and (words or statistics > 1)
        headed = is_word(heading) and heading in map(str.strip, pair)  # in place of a number
        if (words and not any(numbers)) or SUMMARY.fullmatch(heading) or extreme or headed:
            length = count
        elif all(numbers):
            break
    return length


def may_be_mistyped(
    lines: Sequence[str], row: int, rows_above: Sequence[int], pair: tuple[str, str], layout: Layout
) -> bool:
    """Whether the footer's first row may be data with a slip in it, as "six,14.2" may.

    A known word, a colon, or a blank line in rows that are not double-spaced shows that it is not.
    """
    heading = _heading(lines[row - 1], layout)
    if SUMMARY.fullmatch(heading) or ALSO_A_NAME.fullmatch(heading) or {*":="} & {*heading}:
        return False
    blank, *above = (follows_a_blank(lines, r, layout.separator) for r in (row, *rows_above))
    return any(map(read_number, pair)) and (all(above) or not blank)


def _heading(line: str, layout: Layout) -> str:
    """The row's first cell that is not empty, unless early rows of data have it too."""
    cells = cells_of(line, layout.separator)
    column, first = next(((i, cell) for i, cell in enumerate(cells) if cell), (0, ""))
    early = layout.sample[: max(min(len(layout.sample) // 2, len(layout.sample) - REACH), 2)]
    return "" if any(row.cells[column : column + 1] == [first] for row in early) else first
