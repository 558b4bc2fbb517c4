"""Where two replies differ."""

import json
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import Any

from lab_core.kit.lab import ROUNDING, Tolerance
from lab_core.kit.replies.allowance import Declared, Rounding, largest
from lab_core.kit.replies.canonical import COMPLEX, children
from lab_core.kit.replies.likeness import first_parts, unlike_parts
from lab_core.kit.replies.numerals import without_integer_width

PRINTED_PARTS = ("panels", "controls", "summary", "files", "error", "plotted", "link")
MISSING = "(nothing)"

type Allowance = Declared | Rounding | None


@dataclass(frozen=True)
class Difference:
    path: str
    expected: object
    actual: object


def first_difference(
    expected_text: str,
    actual_text: str,
    tolerance: Tolerance = None,
    zeros: list[Difference] | None = None,
    rounds: bool = True,
) -> Difference | None:
    """None means that they agree: they are the same but for how an integer's width is printed.

    With a tolerance, numbers may differ as `allowance.py` says, and panels whose content agrees
    may look as they will. `zeros` gets the numbers that agree only if both stand for zero. That
    needs a sign of rounding: other numbers that it moved, or else the caller's word that the code
    `rounds` differently on different machines.
    """
    texts = [without_integer_width(text) for text in (expected_text, actual_text)]
    if texts[0] == texts[1]:
        return None
    expected, actual = map(json.loads, texts)
    if "error" in actual and "error" not in expected:
        return Difference("error", MISSING, json.loads(actual_text)["error"])  # with its widths
    if "figures" in expected:  # which are never held to the same bytes
        figures = expected.pop("figures"), actual.pop("figures", [])
        in_figures = _allowance(tolerance, expected) or Rounding(expected)
        # Their words may show what rounding did to the result, so the allowance must see that.
        _search(expected.get("result"), actual.get("result"), "result", in_figures)
        unlike = _unlike_figures(*figures, in_figures)
        rest = json.dumps(expected), json.dumps(actual)
        in_the_rest = first_difference(*rest, tolerance, zeros, rounds)
        return in_the_rest or (Difference("figures", *unlike) if unlike else None)
    allowed = _allowance(tolerance, expected)
    found = (
        _search(expected.pop("result", None), actual.pop("result", None), "result", allowed)
        or _compare_contents(expected, actual, allowed)
        or _search(expected, actual, "", allowed)
        or (None if allowed else Difference("", *first_parts(*texts)))
    )
    if isinstance(allowed, Rounding) and allowed.zeros:
        if not (rounds or allowed.seen):
            return Difference(*allowed.zeros[0])
        if zeros is not None:
            zeros += [Difference(*zero) for zero in allowed.zeros]
    return found


def _unlike_figures(
    expected: list[str], actual: list[str], allowed: Declared | Rounding
) -> tuple[str, str] | None:
    """The first text or series in two frames' figures that differs by more than rounding."""
    from lab_core.kit.figures.sketches import SKETCH, reconciled

    tolerance = allowed.tolerance if isinstance(allowed, Declared) else 0
    near = partial(allowed.accepts_printed, "figures")
    lines = ("\n\n".join(figures).split("\n") for figures in (expected, actual))
    for wanted, found in zip_longest(*lines, fillvalue=""):
        if SKETCH.search(wanted):
            if wanted != reconciled(wanted, found, tolerance):
                return wanted, found
        elif unlike_parts(wanted, found, near, pixels=False):
            return wanted, found
    return None


def _allowance(tolerance: Tolerance, expected: dict[str, Any]) -> Allowance:
    if tolerance == ROUNDING:
        return Rounding(expected)
    return None if tolerance is None else Declared(float(tolerance))


def _compare_contents(
    expected: dict[str, Any], actual: dict[str, Any], allowed: Allowance
) -> Difference | None:
    """Take out the drawings whose content agrees. Others may yet agree to within a pixel."""
    wanted, found = expected.pop("plotted", {}), actual.pop("plotted", {})
    for name in wanted | found:
        pair = wanted.get(name, MISSING), found.get(name, MISSING)
        if not (difference := _search(*pair, f"plotted.{name}", allowed)):
            for frame in (expected, actual):
                drop_drawing(frame, name)
        elif not (allowed and allowed.excuses_pixels):
            return difference
    return None


def drop_drawing(frame: dict[str, Any], name: str) -> None:
    for panel in frame["panels"]:
        if panel[0] == name:
            panel[1] = ""


def _search(
    expected: object, actual: object, path: str, allowed: Allowance, neighbours: float = 0
) -> Difference | None:
    """`neighbours` is the size of the largest number in the list that holds the value."""
    if isinstance(expected, dict | list) and type(expected) is type(actual):
        if path.endswith(f".{COMPLEX}"):
            neighbours = max(neighbours, largest(expected))
        elif isinstance(expected, list) or [*expected] != [COMPLEX]:
            neighbours = largest(expected) if allowed and isinstance(expected, list) else 0
        wanted, found = _unlike_children(expected, actual, path)
        for place in wanted | found:
            pair = wanted.get(place, MISSING), found.get(place, MISSING)
            if difference := _search(*pair, place, allowed, neighbours):
                return difference
        return None
    if repr(expected) == repr(actual):  # unlike ==, this tells 0.0 from -0.0 and 1 from 1.0
        return None
    path = path.lstrip(".")
    if isinstance(expected, str) and isinstance(actual, str):
        if not (allowed and path.startswith(PRINTED_PARTS)):
            return Difference(path, *first_parts(expected, actual))
        near = partial(allowed.accepts_printed, path)
        parts = unlike_parts(expected, actual, near, allowed.excuses_pixels)
        return Difference(path, *parts) if parts else None
    if allowed and isinstance(expected, float) and isinstance(actual, float):
        close = allowed.accepts(path, expected, actual, neighbours)
        return None if close else Difference(path, expected, actual)
    return Difference(path, expected, actual)


def _unlike_children(expected: Any, actual: Any, path: str) -> list[dict[str, object]]:
    """Of a million floats most are the same, and need no path."""
    if not (isinstance(expected, list) and len(expected) == len(actual)):
        return [children(expected, path), children(actual, path)]
    pairs = enumerate(zip(expected, actual, strict=True))
    places = [n for n, (a, b) in pairs if not (type(a) is type(b) is float and a == b != 0)]
    return [{f"{path}[{n}]": values[n] for n in places} for values in (expected, actual)]
