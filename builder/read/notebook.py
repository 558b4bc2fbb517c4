"""A notebook's cells to a tree. As in Jupyter, nothing left open in a cell reaches the next."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from builder.problems import Location
from builder.project.notebook import Cell
from builder.read.cell_options import figure_options, tags_of
from builder.read.directive import Directives, Written
from builder.read.markdown import MYST, Reader, fences, raw_html
from builder.read.markdown.gates import close_gates
from builder.read.tree import (
    Node,
    Part,
    Parts,
    element,
    listing,
    problem,
    rewrite,
    rewrite_inside,
    too_deep,
)

REMOVING, FOLDING = ("remove-cell", "remove-input"), ("hide-cell", "hide-input")
VOID = re.compile("area|base|br|col|embed|hr|input|link|meta|param|source|track|wbr")
CLOSES_ITSELF = ("p", "li", "dt", "dd", "tr", "td", "th", "option")
ADDRESS = re.compile(r"\b(https?://[^\s<>()]*(?:\([^\s<>()]*\)[^\s<>()]*)*(?<![.,;:!?'\"\]]))")


def read_notebook(cells: Sequence[Cell], directives: Directives, smartquotes: bool) -> Parts:
    myst = any(cell.kind == "markdown" and MYST.search(cell.source) for cell in cells)
    reader, parts = Reader(directives, smartquotes, myst), list[Part]()
    reader.env["jupyter"] = True
    for cell in cells:
        try:
            parts += _cell(cell, reader) if cell.source.strip() else ()
        except RecursionError:
            parts += too_deep(cell.start)
    # An exercise or a solution may span cells, and a hidden one is dropped only when it is whole.
    return rewrite(
        close_gates(parts),
        lambda node: () if "hidden" in node.attrs and node.kind == "callout" else None,
    )


def _cell(cell: Cell, reader: Reader) -> Parts:
    tags, at = tags_of(cell.metadata, bool(cell.outputs)), cell.start
    if cell.kind == "code":
        options = {"tags": " ".join(sorted(tags)), **figure_options(cell.metadata)}
        written = Written("code-cell", "", cell.source, at, 1, options, options.pop("label", ""))
        return (fences.embed(written, reader.directives["code-cell"]),)
    if tags.intersection(REMOVING):
        return ()
    parts = _balanced(rewrite(_prose(cell, reader), reader.finish), at)
    parts = tuple(part for part in parts for part in _linked(part))
    if tags.intersection(FOLDING):
        attrs = {"name": "dropdown", "tone": "dropdown", "fold": "closed"}
        parts = (Node("callout", at, "", attrs, parts),)
    for tag in sorted(tags.difference(FOLDING, ["remove-output", "hide-output"])):
        for meant in get_close_matches(tag.lower(), [*REMOVING, *FOLDING], 1, 0.85):
            parts += (
                problem("warning", at, f"the tag `{tag}` has no effect; did you mean `{meant}`?"),
            )
    return parts


def _prose(cell: Cell, reader: Reader) -> Parts:
    """A raw cell that is meant for another kind of output, such as LaTeX, is left out."""
    form = cell.metadata.get("raw_mimetype") or cell.metadata.get("format") or ""
    if cell.kind == "markdown" or form in ("text/markdown", "markdown"):
        reader.env.pop("references", None)  # two cells may each define the link [1]
        return tuple(reader.ungated(cell.source + "\n", cell.start, 0))
    if form in ("text/html", "html"):
        return raw_html.read_block(cell.source, cell.start)
    return (listing(cell.source, "", cell.start),) if form in ("", "text/plain") else ()


def _balanced(parts: Parts, at: Location) -> Parts:
    """With raw HTML closed where the cell ends, and with no style sheet, as in Jupyter."""
    opened: list[str] = []

    def change(node: Node) -> Parts | None:
        if node.kind == "tag":
            [written] = [child.text for child in node.children if isinstance(child, Node)]
            empty = written.endswith("/>") and (node.text == "svg" or "svg" in opened)
            opened.extend([] if empty or VOID.fullmatch(node.text) else [node.text])
            return () if node.text == "style" else (node,)
        if node.kind != "html":
            return None
        in_style, closer = opened[-1:] == ["style"], re.fullmatch(r"</([^\s>]+)[^>]*>", node.text)
        if closer:
            if (name := closer[1].lower()) not in opened:
                return (node,) if name == "br" else ()
            del opened[len(opened) - 1 - opened[::-1].index(name)]
        return () if in_style else (node,)

    parts = rewrite(parts, change)
    closers = [f"</{name}>" for name in reversed(opened) if name not in CLOSES_ITSELF]
    return *parts, *(Node("html", at, closer) for closer in closers)


def _linked(part: Part) -> Parts:
    """Jupyter makes a link of a bare address."""

    def change(node: Node) -> Parts:
        raw_link = any(
            isinstance(c, Node) and c.kind == "tag" and c.text == "a" for c in node.children
        )
        if raw_link or node.kind in ("link", "code", "pre", "embed"):
            return (node,)
        children: list[Part] = []
        for child in rewrite_inside(node, change).children:
            pieces = ADDRESS.split(child) if isinstance(child, str) else [child]
            for place, piece in enumerate(pieces):
                link = place % 2 and element("link", node.location, piece, href=str(piece))
                children.append(link or piece)
        return (node.but(children=tuple(children)),)

    return rewrite([part], change)
