"""A plot's data, for readers who want the numbers: a sample in the page, and all of it as CSV."""

import re
from collections.abc import Sequence
from math import inf

import numpy as np

from lab_core.kit.display.numbers import rounded
from lab_core.kit.display.spreadsheet import csv_text
from lab_core.kit.display.tex import label_text
from lab_core.kit.plot.marks import Mark
from lab_core.kit.words import say
from lab_core.numerics.arrays import Array

LISTED_POINTS = 11  # of each long series


def as_text(marks: Sequence[Mark | None]) -> str:
    """A line for each series."""
    lines = ""
    for label, columns in _series(marks):
        total = len(columns[0])
        if total > 2 * LISTED_POINTS:
            shown = np.arange(LISTED_POINTS) * (total - 1) // (LISTED_POINTS - 1)
            label += " " + say("plot.sampled", shown=LISTED_POINTS, total=f"{total:,}")
            columns = [column[shown] for column in columns]
        if total:
            lines += f"\n{label}:{_points(columns)}"
    return lines


def as_csv(marks: Sequence[Mark | None], x_label: str, y_label: str) -> str:
    series = _series(marks)
    width = max((len(columns) for _, columns in series), default=2)
    rows = (
        [label, *point]
        for label, columns in series
        for point in zip(*(column.tolist() for column in columns), strict=True)
    )
    return csv_text([["series", *(x_label, y_label, "value")[:width]], *rows])


def _series(marks: Sequence[Mark | None]) -> list[tuple[str, list[Array]]]:
    with_data = [(mark.label, columns) for mark in marks if mark and (columns := mark.data())]
    return [
        (label_text(label) or say("plot.series", number=number), columns)
        for number, (label, columns) in enumerate(with_data, 1)
    ]


def _points(columns: list[Array]) -> str:
    point = f" ({', '.join(['%.4g'] * len(columns))})"
    text = point * len(columns[0]) % tuple(np.array(columns).ravel("F").tolist())
    if "n" not in text:
        return text
    return re.sub("nan|-?inf", lambda found: rounded(None if found[0] == "nan" else inf), text)
