"""Rows of numbers that may be no data. The signs are the same in every language.

A row is doubted if it sums or averages the rows beside it by more than chance, or if it has a label
of its own, ends the table and breaks the pattern of the others. `points` is [x or y, place], with
NaN for the gaps, which a spreadsheet's totals pass over too. A `run` of rows has the nearest first.
"""

import re
from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from lab_core.labs.fit.tables.body import CLOSING_ROWS
from lab_core.numerics.arrays import Array, Indices

FEWEST, NEARBY = 3, 8  # rows to judge another by
MISMATCH = 30.0  # how much a column that does not match counts against one that does
LIKELIER = 3.0  # ordinary rows crowd around their mean, so it is met more often than its digits say
PATIENCE = 10  # rows in the middle that may prove ordinary before the search for subtotals ends

USUAL, OWN, ODD = range(3)  # labels: like the others; a name or a note; "Mean" below S1, S2, S3
# By label, the chance of a coincidence below which a match is a question, or needs none.
AT_AN_END, IN_THE_MIDDLE, CERTAIN = (0.01, 0.01, 0.3), (3e-3, 3e-3, 0.3), (0, 3e-6, 5e-5)

TOTAL = "a total beyond doubt"
SUMMARY = "a sum or an average of other rows"
SUBTOTAL = "a subtotal"  # on evidence that counts only beside another doubt
STRAY = "no data, since it breaks the pattern of the other rows"
CODE = "a code for a missing value"


def judge_labels(cells: list[str], leads: bool) -> Indices | int:
    """Labels are compared without their digits. Only one that `leads` the row can be odd."""
    text = "\0".join([cell or "?" for cell in cells] if leads and "" in cells else cells)
    letters = text.encode(errors="replace").translate(None, b"0123456789 .,+-/").split(b"\0")
    if len(letters) != len(cells) or letters.count(letters[0]) == len(cells):
        return USUAL
    stems = np.array([1, 2, *letters, 3, 4], dtype=object)
    same = stems[1:] == stems[:-1]
    alone = ~same[1:-2] & ~same[2:-1] & (stems[2:-2] != b"")
    amid_a_pattern = (same[:-3] | same[3:]) & (5 * same.sum() > len(cells))
    labels: Indices = np.where(leads & amid_a_pattern, ODD, OWN) * alone
    return labels


@np.errstate(all="ignore")
def doubtful_rows(points: Array, labels: Indices, apart: int) -> dict[int, str]:
    """The place of each, and what it looks like. Once found, a row counts in no other's total.

    `apart` is the place below the table's only blank line, or else the number of rows.
    """
    count = len(labels)
    if count < FEWEST + (not labels.any()):
        return {}
    found = dict(_in_the_middle(points, labels)) | dict.fromkeys(_means_of_repeats(points), SUMMARY)
    found |= dict.fromkeys(_codes(points), CODE) | dict.fromkeys(_on_top(points, labels), SUMMARY)
    rest = points.copy()
    rest[:, list(found)] = np.nan
    block = 0  # labelled rows just above that were doubted; from two on, no data are expected
    for place in [0, *range(max(count - CLOSING_ROWS, min(FEWEST, count - 1)), count)]:
        row, run = points[:, place], rest[:, place - 1 :: -1] if place else rest[:, 1:]
        ending = points[:, place:] if place else points[:, :1]
        below, closing = np.isfinite(ending[:, 1:]).all(axis=0).sum(), labels[place:].all()
        block = block + bool(block > 1 or labels[place - 1]) if place - 1 in found else 0
        follows = found.get(place - 1, SUBTOTAL) != SUBTOTAL and (
            labels[place] or below < FEWEST or block > 1
        )
        label = ODD if follows or labels[place] == ODD else labels[place] * (closing or not place)
        last = place == count - 1
        steps_on = keeps_step(row, run) and not (last and _dwarfs(row[1], run[1]))
        if (label < ODD and below > FEWEST) or (labels[place] < ODD and steps_on):
            continue
        label = max(label, OWN * (place >= apart))
        turns_back = last and place >= NEARBY and _turns_back(row, run[0])
        # Most summaries come last, and few rows of data are set apart.
        rarity = 1 if follows else (1 + below) ** 2 if place else 3 if label else 30
        chance = _chance(row, run, any_statistic=place > 0 and (label != USUAL or turns_back))
        if rarity * chance < AT_AN_END[ODD if last and place == apart else label]:
            certain = place and closing and _chance(row, run) < CERTAIN[labels[place]]
            found[place] = TOTAL if certain else SUMMARY
            rest[:, place] = np.nan
        elif label == ODD:
            ends = below < 2 and (follows or not in_order(run[0]))
            opens_a_block = labels[place] == ODD and labels[place + 1 : place + 2].any()
            if (place and (ends or opens_a_block or block > 1)) or breaks_pattern(row, run):
                found.setdefault(place, STRAY)
        elif label and place and below < 2 and all(breaks_pattern(r, run) for r in ending.T):
            if len({run[0, 0], *ending[0]}) > ending.shape[1]:  # rows that share an x are repeats
                found.setdefault(place, STRAY)
        elif last and (_far(row, run[:, :1000]).all() or (turns_back and _off_trend(row, run))):
            found[place] = STRAY
    closed = any(like != SUBTOTAL for like in found.values())
    return found if closed else {}


def _in_the_middle(points: Array, labels: Indices) -> Iterator[tuple[int, str]]:
    """Rows in the middle are tried if their label or their size stands out, the plainest first."""
    steps = abs(np.diff(points))
    jumps = np.fmax(*(steps / np.fmax(steps, 0).mean(axis=1, keepdims=True)))
    x, step = points[0], np.diff(points[0], prepend=np.nan)[:-2]
    intrudes = abs(x[2:] - x[:-2] - step) < 0.01 * abs(step)  # x steps evenly but for this row
    for signs in (labels[1:-1], np.fmax(np.fmin(jumps[1:], jumps[:-1]), intrudes)):
        suspects, patience = np.flatnonzero(signs >= 1), PATIENCE
        ranks = np.fmin(10 * signs[suspects], 30_000).astype(np.int16)  # which sort quickly
        for place in suspects[np.argsort(-ranks, kind="stable")] + 1:
            row, runs = points[:, place], (points[:, place - 1 :: -1], points[:, place + 1 :])
            chance = min(_chance(row, run[:, : _reach(row, run)]) for run in runs)
            if chance < IN_THE_MIDDLE[labels[place]] and not keeps_step(row, runs[0]):
                patience += 3
                yield int(place), SUMMARY if chance < 1e-6 or labels[place] == ODD else SUBTOTAL
            elif labels[place] == ODD and all(breaks_pattern(row, run) for run in runs):
                yield int(place), STRAY
            elif not (patience := patience - 1):
                break


def _on_top(points: Array, labels: Indices) -> Iterator[int]:
    """In a block of labelled rows above the data, those that are statistics of the data."""
    count = int(np.argmin(labels > 0))
    for place in range(count if 1 < count <= min(CLOSING_ROWS, len(labels) / 2) else 0):
        if _chance(points[:, place], points[:, count:], any_statistic=True) < AT_AN_END[OWN]:
            yield place


def _codes(points: Array) -> Iterator[int]:
    """Instruments write a value that they lack in nines, far from the others: -999, 9.9E37."""
    for values in points:
        for end in (np.fmin.reduce(values), np.fmax.reduce(values)):
            if re.fullmatch(r"-?9\.?9[9.]*(e\+\d+)?", f"{end:.15g}") and abs(end) >= 99:
                others = values[values != end]
                if len(others) >= FEWEST and _far(np.array([end]), others[None]).all():
                    yield from np.flatnonzero(values == end).tolist()


def _dwarfs(value: float, others: Array) -> bool:
    """As a year's total does in the thirteenth month, and no step of a growing series does."""
    return bool(abs(value) > 3 * np.fmax.reduce(abs(others)))


def _means_of_repeats(points: Array) -> list[int]:
    """One match among repeats of the same x says little, but one in every group says much."""
    x, y = points
    starts = np.flatnonzero(np.append(True, x[1:] != x[:-1]))
    ends = np.append(starts[1:], len(x))
    groups = np.array([starts, ends]).T[ends - starts >= FEWEST]
    for back in (1, 2) if len(groups) > 1 else ():  # a spread may follow the mean
        chance = 1.0
        for start, end in groups[:NEARBY]:
            values, mean = y[start : end - back], y[end - back]
            unit = _last_digit(y[None, start : end - back + 1]).item()
            near = abs(values.mean() - mean) <= 0.51 * unit
            chance *= min(unit / np.ptp(values), 1) if near else np.inf
        if chance < 0.05:
            return [int(place) for end in groups[:, 1] for place in range(end - back, end)]
    return []


def _reach(row: Array, run: Array) -> int:
    """The most rows that this one may sum. A sum outgrows its terms, even if they cancel."""
    size = np.fmax.reduce(abs(row) / np.fmax(abs(run[:, 1:NEARBY]), 0).sum(axis=1), initial=0)
    return min(50 + 2 * int(min(size * NEARBY, 1000)) ** 2, run.shape[1])


def _chance(row: Array, run: Array, any_statistic: bool = False) -> float:
    """That a row is by coincidence this near to a summary of the run, or of its first rows."""
    starts = np.arange(_reach(row, run))

    def so_far(operation: np.ufunc, values: Array) -> Array:
        return operation.accumulate(operation.reduceat(values, starts, axis=1), axis=1)

    def match(expected: Array, scale: Array, terms: Array | int = 0) -> Array:
        miss = abs(value - expected)  # both the value and its terms were rounded
        near = (miss <= 0.51 * (own + fine * np.sqrt(terms)) + 1e-12 * abs(value)) & (counts > 1)
        return np.where(near, np.fmin(np.fmax(2 * miss, np.fmin(own, fine)) / scale, 1), MISMATCH)

    present, value = ~np.isnan(run), row[:, None]
    counts, sums = so_far(np.add, present * 1.0), so_far(np.add, np.where(present, run, 0))
    low, high = so_far(np.fmin, run), so_far(np.fmax, run)
    own, fine = _last_digit(value), _last_digit(run[:, :NEARBY])
    beyond = np.where((value < low) | (value > high), abs(value), 0)
    as_sum = match(sums, np.fmax(high - low, beyond), counts)
    chances = np.minimum(as_sum, LIKELIER * match(sums / counts, high - low, 1 / counts))
    chances[np.isnan(row)] = 1
    chances[((value == low) | (value == high)) & (chances < 1)] = 1  # it may only repeat a row
    if any_statistic and counts[:, -1].min() > 1:
        others = np.array([_statistics(column[~np.isnan(column)]) for column in run])
        best = np.min([match(other[:, None], high - low)[:, -1] for other in others.T], axis=0)
        chances[:, -1] = np.minimum(chances[:, -1], 2 * LIKELIER * best)
    # Inputs are often round numbers that add up by design, so x can only back up a match in y.
    least = np.where((as_sum[0] < 1) & (counts[0] >= FEWEST), 0.001, 0.02)
    least[-1] = min(least[-1], 0.003 if counts[0, -1] > FEWEST else 1)
    chances[0] = np.maximum(chances[0], np.where(chances[1] < MISMATCH, least, 1))
    # Each longer part is one more that might have matched. If y follows x, it matches when x does.
    across, up = np.nan_to_num(run[:, :40] - sums[:, -1:] / counts[:, -1:])
    followed = (across * up).sum() / np.sqrt((across * across).sum() * (up * up).sum())
    repeats = (
        np.fmin(1 / np.sqrt(1 - followed * followed), MISMATCH) if np.isfinite(followed) else 1
    )
    trials = np.append(starts[1:] * repeats, 1)
    return float((chances.prod(axis=0) * trials).min())


def _statistics(values: Array) -> list[float]:
    spreads = np.sqrt(values.var(ddof=1) / np.array([1, len(values)]))
    return [
        np.median(values),
        values.min(),
        values.max(),
        len(values),
        values.var(ddof=1),
        *spreads,
    ]


def _last_digit(values: Array) -> Array:
    """Its worth, in the most finely written of these x, and of these y."""
    written = [[Decimal(repr(v).removesuffix(".0")) for v in each] for each in values.tolist()]
    powers = [[v.as_tuple().exponent for v in each if v.is_finite()] for each in written]
    return np.array([[float(f"1e{min(each, default=0)}")] for each in powers])


def breaks_pattern(row: Array, run: Array) -> bool:
    """Whether the row is out of order in x, far from the others, or off their trend."""
    x, y = run = run[:, np.flatnonzero(~np.isnan(run[:, :1000]).any(axis=0))]
    if len(x) < FEWEST or np.isnan(row).any():
        return False
    if keeps_step(row, run):
        return bool(abs(row[1] - y[0]) > 6 * abs(np.diff(y[:NEARBY])).max() > 0)
    return bool(_far(row, run).any()) or _turns_back(row, x) or _off_trend(row, run)


def _turns_back(row: Array, x: Array) -> bool:
    return in_order(x) and not in_order(np.append(row[0], x)) and bool(row.all())


def _off_trend(row: Array, run: Array) -> bool:
    near = run[:, np.argsort(abs(run[0] - row[0]), kind="stable")[:NEARBY]]
    (x, y), (across, up) = near - near.mean(axis=1, keepdims=True), row - near.mean(axis=1)
    slope = (x * y).sum() / (x * x).sum()
    scatter = (abs(y - slope * x).max() + np.ptp(y) / 20) * (1 + abs(across) / np.ptp(x))
    return bool(len(x) > FEWEST and abs(up - slope * across) > 4 * scatter)


def _far(row: Array, run: Array) -> np.ndarray:
    """For x and for y, whether it lies beyond the others by far more than their range."""
    low, high = np.fmin.reduce(run, axis=1), np.fmax.reduce(run, axis=1)
    return np.greater(
        np.maximum(row - high, low - row), np.where(low < high, 2.5 * (high - low), abs(high))
    )


def in_order(values: Array) -> bool:
    """Whether the first few dozen values never fall, or never rise. Three may by chance."""
    steps = np.diff(values[:40][~np.isnan(values[:40])])
    return bool(np.count_nonzero(steps) >= FEWEST and ((steps >= 0).all() or (steps <= 0).all()))


def keeps_step(row: Array, run: Array) -> bool:
    """Whether x goes on from the nearest three by an even step, or by an even ratio."""
    x = np.append(row[0], run[0, :FEWEST])
    steps = np.array([np.diff(x), x[1:] / x[:-1] - 1])
    even = abs(steps - steps[:, :1]) < 0.01 * abs(steps[:, :1])
    return len(x) > FEWEST and bool(even.all(axis=1).any())
