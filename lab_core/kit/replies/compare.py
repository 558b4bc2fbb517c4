"""Where two replies differ."""

import json
from dataclasses import dataclass
from typing import Any

from lab_core.kit.replies.canonical import children
from lab_core.kit.replies.likeness import first_parts, unlike_parts
from lab_core.kit.replies.numerals import without_integer_width

PRINTED_PARTS = ("panels", "controls", "summary", "files", "error", "plotted")
MISSING = "(nothing)"


@dataclass(frozen=True)
class Difference:
    path: str
    expected: object
    actual: object


def first_difference(
    expected_text: str, actual_text: str, tolerance: float | None = None
) -> Difference | None:
    """None means that they agree: they are the same but for how an integer's width is printed.

    With a tolerance, a result's floats may differ by tolerance × (1 + |value|), and a number that
    is printed or drawn by its last digit more. Plots of values that agree may look as they will.
    """
    texts = [without_integer_width(text) for text in (expected_text, actual_text)]
    if texts[0] == texts[1]:
        return None
    expected, actual = map(json.loads, texts)
    if "error" in actual and "error" not in expected:
        return Difference("error", MISSING, actual["error"])
    _drop_plots_that_agree(expected, actual, tolerance)
    return (
        _search(expected.get("result"), actual.get("result"), ".result", tolerance)  # the source
        or _search(expected, actual, "", tolerance)
        or (Difference("", *first_parts(*texts)) if tolerance is None else None)
    )


def _drop_plots_that_agree(
    expected: dict[str, Any], actual: dict[str, Any], tolerance: float | None
) -> None:
    wanted, found = expected.pop("plotted", {}), actual.pop("plotted", {})
    for name in wanted.keys() & found.keys():
        if not _search(wanted[name], found[name], "plotted", tolerance):
            for frame in (expected, actual):
                frame.get("files", {}).pop(f"{name}.svg", None)
                for panel in frame["panels"]:
                    if panel[0] == name and panel[1].startswith('<div class="plot'):
                        panel[1] = ""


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
        if tolerance is None or not path.startswith(PRINTED_PARTS):
            return Difference(path, *first_parts(expected, actual))
        parts = unlike_parts(expected, actual, tolerance)
        return Difference(path, *parts) if parts else None
    if tolerance and isinstance(expected, float) and isinstance(actual, float):
        close = abs(expected - actual) <= tolerance * (1 + abs(expected))
        return None if close else Difference(path, expected, actual)
    return Difference(path, expected, actual)
