"""What the rest of a book needs to know of one page."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from builder.project.contents import Entry
from builder.read.page import Page
from builder.read.tree import Node, Parts, nodes_in, plain_text, rewrite, walk
from builder.resolve.citations import keys_in
from builder.resolve.index import Target, quoted
from builder.resolve.labels import number_page


class Summary(NamedTuple):
    entry: Entry
    title: str
    title_parts: Parts  # fit to be the words of a link
    labels: Mapping[str, Target]
    cited: tuple[str, ...]
    packages: tuple[str, ...]
    computed: bool  # whether a title holds a value, which is known only once the page has run


def summarise(page: Page, values: Mapping[Node, str] = {}) -> Summary:
    """`values` are the texts of the embeds in its titles."""

    def filled(title: Parts) -> Parts:
        return rewrite(title, lambda node: (values[node],) if node in values else None)

    nodes = walk(page.tree)
    _, index = number_page(page, lambda *problem: None)  # `resolve_page` reports them
    headings = [node for node in nodes_in(nodes, "heading") if node.attrs["level"] == "1"]
    titles = [quoted(node.children) for node in nodes_in(page.tree, "title") + headings]
    stem = PurePosixPath(page.source).stem
    title = next((title for title in titles if plain_text(title).strip()), (stem,))
    quotable = [*title, *(part for target in index.values() for part in target.title)]
    return Summary(
        entry=page.entry,
        title=" ".join(plain_text(filled(title)).split()),
        title_parts=filled(title),
        labels={name: each._replace(title=filled(each.title)) for name, each in index.items()},
        cited=tuple(sorted(keys_in(nodes) & page.works.keys())),
        packages=tuple(page.settings.get("packages", ())),
        computed=bool(nodes_in(walk(quotable), "embed")),
    )
