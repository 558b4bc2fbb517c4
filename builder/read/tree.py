"""A page's tree: frozen nodes, and plain text.

A node's kind is one of ours, such as paragraph, math, callout or embed, or else the name of a plain
element, such as em or li. An author's raw HTML is a `tag` if it opens an element, and else `html`.
"""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from builder.problems import Location

MAX_NESTING = 32  # of directives, of includes, and of lists

type Part = Node | str
type Parts = tuple[Part, ...]
type Change = Callable[[Node], Parts | None]
# A "kind" (stdout, stderr, value or error), a MIME bundle as "data", and perhaps "metadata".
type Output = dict[str, Any]

type Severity = Literal[
    "error",  # stops every build
    "dangling",  # a broken reference: stops it, unless the rest of another tool's book may mend it
    "fault",  # stops it if the page was written for labpress, and else is a warning
    "warning",
    "foreign",  # a warning of another tool's syntax, which shows that the page was written for that
    "unknown",  # a warning of a name that may be another tool's, or a slip
]


@dataclass(frozen=True, eq=False)
class Node:
    kind: str
    location: Location
    text: str = ""
    attrs: Mapping[str, str] = field(default_factory=dict)
    children: Parts = ()
    caption: Parts = ()
    label: str = ""  # as written, and once the page is resolved, the id
    number: str = ""
    outputs: tuple[Output, ...] = ()  # of a notebook's code cell, as the notebook stores them

    def but(self, **changes: Any) -> "Node":
        return Node(**vars(self) | changes)


def element(kind: str, location: Location, /, *children: Part, **attrs: str) -> Node:
    return Node(kind, location, "", {key.rstrip("_"): attrs[key] for key in attrs}, children)


def as_written(location: Location, *parts: Part, kind: str = "span") -> Node:
    """Source that labpress could not use, set apart so that it stays visible."""
    return element(kind, location, *parts, class_="foreign")


def unread(text: str, location: Location) -> Parts:
    """Inline Markdown, such as a title, that the reader has yet to read."""
    return (Node("unread", location, text),) if text else ()


def listing(code: str, language: str, location: Location, caption: Parts = ()) -> Node:
    return Node("listing", location, code, {"language": language}, caption=caption)


def problem(severity: Severity, location: Location, message: str) -> Node:
    return Node("problem", location, message, {"severity": severity})


def too_deep(location: Location) -> Parts:
    return (problem("error", location, f"this is nested more than {MAX_NESTING} levels deep"),)


def nodes_in(parts: Iterable[Part], *kinds: str) -> list[Node]:
    """The parts that are nodes of these kinds. It does not look inside them: `walk` does."""
    return [part for part in parts if isinstance(part, Node) and part.kind in kinds]


def walk(parts: Iterable[Part], skip: Container[str] = ()) -> list[Node]:
    """Every node in reading order. It does not look inside nodes of the kinds to `skip`."""
    nodes = []
    for part in parts:
        if isinstance(part, Node):
            nodes.append(part)
            if (part.caption or part.children) and part.kind not in skip:
                nodes += walk(part.caption + part.children, skip)
    return nodes


def rewrite(parts: Iterable[Part], change: Change) -> Parts:
    """`change` gives the parts that replace a node, or None to keep it and rewrite its inside."""
    result: list[Part] = []
    for part in parts:
        if isinstance(part, str):
            result.append(part)
        elif (changed := change(part)) is None:
            result.append(rewrite_inside(part, change))
        else:
            result += changed
    return tuple(result)


def rewrite_inside(node: Node, change: Change) -> Node:
    if not (node.caption or node.children):
        return node
    inside = rewrite(node.caption, change), rewrite(node.children, change)
    same = inside == (node.caption, node.children)
    return node if same else node.but(caption=inside[0], children=inside[1])


def plain_text(parts: Iterable[Part]) -> str:
    return "".join(map(_plain, parts))


def _plain(part: Part) -> str:
    if isinstance(part, str):
        return part
    if part.kind in ("math", "embed") and not part.children:
        return part.text
    is_apart = part.kind == "footnote" or "undisplayed" in part.attrs
    return "" if is_apart else plain_text(part.children)


def brief(text: str, limit: int = 60) -> str:
    """An author's text, short enough to quote in a message."""
    line = " ".join(text[: 4 * limit].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"
