"""All that can be referred to, by label."""

import re
from functools import cached_property
from typing import NamedTuple

from builder.problems import Location
from builder.read.tree import Node, Parts, rewrite
from lab_core.kit.words import all_words, say

INLINE = ("em", "strong", "s", "code", "span", "sub", "sup", "kbd", "del", "u", "abbr", "br")


class Target(NamedTuple):
    page: str  # its url
    id: str
    number: str
    title: Parts  # fit to be the words of a link
    counter: str  # what the number counts, such as "figure"; nothing for an equation
    location: Location


class Index(dict[str, Target]):
    def find(self, label: str) -> Target | None:
        """As in MyST, case and spacing do not matter."""
        return self.get(label) or self._folded.get(as_id(label).lower())

    @cached_property
    def _folded(self) -> dict[str, Target]:
        return {label.lower(): target for label, target in reversed(self.items())}

    def unused(self, slug: str, tries: int = 0) -> str:
        while (name := f"{slug}-{tries}" if tries else slug) in self:
            tries += 1
        return name


def as_id(label: str) -> str:
    return "-".join(label.split())


def name_of(kind: str, number: str = "") -> str:
    """Such as "Note" and "Figure 3"."""
    key = f"prose.{kind}"
    return f"{say(key) if key in all_words() else kind.capitalize()} {number}".strip()


def quoted(title: Parts) -> Parts:
    """A heading or caption without its links, ids, pictures and notes."""

    def change(node: Node) -> Parts | None:
        if node.kind in INLINE or (node.kind in ("math", "embed") and not node.children):
            return None
        if node.kind == "html":
            return () if re.match(r"</[ap]\b", node.text) else None
        if node.kind == "tag":
            return () if node.attrs or node.text in ("a", "p") else None
        return () if node.kind in ("footnote", "footnote_ref") else rewrite(node.children, change)

    return rewrite(title, change)
