"""Why the browser's value differs from CPython's, as far as there is evidence."""

import re
from collections.abc import Collection
from decimal import Decimal

from lab_core.kit.replies.numerals import last_digit, without_integer_width, words_and_numbers

ROUNDERS = ("fused", "blas", "libm")
UNSEEN = "packages"  # a clue: their arithmetic is out of sight
LAST_BITS = Decimal("1e-12")  # relative
AMPLIFIED = Decimal("1e-6")  # what cancellation or single precision can make of the last bits
TOO_WIDE = re.compile(r"out of bounds for u?int32|too large to convert to C|Cannot cast .*'int32'")
NOT_FINITE = re.compile(r"\b(?:inf|nan)\b", re.IGNORECASE)


def may_round(clues: Collection[str]) -> bool:
    """Whether a run did arithmetic that machines round differently. Plain arithmetic is not."""
    return any(clue in clues for clue in (*ROUNDERS, UNSEEN))


def cause_of(expected: object, actual: object, clues: Collection[str] = ()) -> str:
    """Name the cause from CPython's and the browser's value or text, and what `watch` saw.

    It is "integers", "memory", "errstate", "ties", one of ROUNDERS, "rounding" where the last bits
    differ and none of those is singled out, or "unknown". `say(f"cause.{name}")` tells a reader.
    """
    wanted, found = str(expected), str(actual)
    words, numbers = words_and_numbers(without_integer_width(wanted))
    other_words, other_numbers = words_and_numbers(without_integer_width(found))
    aligned = len(numbers) == len(other_numbers)
    pairs = [(a, b) for a, b in zip(numbers, other_numbers, strict=False) if aligned and a != b]

    if (pairs and _wrapped(*pairs[0])) or (TOO_WIDE.search(found) and not TOO_WIDE.search(wanted)):
        return "integers"
    if "MemoryError" in found and "MemoryError" not in wanted:
        return "memory"
    if pairs and _bare(words) == _bare(other_words):
        rounders = [name for name in ROUNDERS if name in clues]
        if all(_rounded(a, b, amplified=bool(rounders)) for a, b in pairs):
            return rounders[0] if len(rounders) == 1 else "rounding"
    went_on = len(NOT_FINITE.findall(found)) > len(NOT_FINITE.findall(wanted))
    raised = "FloatingPointError" in wanted and "FloatingPointError" not in found
    if raised or "raised" in clues or (went_on and "errstate" in clues):
        return "errstate"
    reordered = numbers != other_numbers or _bare(words) != _bare(other_words)
    reordered = reordered and _tokens(wanted) == _tokens(found)
    indices = all(last_digit(*pair) == 1 for pair in pairs)  # a fraction may have any other cause
    if ("ties" in clues and indices) or (reordered and {"ties", "sort"} & {*clues}):
        return "ties"
    return "unknown"


def _wrapped(expected: Decimal, actual: Decimal) -> bool:
    """Whether `actual` is what is left of `expected` in 32 bits."""
    whole = expected == int(expected) and actual == int(actual)
    if not (whole and abs(expected) < 2**64 and -(2**31) <= actual < 2**32):
        return False
    return (int(expected) - int(actual)) % 2**32 == 0


def _rounded(expected: Decimal, actual: Decimal, amplified: bool) -> bool:
    gap, digit = abs(expected - actual), last_digit(expected, actual)
    if digit == 1:  # counts are not rounded
        return False
    small, large = sorted([abs(expected), abs(actual)])
    if amplified and not 0 < small < large / 1000:  # what is left of a zero keeps its magnitude
        return gap <= max(AMPLIFIED * (1 + abs(expected)), min(digit, abs(expected) / 1000))
    return gap <= LAST_BITS * abs(expected)


def _bare(words: list[str]) -> list[str]:
    """NumPy pads its columns to the longest number."""
    return ["".join(word.split()) for word in words]


def _tokens(text: str) -> list[str]:
    return sorted(re.findall(r"[\w.]+", text))
