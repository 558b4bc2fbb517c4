"""Author-year citations, and the list of the works that are cited."""

import re
from collections import defaultdict
from collections.abc import Mapping
from string import ascii_lowercase
from unicodedata import normalize

from builder.problems import Location
from builder.read.page import Report, Work
from builder.read.tree import Node, Part, Parts, as_written, element, nodes_in, walk
from lab_core.kit.words import say

ITEM = re.compile(r"(.*?)(-?)@([^\s,;]+)(.*)", re.DOTALL)


class Citations:
    def __init__(self, nodes: list[Node], works: Mapping[str, Work], report: Report) -> None:
        self.works, self.report = works, report
        self.cited = sorted(keys_in(nodes) & works.keys(), key=self._order)
        namesakes = defaultdict(list)
        for key in self.cited:
            namesakes[self._authors(key), works[key].year].append(key)
            for note in nodes_in(walk(works[key].rest), "problem"):
                report(note.attrs["severity"], note.location, note.text)
        self.years = {
            key: year + (ascii_lowercase[index % 26] if len(group) > 1 else "")
            for (_, year), group in namesakes.items()
            for index, key in enumerate(group)
        }

    def cite(self, node: Node) -> Parts:
        style = node.attrs.get("style", "narrative")
        words = [part for item in _items(node) for part in ("; ", *self._item(item, style, node))]
        if not self.works and "written" in node.attrs:
            return (node.attrs["written"],)
        words = ["(", *words[1:], ")"] if style in ("bracketed", "yearpar") else words[1:]
        return (element("span", node.location, *words, class_="citation"),)

    def reference_list(self, at: Location) -> Parts:
        entries = []
        for key in self.cited:
            lead = f"{self.works[key].authors} ({self.years[key]}).".strip()
            entries.append(element("li", at, lead, *self.works[key].rest, id=f"cite-{key}"))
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

    def _order(self, key: str) -> tuple[list[str], str, str]:
        work = self.works[key]
        return [normalize("NFKD", name.casefold()) for name in work.surnames], work.year, key


def keys_in(nodes: list[Node]) -> set[str]:
    citing = nodes_in(nodes, "cite", "mention")
    return {item[3] for node in citing for item in map(ITEM.fullmatch, _items(node)) if item}


def _items(node: Node) -> list[str]:
    return ("@" + node.text if node.kind == "mention" else node.text).split(";")
