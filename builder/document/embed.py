"""Directives and roles that need Python. The parser finds them; its caller draws them."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from builder.document.tree import Part
from builder.problems import Location


class EmbedKind(NamedTuple):
    name: str
    body: Literal["markdown", "code", "role"]
    options: frozenset[str] = frozenset()  # besides label and name, which every directive takes
    counter: str | None = None  # "figure", "table" or "checkpoint"
    titled: bool = False  # a role written `words <target>`, whose words are Markdown


@dataclass(eq=False)
class Embed:
    kind: str
    argument: str
    options: dict[str, str]
    text: str  # the raw body, or the role's text
    location: Location
    text_line: int  # the line on which `text` starts
    label: str | None = None
    number: str | None = None
    parent: "Embed | None" = field(default=None, repr=False)
    children: "list[Embed]" = field(default_factory=list, repr=False)
    body: list[Part] = field(default_factory=list, repr=False)  # its Markdown

    def line(self, number: int | None) -> Location:
        """Where a line of its text is, counted from 1; with None, where the embed starts."""
        return (
            Location(self.location.file, self.text_line + number - 1) if number else self.location
        )
