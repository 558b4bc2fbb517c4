"""What the rest of a book needs to know of one page."""

from collections.abc import Mapping
from typing import NamedTuple

from builder.project.contents import FRONT_PAGE, Entry
from builder.read.page import Page, Work
from builder.read.tree import Node, Parts, nodes_in, rewrite, walk
from builder.resolve.citations import keys_in
from builder.resolve.index import Index, quoted
from builder.resolve.labels import number_page
from builder.resolve.macros import expanded, macros_of
from builder.resolve.titles import Titles, as_text

CHAPTER = "\0"  # stands for the page's number, which only the whole book settles


class Summary(NamedTuple):
    entry: Entry
    title: str
    title_parts: Parts  # fit to be the words of a link, on any page
    labels: Index
    cited: tuple[str, ...]
    packages: tuple[str, ...]
    computed: bool  # whether a title holds a value, which is known only once the page has run
    own_title: str  # the one that the page shows, whatever the list of pages calls it
    second_title: Parts  # for a course that gives every page the same first one
    works: Mapping[str, Work]  # those that it cites, or offers to the other pages
    lists_works: bool  # whether it has a place for the book's references
    for_labpress: bool


def summarise(page: Page, values: Mapping[Node, str] = {}) -> Summary:
    """`values` are the texts of the embeds in its titles."""
    nodes, titles, entry = walk(page.tree), Titles(page), page.entry
    macros = macros_of(page.settings.get("math", {}), nodes)

    def portable(node: Node) -> Parts | None:
        if node.kind == "math":
            return (node.but(text=expanded(node.text, macros)),)
        return (values[node],) if node in values else None

    # `resolve_page` reports their faults.
    index = number_page(page, CHAPTER, lambda *_: None)[1]
    own, second = quoted(titles.own), quoted(titles.second)
    quotable = [*own, *(part for target in index.values() for part in target.title)]
    for name, target in index.items():
        if titles.heading and target.location == titles.heading.location and not target.number:
            target = target._replace(counter="page", number=CHAPTER)
        index[name] = target._replace(title=rewrite(target.title, portable))
    if titles.unnumbered or (entry.url == FRONT_PAGE and not own):
        entry = entry._replace(numbered="false")
    title = (entry.title,) if entry.title else own or (titles.fallback,)
    cited, lists = keys_in(nodes), nodes_in(nodes, "bibliography")
    offers = any(node.text for node in lists) and "bibliography" not in page.settings
    return Summary(
        entry=entry,
        title=as_text(title, values),
        title_parts=rewrite(title, portable),
        labels=index,
        cited=tuple(sorted(cited)),
        packages=tuple(page.settings.get("packages", ())),
        computed=bool(nodes_in(walk(quotable), "embed")),
        own_title=as_text(own, {}),
        second_title=rewrite(second, portable),
        works={key: work for key, work in page.works.items() if offers or key in cited},
        lists_works=any("own" not in node.attrs for node in lists),
        for_labpress=page.for_labpress,
    )
