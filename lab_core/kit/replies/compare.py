"""Where two replies differ."""

import json
from dataclasses import dataclass
from os.path import commonprefix

from lab_core.kit.replies.canonical import children

CONTEXT = 40  # characters shown on each side of the place where two texts part
DRAWN_PARTS = ("panels", "controls", "summary")
MISSING = "(nothing)"


@dataclass(frozen=True)
class Difference:
    path: str
    expected: object
    actual: object


def first_difference(
    expected_text: str, actual_text: str, tolerance: float | None = None
) -> Difference | None:
    """None means the same bytes or, with a tolerance, results within tolerance × (1 + |value|).

    Views print rounded numbers, which any tolerance can flip, so it leaves them out.
    """
    if expected_text == actual_text:
        return None
    expected, actual = json.loads(expected_text), json.loads(actual_text)
    if tolerance is not None:
        for part in DRAWN_PARTS:
            expected.pop(part, None)
            actual.pop(part, None)
        return _search(expected, actual, "", tolerance)
    return (
        _search(expected.get("result"), actual.get("result"), ".result", None)  # the likely cause
        or _search(expected, actual, "", None)
        or _in_text("", expected_text, actual_text)
    )


def _search(
    expected: object, actual: object, path: str, tolerance: float | None
) -> Difference | None:
    if isinstance(expected, dict | list) and type(expected) is type(actual):
        wanted, found = children(expected, path), children(actual, path)
        for place in wanted | found:
            pair = wanted.get(place, MISSING), found.get(place, MISSING)
            if difference := _search(*pair, place, tolerance):
                return difference
        return None
    if repr(expected) == repr(actual):  # unlike ==, this tells 0.0 from -0.0 and 1 from 1.0
        return None
    path = path.lstrip(".")
    if isinstance(expected, str) and isinstance(actual, str):
        return _in_text(path, expected, actual)
    if tolerance and isinstance(expected, float) and isinstance(actual, float):
        close = abs(expected - actual) <= tolerance * (1 + abs(expected))
        return None if close else Difference(path, expected, actual)
    return Difference(path, expected, actual)


def _in_text(path: str, expected: str, actual: str) -> Difference:
    if max(len(expected), len(actual)) <= 2 * CONTEXT:
        return Difference(path, expected, actual)
    place = len(commonprefix([expected, actual]))  # noqa: RUF071 - texts, not paths
    window = slice(max(0, place - CONTEXT), place + CONTEXT)
    return Difference(f"{path} (character {place})".lstrip(), expected[window], actual[window])
