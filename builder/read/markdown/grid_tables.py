"""Pandoc's tables that are drawn with + - = and |, and whose cells may hold whole blocks."""

from collections.abc import Callable
from itertools import pairwise
from textwrap import dedent

from builder.problems import Location
from builder.read.markdown.grammar.blocks import GRID_RULE
from builder.read.tree import Parts, element, listing, nodes_in, problem


def read_grid_table(source: str, at: Location, read: Callable[[str, Location], Parts]) -> Parts:
    """`read` reads the Markdown of one cell."""
    lines, rows = source.split("\n"), []
    edges = [column for column, sign in enumerate(lines[0]) if sign == "+"]
    rules = [number for number, line in enumerate(lines) if GRID_RULE.fullmatch(line)]
    is_even = all(
        line[edge : edge + 1] == ("+" if number in rules else "|")
        for number, line in enumerate(lines)
        for edge in edges
    )
    if rules[-1] < len(lines) - 1 or not is_even:
        message = "this table has joined or uneven cells, so it is shown as it was typed"
        return problem("warning", at, message), listing(source, "", at)
    for top, bottom in pairwise(rules):
        kind, cells = "th" if top == 0 and "=" in lines[bottom] else "td", []
        for left, right in pairwise(edges):
            text = "\n".join(line[left + 1 : right].rstrip() for line in lines[top + 1 : bottom])
            blocks = read(dedent(text), at.below(top + 1))
            only = nodes_in(blocks, "paragraph") if len(blocks) == 1 else []
            cells.append(element(kind, at, *(only[0].children if only else blocks)))
        rows.append(element("tr", at, *cells))
    return (element("table", at, *rows),)
