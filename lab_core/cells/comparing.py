"""The part of a cell's reply on which the build and the page should agree."""

from itertools import groupby
from operator import itemgetter
from typing import Any


def comparable(reply: dict[str, Any], depth: str) -> dict[str, Any]:
    """Python's messages change with its version, and WebAssembly has no floating-point warnings."""
    kept: dict[str, Any] = {key: reply[key] for key in ("ending", "passed") if key in reply}
    if "fault" in reply:
        kept["fault"] = {key: reply["fault"][key] for key in ("type", "line")}
    if depth == "output":
        outputs = [output for output in reply["outputs"] if output["kind"] != "warning"]
        kept["outputs"] = [
            {"kind": kind, "text": "".join(output["text"] for output in run)}
            for kind, run in groupby(outputs, itemgetter("kind"))
        ]
    return kept
