"""Signs that a row of numbers sums up the others, whatever the language of its label."""

from collections.abc import Iterator

import numpy as np

from lab_core.labs.fit.tables.candidates import (
    FEWEST_ROWS,
    NEARBY,
    Candidates,
    in_order,
    keeps_step,
)
from lab_core.labs.fit.tables.cells import is_word, read_number
from lab_core.labs.fit.tables.footer import REACH
from lab_core.numerics.arrays import Array
from lab_core.numerics.sizes import binary_size

UNLABELLED_REACH = 4  # last rows, among which totals without a label may start
ROUNDING = 1e-3  # a spreadsheet saves a total as it shows it
COINCIDENCE = 5e-4  # the largest chance at which a match with a statistic counts


def first_row_is_a_sum(found: Candidates) -> bool:
    points = _scaled(found.points)
    if _is_sum(points[:, 0], points[:, 1:]):
        return True
    others = found.points[:, 1:]
    labelled = _new_words(found.cells(0), [*map(found.cells, range(1, len(found))[:NEARBY])])
    return bool(labelled) and _matches(found.points[:, 0], others, [others.sum(axis=1)])


def start_of_totals(found: Candidates) -> int | None:
    """The place of the first of the last rows that look like totals or other statistics."""
    starts = [*_labelled_starts(found), *_unlabelled_starts(found)]
    return min(starts, default=None)


def _unlabelled_starts(found: Candidates) -> Iterator[int]:
    points = _scaled(found.points)
    for start in range(max(len(found) - UNLABELLED_REACH, FEWEST_ROWS), len(found)):
        row, above = points[:, start], points[:, :start]
        if _is_sum(row, above) or _is_mean(row, above):
            yield start


def _labelled_starts(found: Candidates) -> Iterator[int]:
    """Among the last rows that each hold a word which their column has not had before.

    Such a row stands out by a colon, if its numbers are statistics, or if it is set apart and x is
    out of order. The word alone shows nothing: "Blank" names a sample, and "repeated" is a note.
    """
    first = max(len(found) - REACH - NEARBY, 0)
    cells = [*map(found.cells, range(first, len(found)))]
    for start in reversed(range(max(len(found) - REACH, 2), len(found))):
        row, above = cells[start - first], cells[: start - first]
        if not (words := _new_words(row, above)):
            return
        x = found.points[0, start::-1]  # from this row upward
        if (
            (_starts_with_a_key(row) and not any(map(_starts_with_a_key, above)))
            or (not in_order(x) and _is_set_apart(found, start, words[0], above))
            or (not keeps_step(x) and _are_statistics(found.points, start))
        ):
            yield start


def _starts_with_a_key(cells: list[str]) -> bool:
    return cells[0].endswith((":", "="))


def _is_set_apart(found: Candidates, place: int, column: int, above: list[list[str]]) -> bool:
    """Its column's first word heads the row, in the margin, or below numbers or a blank line."""
    earlier, header = _column(above, column), found.layout.header
    if column > min(found.columns) or any(map(is_word, earlier)):
        return False
    in_the_margin = not any(earlier) and not (header and header.cells[column])
    below_numbers = all(map(read_number, earlier)) and 0 not in found.points[:, place]  # a blank
    nearby = range(place - len(above) + 1, place + 1)
    return in_the_margin or below_numbers or [*filter(found.follows_a_blank, nearby)] == [place]


def _column(rows: list[list[str]], index: int) -> list[str]:
    return [cells[index] for cells in rows if index < len(cells)]


def _new_words(row: list[str], others: list[list[str]]) -> list[int]:
    return [i for i, cell in enumerate(row) if is_word(cell) and cell not in _column(others, i)]


def _are_statistics(points: Array, start: int) -> bool:
    """Whether the row at `start`, and most from there on, are statistics of those above."""
    above, count = points[:, :start], np.full(2, float(start))
    sums, middle = above.sum(axis=1), [(start - 1) // 2, start // 2]
    means = sums / count
    squares = ((above - means[:, None]) ** 2).sum(axis=1)
    variances = [squares / count, squares / (count - 1)]
    statistics = [
        *(sums, means, np.array([sums[0], means[1]]), np.array([means[0], sums[1]])),
        *(count, above.min(axis=1), above.max(axis=1)),
        np.partition(above, middle)[:, middle].mean(axis=1),
        *variances,
        *np.sqrt([*variances, variances[1] / count]),
    ]
    matched = [_matches(row, above, statistics) for row in points.T[start:]]
    repeats_a_row = (above == points[:, start, None]).all(axis=0).any()  # as a measurement may
    return matched[0] and 2 * sum(matched) > len(matched) + bool(repeats_a_row)


def _matches(row: Array, others: Array, statistics: list[Array]) -> bool:
    """To the last digit that the row shows, and with enough digits to be no coincidence."""
    own = np.array([_last_digit(value) for value in row.tolist()])
    usual = [min(map(_last_digit, values)) for values in others[:, -NEARBY:].tolist()]
    readings = own, np.minimum(own, usual)  # as a float, 5.0 has lost its last digit
    return any(_matches_to(units, row, others, statistics) for units in readings)


def _matches_to(units: Array, row: Array, others: Array, statistics: list[Array]) -> bool:
    low, high = others.min(axis=1), others.max(axis=1)
    room = (high - low) * np.where((low <= row) & (row <= high), 1, 10)
    if not np.minimum(units / room, 1).prod() < COINCIDENCE:
        return False
    tolerance = 0.501 * units + 1e-12 * abs(row)
    return any((abs(row - statistic) <= tolerance).all() for statistic in statistics)


def _last_digit(value: float) -> float:
    """0.01 for 6.39, and 1 for a whole number."""
    digits, _, exponent = repr(value).removesuffix(".0").partition("e")
    return float(f"1e{int(exponent or 0) - len(digits.partition('.')[2])}")


def _scaled(points: Array) -> Array:
    return np.array([np.ldexp(values, -binary_size(values)) for values in points])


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
