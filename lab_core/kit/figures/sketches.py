"""A few numbers that stand for many: rounding hardly moves them, and a change to any one does.

A sketch holds the least and the greatest value, and for each of a few blocks a sum with irregular
signs, in which errors of rounding cancel. It reads ⟦count, gaps, tolerance: numbers⟧.
"""

import re
from typing import Any
from zlib import crc32

SKETCH = re.compile(r"⟦(\d+, \w+), ([\d.e+-]+): ([\d.e+ -]*)⟧")
EMPTY = "⟦0, 0, 0: ⟧"
BLOCKS = 16
PRECISION = 1e-6  # of the range of the values; single precision and most solvers are that good
NOISE = 1e-13  # what is left of a zero, among numbers near 1


def sketch(numbers: Any, precision: float = PRECISION, among: float = 0) -> str:
    """`among` is the size of the numbers beside which these are drawn."""
    import numpy as np

    values = np.ma.asarray(numbers, float).filled(np.nan).ravel().copy()
    finite = np.abs(values) < 1e300  # the others cannot be drawn, nor added
    head = f"{values.size}, {crc32(np.packbits(~finite).tobytes()) if not finite.all() else 0:x}"
    if not finite.any():
        return f"⟦{head}, 0: ⟧"
    low, high = values[finite].min(), values[finite].max()
    size = max(-low, high)
    tolerance = max(precision * (high - low), 1e-10 * size)
    # Femtoseconds are tiny too, but a difference of nearly equal numbers has only a few bits.
    if 0 < size <= NOISE and (
        size < 1e-10 * among or not (np.frexp(values[finite])[0] * 2**16 % 1).any()
    ):
        tolerance = 2 * NOISE
    # The golden ratio's multiples give weights of which no two are alike, so order counts too.
    turns = np.arange(1, values.size + 1) * 0.6180339887498949 % 1
    weights = np.where(turns < 0.5, turns - 1, turns)
    terms = np.array_split(np.where(finite, values - low, 0) * weights, min(BLOCKS, values.size))
    sums = [block.sum() / np.sqrt(block.size) for block in terms]
    written = " ".join([f"{low:.13g}", f"{high:.13g}", *(f"{each:.9g}" for each in sums)])
    return f"⟦{head}, {tolerance:.2g}: {written}⟧"


def agree(one: re.Match[str], other: re.Match[str], allowed: float = 0) -> bool:
    """Whether two matches of SKETCH stand for the same numbers, but for rounding.

    A lab's tolerance is `allowed` too, as a share of 1 + the largest size.
    """
    size = max((abs(float(end)) for end in one[3].split()[:2]), default=0)
    tolerance = max(float(one[2]), float(other[2]), allowed * (1 + size))
    pairs = zip(one[3].split(), other[3].split(), strict=False)
    return one[1] == other[1] and all(abs(float(a) - float(b)) <= tolerance for a, b in pairs)


def reconciled(expected: str, actual: str, allowed: float = 0) -> str:
    """`actual`, with the expected sketch in place of each one that agrees with it."""
    sketches = SKETCH.finditer(expected)

    def nearest(found: re.Match[str]) -> str:
        wanted = next(sketches, found)
        return (wanted if agree(wanted, found, allowed) else found)[0]

    return SKETCH.sub(nearest, actual)
