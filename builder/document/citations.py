"""Author-year citations, and the list of the works that are cited."""

import re
from collections import defaultdict
from string import ascii_lowercase

from builder.document.model import Document, Judge
from builder.document.tree import Node, escape
from lab_core.kit.words import say

ITEM = re.compile(r"(.*?)(-?)@([^\s,;]+)(.*)", re.DOTALL)


class Citations:
    def __init__(self, document: Document, judge: Judge) -> None:
        self.works, self.judge = document.works, judge
        nodes = document.nodes
        keys = {node.text for node in nodes if node.kind == "mention"}
        keys |= {item[3] for node in nodes if node.kind == "cite" for item in _items(node) if item}
        self.cited = sorted(keys & self.works.keys(), key=self._order)
        self.placed = any(node.kind == "bibliography" for node in nodes)
        namesakes = defaultdict(list)
        for key in self.cited:
            namesakes[self._authors(key), self.works[key].year].append(key)
        self.years = {
            key: year + (ascii_lowercase[index % 26] if len(group) > 1 else "")
            for (_, year), group in namesakes.items()
            for index, key in enumerate(group)
        }

    def cite(self, node: Node) -> str:
        narrative = node.attrs.get("style") != "bracketed"
        text = "; ".join(
            self._item(item, narrative, node) if item else escape(written.strip())
            for item, written in zip(_items(node), node.text.split(";"), strict=True)
        )
        if node.kind == "cite" and not self.works and "written" in node.attrs:
            return escape(node.attrs["written"])
        return f'<span class="citation">{text if narrative else f"({text})"}</span>'

    def reference_list(self) -> str:
        entries = []
        for key in self.cited:
            work = self.works[key]
            entry = work.html.replace(f"({work.year})", f"({self.years[key]})", 1)
            entries.append(f'<li id="cite-{escape(key)}">{entry}</li>\n')
        self.cited = []  # a second list would repeat the ids
        return f'<ul class="references">\n{"".join(entries)}</ul>\n' if entries else ""

    def _item(self, item: re.Match[str], narrative: bool, node: Node) -> str:
        before, year_only, key, after = item.groups()
        before, after = escape(before.lstrip()), escape(after.rstrip())
        if key not in self.works:
            if self.works:
                self.judge.dangling(node.location, f"the bibliography has no entry `{key}`")
            else:
                message = f"`{key}` is cited, but no `bibliography` with entries was found"
                self.judge.fault(node.location, message)
            return f'{before}<span class="foreign">{escape(key)}</span>{after}'
        link = f'<a href="#cite-{escape(key)}" role="doc-biblioref">'
        authors, year = escape(self._authors(key)), self.years[key]
        if narrative:
            return f"{before}{link}{authors} ({year}{after})</a>"
        return f"{before}{link}{'' if year_only else authors + ', '}{year}</a>{after}"

    def _authors(self, key: str) -> str:
        first, *rest = self.works[key].surnames
        if len(rest) > 1 or rest == ["others"]:
            return say("prose.many_authors", first=first)
        return say("prose.two_authors", first=first, second=rest[0]) if rest else first

    def _order(self, key: str) -> tuple[list[str], str, str]:
        work = self.works[key]
        return [name.casefold() for name in work.surnames], work.year, key


def _items(node: Node) -> list[re.Match[str] | None]:
    text = "@" + node.text if node.kind == "mention" else node.text
    return [ITEM.fullmatch(item) for item in text.split(";")]
