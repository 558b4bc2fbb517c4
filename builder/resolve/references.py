"""What a link or a cross-reference points to, and what it says."""

import re
from pathlib import Path, PurePath
from urllib.parse import unquote

from builder.project.files import LOCAL_PATH, OTHER_PAGE, Missing, find_text
from builder.read.page import Report
from builder.read.tree import Node, Part, Parts, as_written, element, plain_text
from builder.resolve.index import Index, Target, name_of
from builder.resolve.labels import slug

QUARTO_LABEL = re.compile(r"(?:fig|tbl|eq|sec|thm|lem|cor|prp|def|exm|exr|lst)[-:]", re.IGNORECASE)
IN_FORMULA = re.compile(r"\\(eq)?ref\s*\{([^{}]*)\}")
MAX_HINTS = 50  # each search for a near label reads every label


class References:
    def __init__(self, index: Index, root: Path, report: Report) -> None:
        self.index, self.root, self.report = index, root, report
        self.missed = 0

    def reference(self, node: Node) -> Parts:
        style = node.attrs["style"]
        if target := self.index.find(node.text):
            return (link_to(target, node, style),)
        across_pages = style == "ref"  # how a book's pages cite each other
        self._missing("fault" if across_pages else "dangling", node, node.text)
        return (as_written(node.location, *node.children or (node.text,)),)

    def link(self, node: Node) -> Parts:
        href = node.attrs["href"]
        label = unquote(href.removeprefix("#"))
        # Jupyter's id for a heading keeps its punctuation.
        as_heading = slug(label) if node.location.cell and href.startswith("#") and label else label
        if target := self.index.find(label) or self.index.find(as_heading):
            return (link_to(target, node, "link"),)
        if href.startswith("#") and label not in ("", "top"):
            self._missing("fault" if node.children else "dangling", node, label)
        elif OTHER_PAGE.fullmatch(href) or self._is_local_file(node, label):
            message = f"the link to {label} leads to a file that this build does not publish"
            self.report("warning", node.location, message)
        if LOCAL_PATH.match(label):
            return (PurePath(label).name,) if plain_text(node.children) == label else node.children
        bare = not node.children and (href.startswith("#") or OTHER_PAGE.fullmatch(href))
        return (node.but(kind="a", label="", children=(label,) if bare else node.children),)

    def mention(self, node: Node, label: str) -> Parts:
        """`@label` refers to a label if there is one. Otherwise it may be someone's handle."""
        if QUARTO_LABEL.match(label):
            if target := self.index.find(label):
                return (link_to(target, node, "numref"),)
            self._missing("fault", node, label)
        return (f"@{label}",)

    def formula(self, node: Node) -> Node:
        def number(found: re.Match[str]) -> str:
            target = self.index.find(found[2])
            if target is None:
                self._missing("dangling", node, found[2])
            text = target.number if target else "??"
            return f"\\text{{({text})}}" if found[1] else f"\\text{{{text}}}"

        return node.but(text=IN_FORMULA.sub(number, node.text)) if "ref" in node.text else node

    def _is_local_file(self, node: Node, name: str) -> bool:
        if ":" in name or name.startswith("/"):
            return bool(LOCAL_PATH.match(name))
        try:
            return bool(find_text(self.root, node.location.file, name))
        except Missing:
            return False

    def _missing(self, severity: str, node: Node, label: str) -> None:
        from difflib import get_close_matches

        self.missed += 1
        near = self.missed < MAX_HINTS and get_close_matches(label[:100], self.index, 1, 0.75)
        hint = f"; did you mean `{near[0]}`?" if near else ""
        self.report(severity, node.location, f"nothing has the label `{label}`{hint}")


def link_to(target: Target, node: Node, style: str) -> Node:
    """With the node's words if it has any, and else with the target's number or title."""
    number, title = target.number, element("quote", node.location, *target.title or (target.id,))
    if node.children:
        numbers = {"%s": number, "{number}": number} if number else {}
        words = _fill(node.children, {"{name}": title, **numbers})
    elif number and style == "number":
        words = (number,)
    elif number:
        words = (name_of(target.counter, number) if target.counter else f"({number})",)
    else:
        words = (title,)
    return element("a", node.location, *words, href=f"#{target.id}")


def _fill(words: Parts, slots: dict[str, Part]) -> Parts:
    filled: list[Part] = []
    for part in words:
        if isinstance(part, str):
            filled += [slots.get(p, p) for p in re.split(r"(%s|\{number\}|\{name\})", part) if p]
        else:
            filled.append(part.but(children=_fill(part.children, slots)))
    return tuple(filled)
