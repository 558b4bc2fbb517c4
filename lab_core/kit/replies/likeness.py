"""Whether two printed or drawn texts are alike but for rounding: same words, nearby numbers."""

import re
from collections.abc import Callable
from decimal import Decimal
from itertools import product, zip_longest

from lab_core.kit.replies.numerals import NUMERAL, words_and_numbers

type Near = Callable[[Decimal, Decimal], bool]

CONTEXT = 40  # characters shown on each side of the place where two texts part
PATH = re.compile(r'(?<=<path d=")([^"]*)')
PIXEL = range(-3, 4)  # on the path grid; a thinned curve may keep any point of a pixel's column
POWER = re.compile(r"(?:(\d)×)?10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)")
GROUPED = re.compile(r"(?<![\d.,])\d{1,3}(?:,\d{3})+(?!\.?\d)")
SIGN = re.compile(r"(?<![eE])([-−+])\s*(?=\.?\d)")
FULL_STOP = re.compile(r"\.(?!\d)")
TINY_IMAGINARY = re.compile(r"(?<=\d) +-?(\d+(?:\.\d+)?e-\d{1,3})i\b")
ZERO = Decimal(0)
UNRAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def unlike_parts(expected: str, actual: str, near: Near, pixels: bool) -> tuple[str, str] | None:
    """The first parts that differ in words or by numbers that are not `near`.

    With `pixels`, a path may move by one.
    """
    pieces = zip_longest(PATH.split(expected), PATH.split(actual), fillvalue="")
    for index, (wanted, found) in enumerate(pieces):
        if wanted == found or (index % 2 and pixels and _same_shape(wanted, found)):
            continue
        if index % 2:
            return first_parts(wanted, found)
        # Both readings count, since a comma may group digits or part two numbers.
        parts = _unlike(wanted, found, near)
        if parts and _unlike(_as_numerals(wanted, near), _as_numerals(found, near), near):
            return parts
    return None


def first_parts(expected: str, actual: str) -> tuple[str, str]:
    """The first number or words that differ at all, with a little of what is around them."""
    wanted, found = NUMERAL.split(expected), NUMERAL.split(actual)
    place = next(n for n, (a, b) in enumerate(zip_longest(wanted, found)) if a != b)
    return _around(wanted, found, place), _around(found, wanted, place)


def _around(parts: list[str], others: list[str], place: int) -> str:
    before, own, after = "".join(parts[:place]), "".join(parts[place : place + 1]), ""
    if place % 2:  # a number, which is shown whole and with no other
        before, after = parts[place - 1], "".join(parts[place + 1 : place + 2])
        return before[-CONTEXT:] + own + after[:CONTEXT]
    text, other = "".join(parts[place:]), "".join(others[place:])
    same = next((n for n, (a, b) in enumerate(zip_longest(text, other)) if a != b), 0)
    return (before + text[:same])[-CONTEXT:] + text[same : same + CONTEXT]


def _unlike(expected: str, actual: str, near: Near) -> tuple[str, str] | None:
    (words, numbers), (other_words, other_numbers) = map(words_and_numbers, (expected, actual))
    wanted, found = NUMERAL.split(expected), NUMERAL.split(actual)
    for place, (word, other_word) in enumerate(zip_longest(words, other_words)):
        if word is None or other_word is None or word.split() != other_word.split():
            return _around(wanted, found, 2 * place), _around(found, wanted, 2 * place)
        pair = numbers[place : place + 1] + other_numbers[place : place + 1]
        if len(pair) == 1 or (pair and not near(*pair)):
            return _around(wanted, found, 2 * place + 1), _around(found, wanted, 2 * place + 1)
    return None


def _as_numerals(text: str, near: Near) -> str:
    """What is written as 1.6×10⁻⁷, 12,340, +0.0 and x - 0.0, as 1.6e-7, 1.234E+4, 0.0 and -0.0.

    An imaginary part of zero is not written, so one that is near zero is left out too.
    """
    text = FULL_STOP.sub("", text)  # which would count as part of a whole number before it
    text = SIGN.sub(lambda sign: " " if sign[1] == "+" else " -", text)
    text = POWER.sub(lambda power: f"{power[1] or 1}e{power[2].translate(UNRAISED)}", text)
    text = TINY_IMAGINARY.sub(lambda part: part[0] * (not near(ZERO, Decimal(part[1]))), text)
    return GROUPED.sub(lambda number: str(Decimal(number[0].replace(",", "")).normalize()), text)


def _same_shape(path: str, other: str) -> bool:
    """Steps are relative and empty ones left out, so only the points they reach can be compared."""
    points, others = _points(path), _points(other)
    return all(
        any((x + right, y + down) in near for right, down in product(PIXEL, PIXEL))
        for strays, near in ((points - others, others), (others - points, points))
        for x, y in strays
    )


def _points(path: str) -> set[tuple[int, int]]:
    points, position = set(), [0.0, 0.0]
    for command, arguments in re.findall(r"([A-Za-z])([^A-Za-z]*)", path):
        axes = {"h": [0], "v": [1]}.get(command.lower(), [0, 1])
        for index, number in enumerate(words_and_numbers(arguments)[1]):
            axis = axes[index % len(axes)]
            position[axis] = float(number) + (position[axis] if command.islower() else 0)
            if axis == axes[-1]:
                points.add((round(position[0]), round(position[1])))
    return points
