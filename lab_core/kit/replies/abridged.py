"""A frame as a golden keeps it: a hash to tell that it differs, and enough to show where."""

import hashlib
import json
import re
from typing import Any

from lab_core.kit.replies.compare import Difference, first_difference
from lab_core.kit.replies.numerals import without_integer_width

SAMPLE = 12  # of a long list
FILE_END = 300  # characters from each end of a download


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def abridged(reply: str) -> str:
    """A sample of the result, and the text of the panels but not their drawings."""
    frame = json.loads(reply)
    if "panels" not in frame:
        return reply
    files = frame.get("files", {})
    kept = {
        "result": _sample(frame.get("result")),
        "link": frame["link"],
        "panels": [" ".join(re.sub("<[^>]*>", " ", html).split()) for _, html in frame["panels"]],
        "files": {name: [text[:FILE_END], text[-FILE_END:]] for name, text in files.items()},
        "hash": digest(without_integer_width(reply)),
    }
    return json.dumps(kept, separators=(",", ":"), ensure_ascii=False)


def difference_from(kept: str, reply: str, tolerance: float | None) -> Difference | None:
    """Where a reply differs from one that was kept, whole or abridged."""
    parts = json.loads(kept).keys()
    if "hash" in parts:
        reply = abridged(reply)
    if "link" in parts and "panels" not in parts:  # a single file of version 1 has no views
        frame = json.loads(reply)
        reply = json.dumps({part: frame[part] for part in frame if part in {*parts, "error"}})
    return first_difference(kept, reply, tolerance)


def _sample(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sample(part) for key, part in value.items()}
    if not isinstance(value, list):
        return value
    if len(value) <= SAMPLE:
        return list(map(_sample, value))
    places = (step * (len(value) - 1) // (SAMPLE - 1) for step in range(SAMPLE))
    return {"length": len(value)} | {f"[{place}]": _sample(value[place]) for place in places}
