"""The words that a page shows when it opens, by section: all that a search may find.

What is folded, removed or given only after an answer is left out, and so is every solution.
"""

import html
import re

from builder.read.cell_options import FOLDING, REMOVING, tags_in
from builder.read.markdown.raw_html import ELEMENT
from builder.read.tree import Node, Parts, nodes_in
from builder.render.formula_text import formula_text
from builder.render.writer import Writer
from builder.resolve.index import INLINE, name_of

UNSEEN = ("problem", "title", "subtitle", "footnote", "footnote_ref", "end", "image", "target")
IN_LINE = (*(kind for kind in INLINE if kind != "br"), "a", "b", "i", "quote", "mark", "small")
HIDING_ELEMENTS = (
    *("script", "style", "template", "noscript", "title", "desc", "metadata", "datalist"),
    *("iframe", "object", "video", "audio", "canvas", "select", "textarea", "rt", "rp"),
)
EMPTY_ELEMENTS = ("area", "br", "col", "embed", "hr", "input", "link", "meta", "source", "wbr")
HIDING_STYLE = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)")
CODE = "\0"  # starts a line of code, until spaces are evened out and a tab can
CLOSER = re.compile(r"</([^\s>]+)")

type Section = tuple[str, str, str]  # its id, heading and text


class Visible:
    def __init__(self, tree: Parts, writer: Writer) -> None:
        self.nodes: list[Node] = []  # those that are shown whole
        self._writer = writer
        self._pieces: list[str] = []
        self._sections = [("", "", self._pieces)]
        self._styled_away = _hidden_by_styles(writer.nodes)
        self._hiding: list[str] = []  # the raw element that hides this place, once for each depth
        self._boxes = 0  # how deep in figures and call-outs, whose headings start no section
        self._notes: dict[str, Node] = {n.number: n for n in nodes_in(writer.nodes, "footnote")}
        self._marked: list[Node] = []  # the notes whose marks are shown
        self._read(tree)
        for note in self._marked:
            self._section(f"fn-{note.number}", "")
            self._read(note.children)
        for end in nodes_in(tree, "end"):
            self._read(end.children)

    def sections(self) -> list[Section]:
        """The first has no heading: it is what stands under the page's title."""
        return [(id, heading, _lines(pieces)) for id, heading, pieces in self._sections]

    def _section(self, id: str, heading: str) -> None:
        self._pieces = []
        self._sections.append((id, heading, self._pieces))

    def _read(self, parts: Parts) -> None:
        for part in parts:
            if isinstance(part, str):
                self._add(part.replace("\n", " "))
            elif part.kind in ("tag", "html"):
                self._raw(part)
            elif part.kind == "footnote_ref" and not self._hiding:
                self._mark(part)
            elif part.kind not in UNSEEN and not self._hiding:
                self._node(part)
            elif part.kind not in UNSEEN:  # what hides it may end inside it
                self._read(part.children)

    def _add(self, text: str) -> None:
        if not self._hiding:
            self._pieces.append(text)

    def _code(self, code: str) -> None:
        self._add("".join(f"\n{CODE}{line.strip()}\n" for line in code.split("\n") if line.strip()))

    def _mark(self, mark: Node) -> None:
        for link in nodes_in(mark.children, "a"):
            if note := self._notes.pop(link.attrs["href"].removeprefix("#fn-"), None):
                self._marked.append(note)

    def _node(self, node: Node) -> None:
        if node.kind == "math":
            self._add("\n" if "display" in node.attrs else formula_text(node.text))
        elif node.kind == "heading" and not self._boxes:
            self._heading(node)
        elif node.kind == "embed":
            self._embed(node)
        elif node.kind == "callout":
            title = name_of(node.attrs["name"], node.number) if node.number else ""
            if node.attrs["name"] == "solution":
                return
            if node.attrs.get("fold") == "closed":
                return self._box((title, " ", *node.caption))
            self._box((title, " ", *node.caption), node.children)
        elif node.kind in ("figure", "unknown"):
            self._box(node.children, node.caption)
        elif node.kind == "listing":
            self._box(node.caption)
            self._code(node.text)
        elif node.attrs.get("class") != "back":  # a footnote's arrow
            gap = "" if node.kind in IN_LINE else " " if node.kind in ("td", "th") else "\n"
            self._add(gap)
            self._read(node.children)
            self._add(gap)
        self.nodes.append(node)

    def _box(self, *blocks: Parts) -> None:
        self._boxes += 1
        for block in blocks:
            self._add("\n")
            self._read(block)
        self._add("\n")
        self._boxes -= 1

    def _heading(self, node: Node) -> None:
        if node is not self._writer.masthead:
            self._pieces = []
            self._read(node.children)
            self._section(node.label, " ".join("".join(self._pieces).split()))

    def _embed(self, node: Node) -> None:
        kind, drawing = node.attrs["kind"], self._writer.drawings.get(node, (None, None))[1]
        tags = tags_in(node.attrs.get(":tags", ""))
        if kind == "check:starter" or (kind == "code-cell" and tags.isdisjoint(REMOVING + FOLDING)):
            self._code(node.text)
        elif kind.startswith("check:"):
            return
        elif isinstance(drawing, str):
            self._add(drawing)
        elif kind == "checkpoint":
            title = f"{name_of(kind, node.number)} {node.attrs.get('argument', '')}"
            self._box((title,), node.children)
        elif "argument" in node.attrs:  # a directive, and not a role
            self._box(node.children)
        else:
            self._read(node.children)

    def _raw(self, node: Node) -> None:
        """An author's HTML is a row of tags, and not a tree."""
        closer = CLOSER.match(node.text) if node.kind == "html" else None
        if node.kind == "html" and not closer:
            if not node.text.startswith("<"):
                self._add(html.unescape(node.text))
            return
        name = closer[1].lower() if closer else node.text
        if closer and name in self._hiding:
            self._hiding.pop()
        elif not (closer or _is_empty(node)) and self._hides(node):
            self._hiding.append(name)
        self._add("" if name in IN_LINE else "\n")

    def _hides(self, tag: Node) -> bool:
        if self._hiding:
            return tag.text in self._hiding
        names = {tag.text, f"#{tag.attrs.get('id')}"}
        names |= {f".{name}" for name in tag.attrs.get("class", "").split()}
        return (
            tag.text in HIDING_ELEMENTS
            or (tag.text in ("details", "dialog") and "open" not in tag.attrs)
            or not tag.attrs.keys().isdisjoint({"hidden", "popover"})
            or bool(HIDING_STYLE.search(tag.attrs.get("style", "")))
            or not names.isdisjoint(self._styled_away)
        )


def _is_empty(tag: Node) -> bool:
    """`/>` ends an element of SVG, but none of HTML."""
    closes = nodes_in(tag.children, "html")[0].text.endswith("/>")
    return tag.text in EMPTY_ELEMENTS or (closes and not ELEMENT.fullmatch(tag.text))


def _hidden_by_styles(nodes: list[Node]) -> set[str]:
    """The last name in each selector with which the author's own styles hide something."""
    raw = [node.text for node in nodes_in(nodes, "html") if HIDING_STYLE.search(node.text)]
    rules = (rule.rpartition("{") for text in raw for rule in text.split("}"))
    selectors = ",".join(selector for selector, _, body in rules if HIDING_STYLE.search(body))
    return {name for each in selectors.split(",") for name in re.findall(r"[.#]?[\w-]+", each)[-1:]}


def _lines(pieces: list[str]) -> str:
    lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
    return "\n".join(filter(None, lines)).replace(CODE, "\t")
