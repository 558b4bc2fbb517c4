"""Numbers and ids for all that can be referred to."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count, pairwise
from typing import Any

from builder.read.page import Page, Report
from builder.read.tree import Node, Parts, nodes_in, plain_text, rewrite, rewrite_inside, walk
from builder.resolve.equations import number_equation
from builder.resolve.index import EQUATION, Index, Target, as_id, quoted

TAKES_A_TARGET = ("heading", "math", "figure", "callout", "embed", "listing", "table")


def number_page(page: Page, chapter: str, report: Report) -> tuple[Parts, Index]:
    """The tree with its numbers, and with each label turned into an id.

    In the chapter with the number 3, the second figure is 3.2.
    """
    nodes, index = walk(page.tree), Index()
    labels = _labels(page.tree, nodes)
    others_labels = {
        as_id(label) for node, label in labels.items() if label and node.kind != "math"
    }
    prefix = chapter and f"{chapter}."
    counters: dict[str, Iterator[str]] = defaultdict(lambda: (f"{prefix}{n}" for n in count(1)))
    changes: dict[Node, dict[str, Any]] = {}

    def target(name: str, node: Node, number: str = "") -> Target:
        title = quoted(node.children if node.kind == "heading" else node.caption)
        counter, solves = node.attrs.get("counter", ""), node.attrs.get("of", "")
        counter = "cell" if node.attrs.get("kind") == "code-cell" else counter
        solves = solves if node.kind == "callout" else ""
        return Target(page.url, name, number, title, counter, node.location, solves=solves)

    def add(label: str, node: Node, number: str = "") -> str:
        name = as_id(label)
        if node.kind == "math" and name in others_labels and not page.for_labpress:
            name = EQUATION + name
        if first := index.get(name):
            message = f"the label `{label}` is already used at {first.location}"
            report("fault", node.location, message)
        elif name:
            is_shared = node.kind == "math" or node in labels
            index[name] = target(name, node, number)._replace(is_shared=is_shared)
        return "" if first else name

    for node in nodes:
        label = labels.get(node, "")
        if node.kind == "math" and "display" in node.attrs:
            numbered = node.attrs.get("numbered", "")
            tex, number, rows = number_equation(node.text, label, numbered, counters["equation"])
            label, *others = [name for a, b in rows if (name := add(a, node, b))] or [""]
            anchors = tuple(Node("target", node.location, label=name) for name in others)
            changes[node] = {"text": tex, "number": number, "label": label, "children": anchors}
        elif node in labels or (node.kind in TAKES_A_TARGET and node.attrs.get("counter")):
            counter = "" if _is_anonymous(node, label) else node.attrs.get("counter")
            number = next(counters[counter]) if counter else ""
            changes[node] = {"number": number, "label": add(label, node, number)}
    for node in nodes_in(nodes, "tag", "image"):
        if name := node.attrs.get("id", ""):
            index.setdefault(name, target(name, node))
    repeats = Counter[str]()
    for node in nodes_in(nodes, "heading"):
        name = slug(plain_text(node.children))
        if not changes.get(node, {}).get("label"):
            changes[node] = {"label": add(index.unused(name, repeats[name]), node)}
            repeats[name] += 1
        index.setdefault(name, index[changes[node]["label"]]._replace(is_shared=False))
    for node in nodes_in(nodes, "tag"):
        if node.text == "a" and (name := node.attrs.get("name", "")):
            index.setdefault(name, target(name, node))

    def change(node: Node) -> Parts | None:
        return (rewrite_inside(node, change).but(**changes[node]),) if node in changes else None

    return rewrite(page.tree, change), Index(index)


def _is_anonymous(node: Node, label: str) -> bool:
    """A number would tell nothing of a figure or table that has neither a caption nor a label."""
    return node.kind == "figure" and not (node.caption or label or node.attrs.get("enumerated"))


def _labels(tree: Parts, nodes: list[Node]) -> dict[Node, str]:
    """The label of each node. That of a `(name)=` goes to the block that follows it."""
    labels = {node: node.label for node in nodes if node.label}
    for siblings in (tree, *(node.children for node in nodes if len(node.children) > 1)):
        for target, block in pairwise(siblings):
            if isinstance(target, str) or target.kind != "target" or isinstance(block, str):
                continue
            if block.kind in TAKES_A_TARGET and block.label in ("", target.label):
                labels[block], labels[target] = target.label, ""
    return labels


def slug(text: str) -> str:
    """GitHub's id for a heading, so that links written there hold."""
    kept = (c for c in text.strip().lower() if c in " -_" or unicodedata.category(c)[0] in "LNM")
    return "".join(kept).replace(" ", "-") or "section"
