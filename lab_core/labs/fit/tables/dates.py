"""Dates and times, which may be written like numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise, product
from typing import Any

DAY, MONTH, YEAR = r"(0?[1-9]|[12]\d|3[01])", "(0[1-9]|1[0-2])", r"(19|20)\d\d"
DATE = re.compile(r"\d([-./])\w+\1|\d:\d\d|\d\d[-/]\d\d|\w\W+(19|20)\d\d\b|^\d\d?[ -][^\W\d]{3}")
SHAPES = [
    re.compile(rf"{YEAR}[.,]?{MONTH}(\d\d){{0,4}}|((0?[1-9]|1[0-2])[.,]|{DAY}{MONTH}){YEAR}"),
    re.compile(rf"{DAY}\.{MONTH}"),
    re.compile(rf"{MONTH}\.\d\d|([01]\d|2[0-3])\.[0-5]\d"),
]
# These pass for numbers until the month or the hour turns.
FORMATS = {
    r"(\d\d?)\.(\d\d?)": ["day month", "month day"],
    r"(\d\d?)\.(\d\d)": ["hour minute"],
    r"(\d{4})\.(\d\d?)": ["year month"],
    r"(\d\d)(\d\d)": ["hour minute"],
    r"(\d\d)(\d\d)(\d\d)": ["year month day", "day month year", "hour minute second"],
}
CALENDAR_WORD = re.compile(
    r"(?i)(date|day|month|datum|tag|monat|jour|mois|fecha|d[ií]a|mes|giorno|dato"
    r"|dag|tarih|дата|день|месяц|dd?\W?mm?|mm?\W?dd?)(?![^\W\d_])|日付|日期|날짜"
)
ADVICE = "Choose another column, or add one of numbers, such as days since the start."


def are_dates(cells: Sequence[str], name: str = "") -> bool:
    """Whether numbers look like dates or times: 03.2024, 20240301, or 30.3, 31.3, 1.4, 2.4.

    Under a `name` such as "Date", it is enough that each could be one.
    """
    cells = [cell for cell in cells if cell[-1].isdigit() and not cell[0].isalpha()]
    with_year, day_first, padded = (all(map(p.fullmatch, cells)) for p in SHAPES)
    if len(set(cells)) < 3 or with_year:
        return len(set(cells)) > 2
    if day_first or padded:
        dates = [(int(cell[-2:]), int(cell[:-3])) for cell in cells]
        run_on = day_first and len(dates) > 3 and dates == sorted(dates)
        if run_on or any(re.match(r"0\d", cell) for cell in cells):
            return True
    cells, named = [*dict.fromkeys(cells)], bool(CALENDAR_WORD.match(name))
    return any(
        _follow_the_calendar(cells, shape, parts.split(), year, named)
        for shape, formats in FORMATS.items()
        if all(re.fullmatch(shape, cell) for cell in cells)
        for parts, year in product(formats, (2023, 2024))
    )


def _follow_the_calendar(
    cells: list[str], shape: str, parts: list[str], year: int, named: bool
) -> bool:
    """Whether they step more evenly as dates than as numbers, or are in order only as dates."""
    start = {"year": year, "month": 1, "day": 1}
    found = (zip(parts, map(int, re.split(shape, cell)[1:]), strict=False) for cell in cells)
    dates: list[dict[str, Any]] = [start | dict(each) for each in found]
    try:
        times = [b - a for a, b in pairwise(datetime(**date) for date in dates)]
    except ValueError:
        return False
    numbers = [round(b - a, 2) for a, b in pairwise(map(float, cells))]
    a_year = datetime(year + 1, 1, 1) - datetime(year, 1, 1)  # so that January follows December
    even, as_numbers = (max(Counter(s).values()) for s in ([t % a_year for t in times], numbers))
    days = [time.total_seconds() / 86_400 for time in times]
    in_order = min(days) > 0 > min(numbers) or max(days) < 0 < max(numbers)
    no_chance = len(cells) > 7 or (len(cells) > 4 and "day" in parts and max(map(abs, days)) < 32)
    if (named and "month" in parts) or (in_order and no_chance):
        return True
    return even > max(as_numbers, 3, 0.7 * len(times))
