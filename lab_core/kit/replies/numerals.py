"""The numbers in printed text, apart from its words."""

import re
from decimal import Decimal

NUMERAL = re.compile(r"([-−]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+−]?\d{1,3}(?!\d))?)", re.ASCII)
DTYPE = re.compile(r",(?:\s|\\n)+dtype=int(?:32|64)(?=\))")  # also in JSON's text
WIDTH = re.compile(r"\b(u?int|U?Int)(?:32|64)(?=\b|DType)")


def without_integer_width(text: str) -> str:
    """NumPy names an array's type unless it is the default, which is int32 in the browser."""
    return WIDTH.sub(r"\1", DTYPE.sub("", text))


def words_and_numbers(text: str) -> tuple[list[str], list[Decimal]]:
    """The text around the numbers, and the numbers with as many digits as were printed."""
    parts = NUMERAL.split(text)
    return parts[::2], [Decimal(numeral.replace("−", "-")) for numeral in parts[1::2]]


def last_digit(*numbers: Decimal) -> Decimal:
    """One unit in the finest place that any of them prints."""
    return Decimal(1).scaleb(min(int(number.as_tuple().exponent) for number in numbers))
