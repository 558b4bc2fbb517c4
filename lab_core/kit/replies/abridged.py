"""A reply as a golden keeps it: enough to tell whether another agrees, and to show where not."""

import hashlib
import json
import re
from binascii import crc32
from typing import Any

import numpy as np

from lab_core.kit.lab import ROUNDING, Tolerance
from lab_core.kit.replies.canonical import COMPLEX, canonical
from lab_core.kit.replies.compare import Difference, drop_drawing, first_difference
from lab_core.kit.replies.numerals import NUMERAL, without_integer_width
from lab_core.kit.replies.plotted import SERIES, outline, outlined

MOST_NUMBERS, MOST_CHARACTERS = 5000, 100_000  # in an array, or a download, that is kept whole
SAMPLE = 12  # of a long list
FILE_END = 300  # characters from each end of a download


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def kept_of(reply: str, tolerance: Tolerance) -> str:
    if tolerance == ROUNDING:
        return condensed(reply)
    return abridged(reply) if tolerance is None else _with_outlined_plots(reply)


def _with_outlined_plots(reply: str) -> str:
    if SERIES not in reply or "plotted" not in (frame := json.loads(reply)):
        return reply
    return json.dumps(frame | {"plotted": outlined(frame["plotted"])}, separators=(",", ":"))


def condensed(reply: str) -> str:
    """With outlines for large arrays, so that a lab's largest states fit among its goldens too."""
    frame = json.loads(_with_outlined_plots(reply))
    for name in frame.get("plotted", ()):
        drop_drawing(frame, name)
    if "result" in frame:
        frame["result"] = _outlined(frame["result"])
    for name, file in frame.get("files", {}).items():
        if isinstance(file, str) and len(file) > MOST_CHARACTERS:
            parts = NUMERAL.split(file)
            numbers = np.array([part.replace("−", "-") for part in parts[1::2]], dtype=float)
            words = crc32("\0".join(parts[::2]).encode())
            frame["files"][name] = {"words": words, "numbers": outline(numbers)}
    return json.dumps(frame, separators=(",", ":"))


def abridged(reply: str) -> str:
    """A sample of the result, and the text of the panels but not their drawings."""
    frame = json.loads(reply)
    if "panels" not in frame:
        return reply
    figures = {"figures": frame.pop("figures")} if "figures" in frame else {}  # which no hash suits
    reply = canonical(frame) if figures else reply
    files = frame.get("files", {})
    kept = {
        "result": _sample(frame.get("result")),
        "link": frame["link"],
        "panels": [" ".join(re.sub("<[^>]*>", " ", html).split()) for _, html in frame["panels"]],
        "files": {name: _ends(file) for name, file in files.items()},
        "hash": digest(without_integer_width(reply)),
    }
    return json.dumps(kept | figures, separators=(",", ":"), ensure_ascii=False)


def difference_from(
    kept: str,
    reply: str,
    tolerance: Tolerance,
    zeros: list[Difference] | None = None,
    rounds: bool = True,
) -> Difference | None:
    """Where a reply differs from one that was kept, whole or abridged."""
    parts = json.loads(kept).keys()
    if tolerance == ROUNDING:
        reply = condensed(reply)
    elif "hash" in parts:
        reply = abridged(reply)
    else:
        reply = _with_outlined_plots(reply)
    if "link" in parts and "panels" not in parts:  # a single file of version 1 has no views
        frame = json.loads(reply)
        reply = json.dumps({part: frame[part] for part in frame if part in {*parts, "error"}})
    return first_difference(kept, reply, tolerance, zeros, rounds)


def _ends(file: object) -> object:
    return [file[:FILE_END], file[-FILE_END:]] if isinstance(file, str) else file


def _outlined(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _outlined(part) for key, part in value.items()}
    if not isinstance(value, list):
        return value
    cells = np.array(value, dtype=object)
    if cells.size > MOST_NUMBERS:
        parts = [_real_parts(cell) for cell in cells.flat]
        kinds = {type(part) for each in parts for part in each} - {type(None)}
        if kinds == {float}:
            numbers = np.array([part for each in parts for part in each], dtype=float)
            return {"shape": cells.shape, "outline": outline(numbers)}
        if kinds <= {int, bool, str}:
            return {"shape": cells.shape, "digest": digest(without_integer_width(str(value)))}
    return list(map(_outlined, value))


def _real_parts(cell: Any) -> list[Any]:
    is_complex = isinstance(cell, dict) and [*cell] == [COMPLEX] and type(cell[COMPLEX]) is list
    return cell[COMPLEX] if is_complex else [cell]


def _sample(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sample(part) for key, part in value.items()}
    if not isinstance(value, list):
        return value
    if len(value) <= SAMPLE:
        return list(map(_sample, value))
    places = (step * (len(value) - 1) // (SAMPLE - 1) for step in range(SAMPLE))
    return {"length": len(value)} | {f"[{place}]": _sample(value[place]) for place in places}
