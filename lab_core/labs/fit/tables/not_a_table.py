"""The likeliest reason why no separator finds a table in a text."""

import re
from collections.abc import Sequence

from lab_core.labs.fit.tables.errors import TableError, excerpt
from lab_core.labs.fit.tables.records import records

DATE = re.compile(r"\d([-./])\d\d?\1\d|\d:\d\d")


def not_a_table(lines: Sequence[str], start: int, most_searched: int) -> TableError:
    filled = [(row, line) for row, line in enumerate(lines, 1) if row > start and line.strip()]
    if not filled:
        return TableError(f"The table is empty from row {start + 1} on.")
    if "\0" in filled[0][1]:
        return TableError(
            f"Row {filled[0][0]} holds NUL characters, so this is not plain text, or is UTF-16 "
            "without its byte-order mark. Save it as CSV in UTF-8."
        )
    for separator in ",;\t":
        if any(separator in line for _, line in filled):
            list(records(lines, separator, start))  # an open quotation mark would be the cause
            break
    with_digits = (entry for entry in filled[1:] if re.search(r"\d", entry[1]))
    row, line = next(with_digits, filled[0])
    cause = "it has no rows of data" if len(filled) == 1 else "no row has two numbers"
    if len(lines) - start == most_searched:
        cause += f" in its first {most_searched:,} lines"
    dates = " Dates and times of day are not read." * bool(DATE.search(line))
    return TableError(
        f"This is not a table that can be fitted: {cause}. Row {row} reads {excerpt(line)}. "
        f"It needs two columns of numbers, separated by commas, semicolons, tabs or spaces.{dates}"
    )
