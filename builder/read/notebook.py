"""A notebook's cells to a tree. As in Jupyter, nothing left open in a cell reaches the next."""

import re
from collections.abc import Sequence

from builder.problems import Location
from builder.project.notebook import Cell
from builder.project.quarto import SWITCHES
from builder.read.cell_options import prose_cell, tags_of
from builder.read.directive import Written
from builder.read.markdown import MYST
from builder.read.markdown.chunks import read_chunk
from builder.read.markdown.gates import close_gates
from builder.read.markdown.jupytext import alt_option, as_figure, raw_cell
from builder.read.quarto import QuartoReader
from builder.read.tree import (
    Node,
    Part,
    Parts,
    element,
    nodes_in,
    rewrite,
    too_deep,
)
from builder.read.undisplayed import VOID

MAY_HIDE = re.compile(r"(?m)^:::|\]\{\.|^<!--")  # a div, a span or a comment
CLOSES_ITSELF = ("p", "li", "dt", "dd", "tr", "td", "th", "option")
ADDRESS = re.compile(r"\b(https?://[^\s<>()]*(?:\([^\s<>()]*\)[^\s<>()]*)*(?<![.,;:!?'\"\]]))")


def read_notebook(cells: Sequence[Cell], reader: QuartoReader) -> Parts:
    """Notebooks are also written for Quarto and Jupyter Book, so the syntax of both is read."""
    reader.env["myst"] = any(cell.kind == "markdown" and MYST.search(cell.source) for cell in cells)
    parts: list[Part] = []
    for cell in cells:
        try:
            parts += _cell(cell, reader) if cell.source.strip() else ()
        except RecursionError:
            parts += too_deep(cell.start)

    def unless_hidden(node: Node) -> Parts | None:
        return () if node.kind == "callout" and "hidden" in node.attrs else None

    return rewrite(close_gates(parts), unless_hidden)  # only a solution may span cells


def _cell(cell: Cell, reader: QuartoReader) -> Parts:
    tags, at = tags_of(cell.metadata, bool(cell.outputs)), cell.start
    if cell.kind == "code":
        options = {"tags": " ".join(sorted(tags)), **alt_option(cell.metadata)}
        written = Written("code-cell", "", cell.source, at, 1, options)
        own = {key: str(cell.metadata[key]) for key in SWITCHES if cell.metadata.get(key) is False}
        chunk = read_chunk(written, reader.defaults, reader.directives, own)
        return rewrite(as_figure(chunk, cell.metadata), reader.finish)
    parts = _balanced(rewrite(_prose(cell, reader), reader.finish), at)
    return prose_cell(rewrite(parts, _linked), tags, at)


def _prose(cell: Cell, reader: QuartoReader) -> Parts:
    is_text = cell.kind == "raw" and not cell.raw_format and not MAY_HIDE.search(cell.source)
    if cell.may_be_markdown and not is_text:
        reader.env.pop("references", None)  # two cells may each define the link [1]
        return tuple(reader.ungated(cell.source + "\n", cell.start, 0))
    return raw_cell(cell.source, cell.metadata, cell.start)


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


def _linked(node: Node) -> Parts:
    """Jupyter makes a link of a bare address."""
    has_raw_link = any(tag.text == "a" for tag in nodes_in(node.children, "tag"))
    if has_raw_link or node.kind in ("link", "code", "pre", "embed"):
        return (node,)
    children: list[Part] = []
    for child in rewrite(node.children, _linked):
        pieces = ADDRESS.split(child) if isinstance(child, str) else [child]
        for place, piece in enumerate(pieces):
            link = place % 2 and element("link", node.location, piece, href=str(piece))
            children += [link or piece] if piece else []
    return (node.but(children=tuple(children)),)
