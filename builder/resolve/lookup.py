"""What a label or a path means on one page: something on that page, or elsewhere in its book."""

import posixpath
import re

from builder.read.page import Page
from builder.read.tree import Node
from builder.resolve.index import EQUATION, Index, Target
from builder.resolve.labels import slug
from builder.resolve.questions import Ask, page_key


class Lookup:
    def __init__(self, page: Page, index: Index, ask: Ask) -> None:
        self.page, self.index, self.ask = page, index, ask

    def label(self, name: str) -> Target | None:
        """One that an author gave, on any page, goes before the id of a heading on this one."""
        own = self.index.find(name)
        if not self.page.in_book or (own and own.is_shared):
            return own
        return self.ask(("label", name)) or own

    def for_style(self, name: str, style: str) -> Target | None:
        """Where an equation shares its label with something else, the role says which is meant."""
        target = self.label(name)
        if target and style == "eq" and not target.is_equation:
            return self.label(EQUATION + name) or target
        if target and style == "ref" and target.is_equation and self.page.in_book:
            other: Target | None = self.ask(("label", name))
            return other if other and not other.is_equation else target
        return target

    def anchor(self, name: str, node: Node) -> Target | None:
        """`#name` is a place on this page, if there is one."""
        if self.page.in_book:
            own = self.index.find(name)
            return own or self.ask(("label", name)) or self.index.find_anchor(name)
        # Jupyter's id for a heading keeps its punctuation.
        return self.index.find(name) or (
            self.index.find(slug(name)) if node.location.cell else None
        )

    def page_at(self, path: str, node: Node) -> Target | None:
        """An included file's links may start from it, or from the page that includes it."""
        if not self.page.in_book or re.match(r"//|[a-zA-Z][\w+.-]*://", path):
            return None
        for source in dict.fromkeys([node.location.file, self.page.source]):
            full = posixpath.join(posixpath.dirname(source), path.replace("\\", "/")).lstrip("/")
            for name in (full, posixpath.join(full, "index")):
                if found := self.ask(("page", page_key(name))):
                    target: Target = found
                    return target
        return None

    def near(self, name: str) -> list[str]:
        """The labels among which to look for one that was meant."""
        return [*self.index, *(self.ask(("near", name)) if self.page.in_book else ())]
