"""Directives whose body is not Markdown: TeX, code, and the names of other files."""

import re

from builder.read.directive import Written
from builder.read.tree import Node, Parts, listing, unread
from builder.resolve.equations import is_balanced

EXCERPT_OPTIONS = "start-after start-at end-before end-at start-line end-line lines dedent pyobject"


def math(written: Written) -> Parts:
    """As in Sphinx, a blank line parts two equations. A label goes to the first."""
    at, attrs = written.location, {"display": "block"}
    if "enumerated" in written.options:
        attrs["numbered"] = str(written.flag("enumerated"))
    tex = written.argument + "\n" * (written.text_line - at.line) + written.text
    pieces = re.split(r"(?<=\S)(?=[ \t]*\n\s*\n\s*\S)", tex)
    nodes: list[Node] = []
    for piece in pieces if all(map(is_balanced, pieces)) else [tex]:
        nodes.append(Node("math", at, piece, attrs, label="" if nodes else written.label))
        at = at.below(piece.count("\n"))
    return tuple(nodes)


def code(written: Written) -> Parts:
    made = listing(written.text, written.argument, written.location, _caption(written))
    return (made.but(label=written.label),)


def include(written: Written) -> Parts:
    options = {**written.options, **({"literal": ""} if written.name == "literalinclude" else {})}
    options.pop("caption", None)
    made = written.node("include", (), _caption(written))
    return made.but(text=written.argument, attrs=options), *written.body


def bibliography(written: Written) -> Parts:
    """Jupyter Book's `:filter: docname in docnames` keeps it to the works of its own page."""
    attrs = {"own": ""} if "docname" in written.options.get("filter", "") else {}
    return *written.body, written.node("bibliography").but(text=written.argument, attrs=attrs)


def contents(written: Written) -> Parts:
    return *written.body, written.node("contents")


def _caption(written: Written) -> Parts:
    caption = written.options.get("caption", written.options.get("filename", ""))
    return unread(caption, written.location)
