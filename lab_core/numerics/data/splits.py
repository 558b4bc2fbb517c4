"""Which rows train, validate and test. No split looks at a target."""

from typing import NamedTuple

import numpy as np

from lab_core.numerics.arrays import Array, Indices
from lab_core.numerics.data.congruential import INCREMENT, MODULUS, MULTIPLIER


class Split(NamedTuple):
    train: Indices
    validation: Indices
    test: Indices


def seeded_order(count: int, seed: int) -> Indices:
    """Give each row the generator's next number, and sort by it. The numbers never repeat.

    Stepping n times is itself a map s ← a s + c, so n numbers give the next n all at once.
    """
    a, c = MULTIPLIER, INCREMENT
    numbers = np.array([(a * seed + c) % MODULUS], dtype=np.uint32)
    while len(numbers) < count:
        numbers = np.concatenate([numbers, numbers * np.uint32(a) + np.uint32(c)])
        a, c = a * a % MODULUS, (a * c + c) % MODULUS
    return np.argsort(_mixed(numbers[:count]))


def _mixed(numbers: np.ndarray) -> np.ndarray:
    """A one-to-one scramble, without which neighbouring seeds would put the first row alike."""
    return (numbers ^ (numbers >> np.uint32(16))) * np.uint32(2654435761)


def rising_order(x: Array) -> Indices:
    return np.argsort(x, kind="stable")


def cut(order: Indices, validation_percent: int, test_percent: int) -> Split:
    """The last rows of the order are for testing, and those before them validate."""
    count = len(order)
    validation, test = ((count * share + 50) // 100 for share in (validation_percent, test_percent))
    train = max(count - validation - test, 1)
    return Split(order[:train], order[train : train + validation], order[train + validation :])


def folds(rows: Indices, count: int) -> list[tuple[Indices, Indices]]:
    """Cut the rows into blocks. Each block is held out once, while the others train."""
    blocks = np.array_split(rows, min(count, len(rows)))
    return [
        (np.concatenate([rows[:0], *blocks[:i], *blocks[i + 1 :]]), block)
        for i, block in enumerate(blocks)
    ]
