"""Numbers and ids for all that can be referred to."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count, pairwise
from typing import NamedTuple

from builder.document.equations import number_equation
from builder.document.tree import Node, Part, plain_text
from builder.problems import Location

TAKES_A_TARGET = ("heading", "math", "figure", "callout", "embed", "code", "grid")


class Target(NamedTuple):
    id: str
    node: Node
    number: str


class Labels:
    def __init__(self) -> None:
        self.targets: dict[str, Target] = {}
        self.repeats: list[tuple[Location, str]] = []
        self._folded: dict[str, Target] = {}
        self._slugs = Counter[str]()

    def find(self, label: str) -> Target | None:
        """As in MyST, case and spacing do not matter."""
        return self.targets.get(label) or self._folded.get(_as_id(label).lower())

    def add(self, label: str, node: Node, number: str = "") -> str:
        """The id for a label, or nothing if it is taken."""
        name = _as_id(label)
        if first := self.targets.get(name):
            message = f"the label `{label}` is already used at {first.node.location}"
            self.repeats.append((node.location, message))
            return ""
        self.targets[name] = Target(name, node, number)
        self._folded.setdefault(name.lower(), self.targets[name])
        return name

    def unused(self, slug: str) -> str:
        name = slug
        while name in self.targets:
            self._slugs[slug] += 1
            name = f"{slug}-{self._slugs[slug]}"
        return name


def _as_id(label: str) -> str:
    return "-".join(label.split())


def slug(text: str) -> str:
    """GitHub's id for a heading, so that links written there hold."""
    kept = (c for c in text.strip().lower() if c in " -_" or unicodedata.category(c)[0] in "LNM")
    return "".join(kept).replace(" ", "-") or "section"


def assign_labels(parts: list[Part], nodes: list[Node]) -> Labels:
    """Number the nodes, and turn each one's label into its id."""
    for siblings in (parts, *(node.children for node in nodes if node.children)):
        _hand_on_targets(siblings)
    labels = Labels()
    counters: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
    for node in nodes:
        if node.kind == "math" and "display" in node.attrs:
            _number_equation(node, labels, counters["equation"])
            continue
        if counter := node.attrs.get("counter") if node.kind in TAKES_A_TARGET else None:
            node.number = str(next(counters[counter]))
        if node.label:
            node.label = labels.add(node.label, node, node.number)
    for node in nodes:
        if node.kind in ("tag", "image") and (name := node.attrs.get("id")):
            labels.targets.setdefault(name, Target(name, node, ""))
    for node in nodes:
        if node.kind == "heading":
            name = slug(plain_text(node.children))
            if not node.label:
                node.label = labels.add(labels.unused(name), node)
            labels.targets.setdefault(name, Target(node.label, node, ""))
    for node in nodes:
        if node.kind == "tag" and node.text == "a" and (name := node.attrs.get("name")):
            labels.targets.setdefault(name, Target(name, node, ""))
    return labels


def _hand_on_targets(siblings: list[Part]) -> None:
    for target, following in pairwise(siblings):
        if not isinstance(target, Node) or target.kind != "target":
            continue
        if isinstance(following, Node) and following.kind in TAKES_A_TARGET and not following.label:
            following.label, target.label = target.label, ""


def _number_equation(node: Node, labels: Labels, numbers: Iterator[int]) -> None:
    equation = number_equation(node.text, node.label, node.attrs.get("numbered", ""), numbers)
    ids = [labels.add(label, node, number) for label, number in equation.labels]
    node.text, node.number = equation.tex, equation.number
    node.label, *others = [name for name in ids if name] or [""]
    node.children = [Node("target", node.location, label=name) for name in others]
