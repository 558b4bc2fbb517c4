"""The numbers in two columns of a table, and an account of every row that is left out."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lab_core.labs.fit.tables import doubts
from lab_core.labs.fit.tables.body import Body
from lab_core.labs.fit.tables.breaks import check_breaks, second_table
from lab_core.labs.fit.tables.cells import Mark, is_gap, is_word
from lab_core.labs.fit.tables.columns import Column, decimal_marks
from lab_core.labs.fit.tables.commas import IN_TWO
from lab_core.labs.fit.tables.ending import SHORT, is_cut_short
from lab_core.labs.fit.tables.errors import TableError, excerpt, listed_rows
from lab_core.labs.fit.tables.table import Table
from lab_core.numerics.arrays import Array, Indices

NAMES = "names for the columns"


class Answers(NamedTuple):
    """What the reader has said of this table."""

    mark: Mark | None = None
    doubtful: str = "ask"
    no_dates: bool = False
    leave_out: frozenset[int] = frozenset()
    keep: frozenset[int] = frozenset()


@dataclass(frozen=True, eq=False)
class Pairs:
    x: Array
    y: Array
    rows: Indices  # in the file
    names: tuple[str, str]
    marks: tuple[Mark, ...]
    units: tuple[str, ...]
    incomplete: list[int]  # rows with a gap
    not_data: list[int]  # notes, totals, and doubted rows that are skipped
    doubted: set[int]  # those of them that could be used


def read_pairs(table: Table, x: int, y: int, answers: Answers) -> Pairs:
    table.check(x, y, answers.mark)
    others = [i for i in range(table.layout.width) if i not in (x, y)]
    worded = [i for i in others if i == 0 or i not in table.numeric]
    labelling = sorted({*worded[:2], *worded[-1:]})
    body = Body(table.lines, table.layout, [x, y, *labelling], answers.leave_out)
    rows, names = np.array(body.rows, dtype=np.intp), (table.names[x], table.names[y])
    columns = [Column(table.names[i], body.rows, body.cells[i]) for i in (x, y)]
    for column in () if answers.no_dates else columns:
        column.check_for_dates()
    marks = decimal_marks(columns, answers.mark, table.layout.separator, map(table.sample, others))
    values, units, faults = zip(*map(Column.numbers, columns, marks), strict=True)
    points, labels = np.array(values), np.zeros(len(rows), dtype=np.intp)
    whole = ~np.isnan(points).any(axis=0)
    last = int(np.flatnonzero(whole).max(initial=-1))
    for i in labelling if len(rows) else []:
        labels = np.maximum(labels, doubts.judge_labels(body.cells[i], leads=i < min(x, y)))

    slips = dict(sorted((faults[1] | faults[0]).items()))
    notes = _notes(table, columns, slips, last)
    labels[[place for place in slips if place > last]] = doubts.ODD
    doubted = doubts.doubtful_rows(points, labels, _set_apart(table, rows))
    if whole[:1].any() and _may_be_names(table, columns, points):
        doubted.setdefault(0, NAMES)
    plain = whole & ~np.isin(np.arange(len(rows)), [*doubted])
    worded_rows, settled = {*body.notes, *rows[[*notes]].tolist()}, answers.leave_out | answers.keep
    check_breaks(table, rows[plain], points[0, plain], worded_rows, settled)
    if plain[-1:].any() and is_cut_short(table, columns[x < y], max(x, y), points):
        doubted[last] = SHORT
    doubted |= dict.fromkeys(np.flatnonzero(np.isin(rows, [*body.cut])).tolist(), IN_TWO)
    doubted = {place: like for place, like in doubted.items() if rows[place] not in answers.keep}
    for place, like in doubted.items():  # no answer could fit a summary with a gap or a word in it
        if like == doubts.TOTAL or (like == doubts.SUMMARY and labels[place] and not whole[place]):
            notes.add(place)
    unsure = {body.rows[p]: like for p, like in doubted.items() if whole[p] and p not in notes}
    faulty = {body.rows[p]: slip for p, slip in slips.items() if p not in notes} | body.misfits
    if answers.doubtful == "ask":
        _ask(table, unsure, faulty)
    elif answers.doubtful == "keep":  # it mends no row, but the data may end before one
        _ask(
            table,
            {},
            {row: why for row, why in faulty.items() if row < rows[: last + 1].max(initial=0)},
        )
        unsure = {}

    not_data = sorted({*body.notes, *rows[list(notes)].tolist(), *faulty, *unsure})
    is_data = ~np.isin(rows, not_data)
    if not (used := whole & is_data).any():
        raise TableError(f"No row is left with numbers in {' and '.join(map(excerpt, names))}.")
    usable = {body.rows[place] for place in doubted if whole[place]}
    account = rows[is_data & ~whole].tolist(), not_data, usable
    return Pairs(values[0][used], values[1][used], rows[used], names, marks, units, *account)


def _set_apart(table: Table, rows: Indices) -> int:
    skips = np.flatnonzero(np.diff(rows) > 1) + 1
    blank = len(skips) == 1 and not re.search(r"\w", table.lines[rows[skips[0]] - 2])
    return int(skips[0]) if blank and len(rows) - skips[0] <= doubts.FEWEST else len(rows)


def _notes(table: Table, columns: list[Column], slips: dict[int, str], last: int) -> set[int]:
    """Rows of words. Below the data a note may hold a number, if it is set apart or has a colon."""
    notes, separator = set[int](), table.layout.separator
    for place in slips:
        cells, row = [column.cells[place] for column in columns], columns[0].rows[place]
        line = table.lines[row - 1]
        words = {cell for cell in cells if is_word(cell)}
        if len(words) == 2 and place < last:
            raise second_table(table, row, columns[0].rows[-1], has_names=True)
        headed = is_word(line.lstrip(f' "{separator}').partition(separator)[0])
        steps = np.diff(columns[0].rows[max(place - 4, 0) : place + 1])
        apart = place - 1 in notes or ":" in line or (steps[-1:] > steps).any()
        only_words = all(cell in words or is_gap(cell) for cell in cells)
        if words and headed and (only_words or (place > last and apart)):
            notes.add(place)
    return notes


@np.errstate(all="ignore")
def _may_be_names(table: Table, columns: list[Column], points: Array) -> bool:
    """Whether a first row of numbers is written unlike the others, or breaks their pattern."""
    if points.shape[1] <= doubts.FEWEST:
        return False
    first, rest = points[:, 0], points[:, 1:]
    years = abs(points[:, :40] - 2000) < 100
    only_years = (years[:, 0] & (first % 1 == 0)).all() and not years[:, 1:].all(axis=1).any()
    top, second, third = table.lines[columns[0].rows[0] - 1 : columns[0].rows[0] + 2]
    numbers = [int(number) for number in re.findall(r"\d{1,9}", top)]
    if only_years or table.layout.header:  # official tables number their columns below the names
        numbered = numbers == [*range(1, table.layout.width + 1)] and not re.search(r"[^\W\d]", top)
        marked = "(" in top or len(table.numeric) < len(numbers)
        return bool(only_years or (numbered and (marked or doubts.breaks_pattern(first, rest))))
    steps = np.diff(numbers)
    counts_off = len(set(steps)) == 1 and (len(steps) > 1 or [*first] == [0, 1])
    set_apart = first.all() and not re.search(r"\w", second) and re.search(r"\w", third)
    quoted = re.search(r'"\d', top) and '"' not in second + third
    cells = " ".join(map("{} {}".format, *(column.cells[:20] for column in columns)))
    alone_whole = re.fullmatch(r"\d+ \d+(?=.*0(?: |$))( \S*[.,]\d+)+", cells)  # 0,1 above 1.0,2.5
    unlike = set_apart or quoted or alone_whole or (counts_off and not doubts.in_order(points[0]))
    off_step = doubts.keeps_step(rest[:, 0], rest[:, 1:]) and not doubts.keeps_step(first, rest)
    return bool(unlike or (off_step and first.all())) or doubts.breaks_pattern(first, rest)


def _ask(table: Table, unsure: dict[int, str], faulty: dict[int, str]) -> None:
    if not (rows := sorted([*unsure, *faulty])):
        return
    row, *others = rows
    message = f"{faulty.get(row)} Correct it, or set “Doubtful rows” (doubtful) to skip it."
    if row in unsure:
        message = (
            f"Row {row} reads {excerpt(table.lines[row - 1])}, which looks like {unsure[row]}. "
            "Set “Doubtful rows” (doubtful) to skip it or to keep it as data."
        )
    if others:
        message += f" The same choice holds for {listed_rows(others)}."
    if row == table.layout.sample[0].row and (unsure.get(row) == NAMES or not table.layout.header):
        message += f" To name the columns by it, set “Header row” (header_row) to {row}."
    raise TableError(message, rows)
