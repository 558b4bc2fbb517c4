"""What the rest of a book may look up in a page: its words, and what its labels stand for."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from builder.assets import Asset, payload_script
from builder.directives.outcome import Filled
from builder.read.tree import Node, Parts, nodes_in
from builder.render.templates import fill
from builder.render.writer import Writer


class Lookup(NamedTuple):
    # JSON: the id, heading and text of each. A block of text is a line, and a tab starts code.
    sections: bytes
    previews: Asset | None  # a payload of HTML by id
    keys: tuple[str, ...] = ()  # of its cells and questions, by which saved work finds the page


def lookup_of(tree: Parts, writer: Writer) -> Lookup:
    from builder.render.visible import Visible  # which brings the whole Markdown parser

    visible = Visible(tree, writer)
    sections = json.dumps(visible.sections(), ensure_ascii=False, separators=(",", ":"))
    previews = dict(pair for node in visible.nodes for pair in _previews(node, writer))
    # A host may not say which encoding a script has, but the page that loads it does.
    data = sections.replace("<", "\\u003c").encode(errors="replace")
    script = payload_script("previews", previews) if previews else None
    return Lookup(data, script, tuple(filter(None, _keys(writer))))


def _keys(writer: Writer) -> Iterator[str | None]:
    for node, (_, drawing) in writer.drawings.items():
        if isinstance(drawing, Filled) and drawing.template in ("cell.html", "checkpoint.html"):
            cell = drawing.values.get("answer", drawing.values).get("cell")
            yield from (drawing.values.get("key"), cell and cell.key, node.attrs.get("asked"))


def _previews(node: Node, writer: Writer) -> Iterator[tuple[str, str]]:
    if not node.label:
        return
    drawing = writer.drawings.get(node, (None, None))[1]
    if node.kind == "math" and "display" in node.attrs:  # each row may have a label
        html = writer.html([node])
        yield from ((each.label, html) for each in (node, *nodes_in(node.children, "target")))
    elif node.kind == "figure" or (node.kind == "callout" and node.number):
        yield node.label, writer.html([node])
    elif isinstance(drawing, Filled) and (panels := drawing.values.get("panels")):
        caption = writer.html(node.children)
        yield node.label, fill("book-lab-preview.html", panel=panels[0][1], caption=caption)
