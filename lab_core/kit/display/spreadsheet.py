"""CSV in which text stays text."""

from collections.abc import Iterable

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """None and NaN are empty cells. Text that a spreadsheet would run gets a leading apostrophe."""
    import csv  # only a download needs it
    import io

    file = io.StringIO()
    csv.writer(file).writerows(map(_cell, row) for row in rows)
    text = file.getvalue()
    return text if text.isascii() else "\ufeff" + text  # without the mark, Excel misreads UTF-8


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS):
        return "'" + value
    return None if value != value else value
