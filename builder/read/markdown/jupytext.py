"""What MyST has for notebooks: breaks between Markdown cells, and a code cell's metadata."""

from difflib import get_close_matches
from typing import Any

from builder.problems import Location
from builder.project.safe_yaml import NotYaml, load_yaml
from builder.project.untyped import mapping
from builder.read.cell_options import (
    NO_OUTPUT,
    decoded,
    figure_options,
    prose_cell,
    tags_in,
    tags_of,
)
from builder.read.directive import Directive, Written
from builder.read.markdown import fences, raw_html
from builder.read.tree import Node, Part, Parts, listing, problem, unread


def with_metadata(cell: Written, row: Directive, free: bool) -> Written:
    """If `free`, as in jupytext's files, any metadata may be there that is not a likely slip."""
    metadata = decoded(cell.options)
    options = alt_option(metadata) | {
        key: value
        for key, value in cell.options.items()
        if not free or get_close_matches(key, row.options, 1, 0.8)
    }
    if (tags := tags_of(metadata, has_outputs=True)) != tags_of({"tags": metadata.get("tags")}):
        options["tags"] = " ".join(sorted(tags))
    return cell._replace(options=options)


def as_figure(parts: Parts, metadata: dict[str, Any]) -> Parts:
    """Jupyter Book makes a figure of a cell with a caption, and numbers it if it has a name."""
    figure = figure_options(metadata)

    def framed(cell: Part) -> Part:
        if not (isinstance(cell, Node) and cell.kind == "embed"):
            return cell
        removed = tags_in(cell.attrs.get(":tags", "")) & NO_OUTPUT
        if removed or "caption" not in figure:
            return cell.but(label=cell.label or figure.get("label", ""))
        label, caption = figure.get("label", ""), unread(figure["caption"], cell.location)
        attrs = {"counter": "figure" if label else "", "of": "figure"}
        return Node("figure", cell.location, "", attrs, (cell,), caption, label)

    return tuple(map(framed, parts))


def alt_option(metadata: dict[str, Any]) -> dict[str, str]:
    return {key: text for key, text in figure_options(metadata).items() if key == "alt"}


def of_jupyter_book(written: Written) -> Parts:
    """{raw} and {raw-cell}, and {index}, which shows nothing where it stands."""
    bare, notes = fences.take_options(written)
    metadata, at = {"format": bare.argument, **decoded(bare.options)}, bare.location
    if written.name == "index":
        return (Node("target", at, label=bare.label),) if bare.label else ()
    return *notes, *prose_cell(raw_cell(bare.text, metadata, at), tags_of(metadata), at)


def raw_cell(text: str, metadata: dict[str, Any], at: Location) -> Parts:
    """One that is meant for another kind of output, such as LaTeX, is left out."""
    form = metadata.get("raw_mimetype") or metadata.get("format") or "text/plain"
    if form in ("text/html", "html"):
        return raw_html.read_block(text, at)
    return (listing(text, "raw", at),) if form == "text/plain" else ()


def at_breaks(siblings: list[Part], dialect: str) -> list[Part]:
    """The metadata of a `+++` holds up to the next one. In jupytext a code cell ends it too."""
    cells: list[tuple[Node | None, list[Part]]] = [(None, [])]
    for part in siblings:
        if isinstance(part, Node) and part.kind == "cell_break":
            cells.append((part, []))
        elif dialect == "jupytext" and _is_code_cell(part):
            cells.append((None, [part]))
        else:
            cells[-1][1].append(part)
    return [part for start, parts in cells for part in _markdown_cell(start, (*parts,), dialect)]


def _is_code_cell(part: Part) -> bool:
    return isinstance(part, Node) and part.attrs.get("kind") == "code-cell"


def _markdown_cell(start: Node | None, parts: Parts, dialect: str) -> Parts:
    if not (start and start.text):
        return parts
    try:
        shown = prose_cell(parts, tags_of(mapping(load_yaml(start.text))), start.location)
    except NotYaml as error:  # it may have been meant to hide the cell
        return (problem("error", start.location, f"this cell's metadata is damaged: {error}"),)
    if not shown and dialect != "myst" and any(map(_is_code_cell, parts)):  # the tools disagree
        message = "this removes all up to the next `+++`, even code cells"
        return (problem("warning", start.location, f"{message}; put a `+++` above any to keep"),)
    return shown
