"""The second step: a book's numbers, ids, cross-references, citations and footnotes."""

from functools import partial

from builder.problems import Location, Problems
from builder.project.contents import FRONT_PAGE
from builder.read.page import Page, Report
from builder.read.tree import Node, Parts, element, nodes_in, rewrite, rewrite_inside, walk
from builder.resolve.book import BookIndex
from builder.resolve.citations import Citations
from builder.resolve.contents import table_of_contents
from builder.resolve.footnotes import Footnotes
from builder.resolve.index import name_of
from builder.resolve.labels import number_page
from builder.resolve.lookup import Lookup
from builder.resolve.questions import Ask
from builder.resolve.references import QUARTO_LABEL, References
from builder.resolve.summary import Summary, summarise
from builder.resolve.titles import titled
from lab_core.kit.words import say

__all__ = ["Ask", "BookIndex", "Summary", "resolve_page", "summarise"]


def resolve_page(page: Page, ask: Ask, problems: Problems) -> Page:
    """The same page, in whose tree all that refers to something says what it will show."""
    report = partial(page.report, problems)
    entry, by_second_title = ask(("place", page.url)) if page.in_book else (page.entry, False)
    tree, index = number_page(page, entry.number, report)
    page = page._replace(entry=entry, tree=tree)
    if page.in_book:
        page = page._replace(tree=titled(page, by_second_title))
    return page._replace(tree=Resolver(Lookup(page, index, ask), report).resolved(page.source))


class Resolver:
    def __init__(self, lookup: Lookup, report: Report) -> None:
        self.lookup, self.page, self.report = lookup, lookup.page, report
        self.tree = tree = self.page.tree
        nodes = walk(tree)
        self.references = References(lookup, report)
        self.citations = Citations(self.page, nodes, lookup.ask, report)
        self.footnotes = Footnotes(tree, nodes, report)
        self.lists = nodes_in(nodes, "bibliography")
        self.in_links = set(walk(nodes_in(nodes, "link")))

    def resolved(self, source: str) -> Parts:
        """Unless the page has a place for the list of references, that comes last."""
        tree, at = rewrite(self.tree, self._change), Location(source, 1)
        if self.lists or not (works := self.citations.reference_list(at)):
            return tree
        heading = element("heading", at, say("prose.references"), level="2")
        return *tree, element(
            "end", at, heading.but(label=self.lookup.index.unused("references")), *works
        )

    def _change(self, node: Node) -> Parts | None:
        match node.kind:
            case "math":
                return (self.references.formula(node),)
            case "reference" | "link":
                resolve = self.references.link if node.kind == "link" else self.references.reference
                anchor = (Node("target", node.location, label=node.label),) if node.label else ()
                return anchor + resolve(rewrite_inside(node, self._change))
            case "tag" if self.page.in_book and node.text == "a" and "href" in node.attrs:
                return (self.references.raw_link(node),)
            case "contents":
                return (node.but(kind="group", children=self._contents(node.location)),)
            case "cite" if self._is_label(node.text):
                return self.references.mention(node, node.text[1:])
            case "mention" if node in self.in_links:
                return (f"@{node.text}",)
            case "mention" if node.text not in self.citations.works:
                return self.references.mention(node, node.text)
            case "cite" | "mention":
                return self.citations.cite(node)
            case "footnote_ref":
                return self.footnotes.mark(node)
            case "footnote":
                return self.footnotes.note(node, rewrite(node.children, self._change))
            case "bibliography":
                works = self.citations.reference_list(node.location)
                return (node.but(kind="group", children=works if node is self.lists[0] else ()),)
            case "callout" if (of := node.attrs.get("of")) and (exercise := self.lookup.label(of)):
                title = self.references.link_to(
                    exercise, Node("reference", node.location), "numref"
                )
                return (rewrite_inside(node, self._change).but(caption=(title,)),)
            case "figure" if node.number:
                node = rewrite_inside(node, self._change)
                return (node.but(caption=_numbered(node, node.caption)),)
            case "embed" if node.attrs.get("counter") == "figure":
                return (node.but(children=_numbered(node, rewrite(node.children, self._change))),)
        return None

    def _is_label(self, cited: str) -> bool:
        is_quartos = cited.startswith("@") and QUARTO_LABEL.match(cited[1:])
        return bool(is_quartos and self.lookup.label(cited[1:]))

    def _contents(self, at: Location) -> Parts:
        if not self.page.in_book:
            self.report("warning", at, "this build has only one page, and so no table of contents")
        if self.page.url == FRONT_PAGE:  # in a book, it lists the contents in any case
            return ()
        return table_of_contents(self.lookup.ask(("contents", self.page.url)), self.page.url, at)


def _numbered(node: Node, caption: Parts) -> Parts:
    """The caption, led by "Figure 3.". With no words to follow it, that needs no full stop."""
    name = name_of(node.attrs["counter"], node.number)
    if not caption:
        return (element("span", node.location, name, class_="caption-number"),)
    lead = element("span", node.location, f"{name}.", class_="caption-number"), " "
    for first in nodes_in(caption[:1], "paragraph"):
        return first.but(children=lead + first.children), *caption[1:]
    return lead + caption
