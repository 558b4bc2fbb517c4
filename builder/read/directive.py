"""What a reader must know of a directive, and what it hands to one."""

import re
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from builder.problems import Location
from builder.read.tree import Node, Parts, problem


class Written(NamedTuple):
    """One use of a directive."""

    name: str
    argument: str
    text: str  # the raw body
    location: Location
    text_line: int  # the line on which `text` starts
    options: Mapping[str, str] = {}
    label: str = ""
    body: Parts = ()  # `text` as it was read, if it is Markdown

    def flag(self, option: str, default: bool = False) -> bool:
        return self.options.get(option, str(default)).lower() != "false"

    def node(self, kind: str, children: Parts = (), caption: Parts = (), **attrs: str) -> Node:
        return Node(kind, self.location, "", attrs, children, caption, self.label)


class Directive(NamedTuple):
    """A row of the table of directives."""

    name: str
    body: Literal["markdown", "code", "role"]
    options: frozenset[str] = frozenset()  # besides label and name, which every directive takes
    counter: str = ""  # what an embed is numbered as: "figure" or "checkpoint"
    titled: bool = False  # a role written `words <target>`, whose words are Markdown
    make: Callable[[Written], Parts] | None = None  # None for an embed, which needs Python


type Directives = Mapping[str, Directive]  # by name


def misplaced_roles(text: str, location: Location, directives: Directives) -> Parts:
    """For text that is not read as Markdown: an error if it holds a value or a claim."""
    for name in re.findall(r"\{ *([\w:-]+) *\}\s*`", text):
        if name in directives and directives[name].body == "role":
            advice = f"write {{{name}}}`…` without spaces, where the text is Markdown"
            message = f"{{{name}}} cannot be worked out here; {advice}"
            return (problem("error", location, message),)
    return ()
