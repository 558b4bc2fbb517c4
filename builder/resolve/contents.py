"""A table of contents within a page's text."""

from collections.abc import Sequence
from itertools import groupby

from builder.problems import Location
from builder.read.tree import Node, Part, Parts, element
from builder.resolve.index import moved
from builder.resolve.questions import Line, relative


def table_of_contents(lines: Sequence[Line], url: str, at: Location) -> Parts:
    """`url` is that of the page that shows it."""
    parts = [(caption, [*inside]) for caption, inside in groupby(lines, lambda n: n.entry.part)]
    blocks: list[Part] = []
    for caption, inside in parts:
        if caption and len(parts) > 1:
            blocks.append(element("paragraph", at, element("strong", at, caption)))
        blocks.append(_list(inside, url, at))
    return tuple(blocks)


def _list(lines: Sequence[Line], url: str, at: Location) -> Node:
    starts = [place for place, line in enumerate(lines) if line.entry.depth <= lines[0].entry.depth]
    items = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        (entry, number, title), below = lines[start], lines[start + 1 : end]
        words = element("quote", at, number and f"{number} ", *moved(title, at))
        link = element("a", at, words, href=relative(entry.url, url))
        items.append(element("li", at, link, *([_list(below, url, at)] if below else [])))
    return element("ul", at, *items)
