"""All that can be referred to, by label."""

import re
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

from builder.problems import Location
from builder.read.tree import Node, Parts, rewrite, rewrite_inside
from lab_core.kit.words import all_words, say

INLINE = ("em", "strong", "s", "code", "span", "sub", "sup", "kbd", "del", "u", "abbr", "br")
EQUATION = "equation-"  # the prefix of an equation's id, if a heading has the same label
NOWHERE = Location("", 0)  # so that no page is made again because lines have moved in another


class Target(NamedTuple):
    page: str  # its url
    id: str
    number: str
    title: Parts  # fit to be the words of a link
    counter: str  # what it is, such as "figure", "cell" or "page"; nothing for an equation
    location: Location
    is_shared: bool = False  # whether other pages may use it: not if it is made from a heading
    solves: str = ""  # the label of its exercise, if it is a solution
    within: Parts = ()  # the title of its page, if that has no number to put before this one

    @property
    def is_equation(self) -> bool:
        return bool(self.number and not self.counter)


class Index(dict[str, Target]):
    def find(self, label: str) -> Target | None:
        """As in MyST, case and spacing do not matter."""
        return self.get(label) or self._folded.get(as_id(label).lower())

    @cached_property
    def _folded(self) -> dict[str, Target]:
        return {label.lower(): target for label, target in reversed(self.items())}

    def find_anchor(self, fragment: str) -> Target | None:
        """Jupyter, Sphinx and Pandoc each make a heading's id in their own way."""
        return self.find(fragment) or self._by_letters.get(_letters(fragment))

    @cached_property
    def _by_letters(self) -> dict[str, Target]:
        found = {_letters(label): target for label, target in reversed(self.items())}
        bare = {letters.lstrip("0123456789"): target for letters, target in found.items()}
        return {letters: target for letters, target in (bare | found).items() if letters}

    def unused(self, slug: str, tries: int = 0) -> str:
        while (name := f"{slug}-{tries}" if tries else slug) in self:
            tries += 1
        return name


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, normalize("NFKD", text).casefold()))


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
        is_apart = node.kind in ("footnote", "footnote_ref") or "undisplayed" in node.attrs
        return () if is_apart else rewrite(node.children, change)

    *words, last = rewrite(title, change) or ("",)
    return tuple(filter(None, (*words, last.rstrip() if isinstance(last, str) else last)))


def moved(title: Parts, at: Location) -> Parts:
    """The title with this location on all its nodes."""

    def change(node: Node) -> Parts:
        return (rewrite_inside(node, change).but(location=at),)

    return rewrite(title, change)
