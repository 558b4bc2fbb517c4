"""A parsed document, and the rule for which of its faults stop a build."""

from typing import NamedTuple

from builder.document.bibliography import Work
from builder.document.embed import Embed
from builder.document.labels import Labels
from builder.document.tree import Node, Part
from builder.problems import Location, Problems
from builder.project import Project


class Judge(NamedTuple):
    """A labpress chapter must be whole. A page written for another tool is built as it stands."""

    problems: Problems
    native: bool  # written for labpress
    excerpt: bool  # shows signs of being one page of a larger book

    def fault(self, location: Location, message: str) -> None:
        (self.problems.error if self.native else self.problems.warning)(location, message)

    def dangling(self, location: Location, message: str) -> None:
        """What is broken here, but in an excerpt may rest on the rest of its book."""
        (self.fault if self.excerpt else self.problems.error)(location, message)


class Document(NamedTuple):
    project: Project
    parts: list[Part]
    nodes: list[Node]  # all of them, in reading order
    native: bool
    excerpt: bool
    labels: Labels
    works: dict[str, Work]
    embed_of: dict[Node, Embed]

    def of_kind(self, kind: str) -> list[Node]:
        return [node for node in self.nodes if node.kind == kind]

    @property
    def embeds(self) -> list[Embed]:
        """In reading order."""
        return list(self.embed_of.values())
