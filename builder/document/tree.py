"""A document between reading and rendering: finished HTML, and nodes where more must be done."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from builder.problems import Location

MAX_NESTING = 32  # of directives, of includes, and of lists and quotes
TOO_DEEP = f"this is nested more than {MAX_NESTING} levels deep"
MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|<[^<>]*>", re.DOTALL)

# A fault is an error in a labpress chapter and a warning elsewhere. Foreign is another tool's
# syntax, and unknown is a name that may be another tool's or a slip.
Gravity = Literal["error", "fault", "warning", "foreign", "unknown"]


@dataclass(slots=True, eq=False)
class Node:
    kind: str
    location: Location
    text: str = ""
    attrs: dict[str, str] = field(default_factory=dict)
    children: "list[Part]" = field(default_factory=list)
    caption: "list[Part]" = field(default_factory=list)
    label: str = ""
    number: str = ""


Part = Node | str


def problem(gravity: Gravity, location: Location, message: str) -> Node:
    return Node("problem", location, message, {"gravity": gravity})


def walk(parts: Iterable[Part]) -> list[Node]:
    """Every node, in reading order."""
    nodes = []
    for part in parts:
        if isinstance(part, Node):
            nodes.append(part)
            if part.caption or part.children:
                nodes += walk(part.caption + part.children)
    return nodes


def plain_text(parts: Iterable[Part]) -> str:
    return "".join(map(_plain, parts))


def _plain(part: Part) -> str:
    if isinstance(part, str):
        return html.unescape(MARKUP.sub("", part))
    if part.kind in ("math", "embed") and not part.children:
        return part.text
    return "" if part.kind == "footnote" else plain_text(part.children)


def escape(text: str) -> str:
    return html.escape(text, quote=False).replace('"', "&quot;")


def start_tag(name: str, attrs: dict[str, str]) -> str:
    return f"<{name}{''.join(f' {key}="{escape(value)}"' for key, value in attrs.items())}>"


def brief(text: str, limit: int = 60) -> str:
    """An author's text, short enough to quote in a message."""
    line = " ".join(text[: 4 * limit].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"
