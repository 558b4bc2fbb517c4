"""Author-year citations, and the list of the works that are cited."""

import re
from collections.abc import Mapping
from string import ascii_lowercase
from unicodedata import normalize

from builder.problems import Location
from builder.read.page import Page, Report, Work
from builder.read.tree import Node, Part, Parts, as_written, element, nodes_in, walk
from builder.resolve.questions import Ask
from lab_core.kit.words import say

ITEM = re.compile(r"(.*?)(-?)@([^\s,;]+)(.*)", re.DOTALL)


class Citations:
    def __init__(self, page: Page, nodes: list[Node], ask: Ask, report: Report) -> None:
        self.works, self.report, keys = dict(page.works), report, keys_in(nodes)
        for key in sorted(keys - self.works.keys()) if page.in_book else ():
            self.works |= {key: work} if (work := ask(("work", key))) else {}
        cited = {key: self.works[key] for key in keys & self.works.keys()}
        for work in cited.values():
            for note in nodes_in(walk(work.rest), "problem"):
                report(note.attrs["severity"], note.location, note.text)
        has_list = page.in_book and nodes_in(nodes, "bibliography")
        self.listed: dict[str, Work] = dict(ask(("works", page.url)) if has_list else ()) | cited
        self.years, groups = {}, namesakes(cited)
        for key, work in self.listed.items():  # 2019a is the same work on every page
            name = signature(work)
            group = ask(("namesakes", name)) if page.in_book else groups[name]
            letter = ascii_lowercase[group.index(key) % 26] if key in group else ""
            self.years[key] = work.year + letter if len(group) > 1 else work.year

    def cite(self, node: Node) -> Parts:
        style = node.attrs.get("style", "narrative")
        words = [part for item in _items(node) for part in ("; ", *self._item(item, style, node))]
        if not self.works and "written" in node.attrs:
            return (node.attrs["written"],)
        words = ["(", *words[1:], ")"] if style in ("bracketed", "yearpar") else words[1:]
        return (element("span", node.location, *words, class_="citation"),)

    def reference_list(self, at: Location) -> Parts:
        entries = []
        for key in in_order(self.listed):
            lead = f"{self.listed[key].authors} ({self.years[key]}).".strip()
            entries.append(element("li", at, lead, *self.listed[key].rest, id=f"cite-{key}"))
        return (element("ul", at, *entries, class_="references"),) if entries else ()

    def _item(self, written: str, style: str, node: Node) -> list[Part]:
        if not (item := ITEM.fullmatch(written)):
            return [written.strip()]
        before, key, after, at = item[1].lstrip(), item[3], item[4].rstrip(), node.location
        if key not in self.works:
            if self.works:
                self.report("dangling", at, f"the bibliography has no entry `{key}`")
            else:
                message = f"`{key}` is cited, but no `bibliography` with entries was found"
                self.report("fault", at, message)
            return [before, as_written(at, key), after]
        authors, year = self._authors(key), self.years[key]
        if style == "narrative":
            words, after = f"{authors} ({year}{after})", ""
        elif style == "bracketed" and not item[2]:
            words = f"{authors}, {year}"
        else:
            words = authors if style == "author" else year
        return [before, element("a", at, words, href=f"#cite-{key}", role="doc-biblioref"), after]

    def _authors(self, key: str) -> str:
        first, *rest = self.works[key].surnames
        if len(rest) > 1 or rest == ["others"]:
            return say("prose.many_authors", first=first)
        return say("prose.two_authors", first=first, second=rest[0]) if rest else first


def signature(work: Work) -> str:
    """What a citation shows of a work, in any language."""
    first, *rest = work.surnames
    return f"{first}|{'others' if len(rest) > 1 else ''.join(rest)}|{work.year}"


def namesakes(works: Mapping[str, Work]) -> dict[str, list[str]]:
    """The keys that share each signature."""
    groups: dict[str, list[str]] = {}
    for key in in_order(works):
        groups.setdefault(signature(works[key]), []).append(key)
    return groups


def in_order(works: Mapping[str, Work]) -> list[str]:
    def order(key: str) -> tuple[list[str], str, str]:
        names = [normalize("NFKD", name.casefold()) for name in works[key].surnames]
        return names, works[key].year, key

    return sorted(works, key=order)


def keys_in(nodes: list[Node]) -> set[str]:
    citing = nodes_in(nodes, "cite", "mention")
    return {item[3] for node in citing for item in map(ITEM.fullmatch, _items(node)) if item}


def _items(node: Node) -> list[str]:
    return ("@" + node.text if node.kind == "mention" else node.text).split(";")
