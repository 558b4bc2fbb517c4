"""What a label or a path means on one page: something on that page, or elsewhere in its book."""

import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress

from builder.project.files import Missing, find_text
from builder.read.page import Page
from builder.read.tree import Node
from builder.resolve.index import EQUATION, Index, Target, as_id
from builder.resolve.labels import slug
from builder.resolve.questions import Ask, page_key

ANOTHER_SITE = re.compile(r"//|[a-zA-Z][\w+.-]*://")
# Pages, as written or as some tool built them. One that is not listed may hold the solutions.
DOCUMENT = re.compile(r"(?i)\.(?:md|markdown|myst|qmd|rmd|rst|ipynb|x?html?)(?:$|[.~#-])")


class Lookup:
    def __init__(self, page: Page, index: Index, ask: Ask) -> None:
        self.page, self.index, self.ask = page, index, ask

    def label(self, name: str) -> Target | None:
        """A label that the author wrote, on any page, wins over the id of a heading on this one.

        Case does not matter, unless it is all that tells two labels apart, as in eq-E and eq-e.
        """
        own = self.index.find(name)
        if not self.page.in_book or (own and own.is_shared and own.id == as_id(name)):
            return own
        other: Target | None = self.ask(("label", name))
        is_better = other and (other.id == as_id(name) or not (own and own.is_shared))
        return other if is_better else own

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
            is_heading = own and not own.is_shared
            return own if is_heading else self.label(name) or self.index.find_anchor(name)
        # Jupyter's id for a heading keeps its punctuation.
        return self.index.find(name) or (
            self.index.find(slug(name)) if node.location.cell else None
        )

    def page_at(self, path: str, node: Node) -> Target | None:
        for source in self._starts(path, node):
            full = posixpath.join(posixpath.dirname(source), path.replace("\\", "/")).lstrip("/")
            for name in (full, posixpath.join(full, "index")):
                if found := self.ask(("page", page_key(name))):
                    target: Target = found
                    return target
        return None

    def download_at(self, path: str, node: Node) -> str:
        """The path from the root of a file that a link may publish, or nothing."""
        for source in self._starts(path, node):
            with suppress(Missing):
                file = find_text(self.page.root, source, path)
                name = file.relative_to(self.page.root).as_posix()
                return "" if DOCUMENT.search(file.name) else name
        return ""

    def _starts(self, path: str, node: Node) -> Iterable[str]:
        """An included file's links may start from it, or from the page that includes it."""
        if not self.page.in_book or ANOTHER_SITE.match(path):
            return ()
        return dict.fromkeys([node.location.file, self.page.source])

    def near(self, name: str) -> list[str]:
        """The labels among which to look for one that was meant."""
        return [*self.index, *(self.ask(("near", name)) if self.page.in_book else ())]
