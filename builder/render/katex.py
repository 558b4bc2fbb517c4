"""Formulas to HTML and MathML. Only those that the last build did not have go to Node."""

import json
import re
from pathlib import Path
from typing import TypedDict

from builder.cache import recall, store
from builder.fingerprints import code_version, fingerprint
from builder.read.tree import Node
from builder.toolchain import ask_node, scripts_fingerprint

SCRIPT = Path(__file__).with_name("katex.cjs")
DEFINITION = re.compile(
    r"\\(?:[gex]?def|let|(?:re)?newcommand|providecommand|DeclareMathOperator)(?![a-zA-Z])"
)


class Typeset(TypedDict, total=False):
    html: str
    glyphs: dict[str, str]  # the characters used, by font
    error: str
    position: int
    runaway: bool


def typeset(nodes: list[Node], macros: dict[str, str], page: str) -> list[Typeset]:
    """A result for each formula. It is empty if runaway macros made Node give up before it."""
    context = fingerprint(scripts_fingerprint(), code_version(), json.dumps(macros))[:16]
    keys, jobs = [], {}
    for node in nodes:
        tex, display = node.text, "display" in node.attrs
        defines = bool(DEFINITION.search(tex))
        keys.append(f"{context}{display:d}{tex}")
        jobs[keys[-1]] = {"tex": tex, "display": display, "defines": defines}
        if defines:  # it may change every formula after it
            context = fingerprint(context, tex)[:16]
    slot = fingerprint(page, code_version())
    known: dict[str, Typeset] = recall("formulas", slot) or {}
    if not known.keys() >= jobs.keys():
        new = {key: job for key, job in jobs.items() if job["defines"] or key not in known}
        request = json.dumps({"macros": macros, "formulas": list(new.values())})
        known |= dict(zip(new, json.loads(ask_node(SCRIPT, request)), strict=False))
        lasting = {key: known[key] for key in jobs if key in known and "runaway" not in known[key]}
        store("formulas", slot, lasting)
    return [known.get(key, {}) for key in keys]
