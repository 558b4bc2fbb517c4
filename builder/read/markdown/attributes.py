"""Pandoc's `{#label width=3cm}` and d2l's `:label:`, which belong to what they follow."""

import re

from builder.read.markdown.foreign import LABEL, pairs, warning
from builder.read.tree import Node, Part, Parts, as_written, element, nodes_in, unread

UNNUMBERED = re.compile(r"\{-\}|\.unnumbered\b")


def add_block(blocks: list[Part], block: Node, tight: bool) -> None:
    """Add a block to those before it. A tight list's paragraphs add only their contents."""
    found = nodes_in(block.children, "attributes")
    rest = [p for p in block.children if p not in found and (isinstance(p, Node) or p.strip())]
    notes, alone = [_note(each, "") for each in found], found and block.kind == "paragraph"
    if alone and not rest and (last := nodes_in(blocks[-1:], "heading", "math", "table", "figure")):
        blocks[-1:] = [_apply(found, last[0]), *notes]
    elif alone and len(rest) == 1 and (images := nodes_in(rest, "image")):
        blocks += [*notes, _as_block(_apply(found, images[0]))]
    elif found and block.kind == "heading":
        words = tuple(part for part in block.children if part not in found)
        blocks += [_apply(found, block).but(children=(*words, *notes))]
    else:
        children = in_line(block.children) if found else block.children
        blocks += children if tight else [block.but(children=children)]


def in_line(siblings: Parts) -> Parts:
    """Give attributes to the image, formula or link that they follow; show any others."""
    parts: list[Part] = []
    for part in siblings:
        if isinstance(part, str) or part.kind != "attributes":
            parts.append(part)
            continue
        place = len(parts) - 1 - (len(parts) > 1 and parts[-1] in (" ", "\n"))
        if owners := nodes_in(parts[place : place + 1], "image", "math", "link"):
            parts[place] = _apply([part], owners[0])
            parts.append(_note(part, ""))
        else:
            shown = as_written(part.location, part.attrs.get("written", part.text))
            group = element("group", part.location, _note(part, "text"), shown)
            parts.append(_apply([part], group))
    return tuple(parts)


def _apply(attributes: list[Node], owner: Node) -> Node:
    source = " ".join(each.text for each in attributes)
    settings = {key.removeprefix("fig-"): value for key, value in pairs(source).items()}
    kept = [key for key in ("width", "height", "alt") if key in settings and owner.kind == "image"]
    label = (LABEL.findall(source) or [owner.label])[-1]
    attrs = dict(owner.attrs) | {key: settings[key] for key in kept}
    if owner.kind == "heading" and UNNUMBERED.search(source):
        attrs["unnumbered"] = ""
    return owner.but(label=label, attrs=attrs)


def _as_block(image: Node) -> Node:
    """With a label it is a figure, and its description the caption."""
    at = image.location
    if not image.label:
        return element("paragraph", at, image)
    figure = element("figure", at, image.but(label=""), counter="figure")
    return figure.but(caption=unread(image.text, at), label=image.label)


def _note(attributes: Node, shown: str) -> Node:
    written = attributes.attrs.get("written")
    tool = "d2l" if written else "Pandoc or kramdown"
    note = warning(attributes.location, written or attributes.text, tool, shown)
    return note.but(attrs={**note.attrs, "attributes": attributes.text})
