"""Cuts solutions out in reading order, since a marked region may span blocks and cells."""

from collections import Counter
from collections.abc import Container

from builder.assets import content_hash
from builder.problems import Location
from builder.read.cell_options import tags_in
from builder.read.solutions import marks
from builder.read.solutions.checkpoints import bare_checkpoint, bare_parts
from builder.read.tree import Node, Part, Parts, element, plain_text, problem, walk
from lab_core.kit.words import say

SOLUTION, DETAILS = "BEGIN SOLUTION", "<details>"
FOLDING = {"hide-cell", "hide-input", "hide-output"}
DESCRIPTIONS = (":alt", ":caption", ":mystnb")  # of what the solution gives


class Cutter:
    def __init__(self) -> None:
        self.asked: dict[Node, str] = {}
        self._repeats = Counter[str]()
        self._open: list[tuple[str, Location]] = []  # how each region around this place began
        self._faults: list[Node] = []
        self._at = Location("", 1)
        self._prompt = ""  # the latest paragraph
        self._unfinished = False  # some code above has been left out

    def parts(self, parts: Parts) -> Parts:
        kept: list[Part] = []
        for place, part in enumerate(parts):
            if isinstance(part, str):
                lines = filter(self._is_shown, part.splitlines(keepends=True))
                kept += filter(None, ["".join(lines)])
                continue
            self._at = part.location
            if part.kind == "html" and "marker" in part.attrs:
                self._is_shown(part.attrs["marker"])
            elif part.kind == "tag" and (self._open or marks.opens_details(parts, place)):
                kept += () if self._open else [_notice(part.location)]
                self._open += [(DETAILS, part.location)] * (part.text == "details")
            elif not self._open:
                kept += self._node(part)
            elif marks.closes(part, "details") and self._open[-1][0] == DETAILS:
                self._open.pop()
            elif _is(part, "code-cell") and self._open[0][0] == SOLUTION:
                kept += self._gap(part, "")
            else:
                kept += self._node(part) if marks.holds_marker(part) else self._remains(part)
        return tuple(kept)

    def faults(self) -> list[Node]:
        self._end_regions()
        return self._faults

    def _node(self, node: Node) -> Parts:
        if "unclosed" in node.attrs:  # it may be meant to span a notebook's cells
            self._refuse(node.location, "this solution is never closed")
        if marks.is_box(node):
            notice = _notice(node.location, of=node.attrs.get("of", "")).but(label=node.label)
            return notice, *self._remains(node, spared=[node])
        if _is(node, "code-cell"):
            return self._cell(node)
        if _is(node, "checkpoint"):
            inside = bare_parts(node)
            bare = bare_checkpoint(node, self.parts(inside))
            return self._named(node, bare, bare.text), *self._remains(node, {node, *walk(inside)})
        if node.kind == "listing" or _is(node, "check:starter"):
            code = self._code(node.text)
            return (node.but(text=code),) if code.strip() or code == node.text else ()
        if node.kind == "code" or not (node.children or node.caption):
            return (node,)
        caption, children = self.parts(node.caption), self.parts(node.children)
        if node.kind == "figure" and any("withheld" in n.attrs for n in walk(children)):
            caption = ()
        if node.kind in ("heading", "paragraph") and children:
            self._prompt = plain_text(children)
            if marks.is_title(self._prompt):
                message = "what follows is published; if it is a solution, put it in a {solution}"
                self._faults.append(problem("warning", node.location, message))
        if (caption, children) == (node.caption, node.children):
            return (node,)
        text = "" if node.kind == "embed" else node.text  # an embed's is the source of its children
        return (node.but(text=text, caption=caption, children=children),) if children else ()

    def _cell(self, cell: Node) -> Parts:
        code = self._code(cell.text)
        self._end_regions()
        if marks.has_solution_lines(cell.text):
            return self._gap(cell, code)
        if marks.is_cell(cell):
            return self._gap(cell, "")
        if code == cell.text and not self._unfinished:
            return (cell,)
        # The outputs that a notebook stores were made with the solutions.
        attrs = {**cell.attrs, "unfinished": ""}
        return (cell.but(text=code, attrs=attrs, outputs=()),) if code.strip() else ()

    def _gap(self, cell: Node, code: str) -> Parts:
        """A cell for the reader to finish. Its prompt tells it from others with the same code."""
        self._unfinished = True
        attrs = {key: value for key, value in cell.attrs.items() if key not in DESCRIPTIONS}
        attrs[":tags"] = " ".join(sorted(tags_in(attrs.get(":tags", "")) - FOLDING))
        attrs |= {"withheld": self._prompt, "unfinished": ""}
        bare = cell.but(text=code or f"# {say('prose.your_code')}\n", attrs=attrs, outputs=())
        return (self._named(cell, bare, "a cell"),)

    def _named(self, node: Node, bare: Node, words: str) -> Node:
        self._repeats[words] += 1
        self.asked[node] = content_hash(f"{words} {self._repeats[words]}".encode())
        return bare.but(attrs={**bare.attrs, "asked": self.asked[node]})

    def _code(self, code: str) -> str:
        """With a gap for each solution, as nbgrader leaves it."""
        lines = []
        for line in code.splitlines(keepends=True):
            begins = not self._open and marks.marker_in(line) == SOLUTION
            if self._is_shown(line):
                lines.append(marks.ANSWER_LINE.sub(r"\1...", line))
            elif begins and line.strip() != code.strip():  # alone, it marks the cells below
                indent = line[: len(line) - len(line.lstrip())]
                lines += [f"{indent}# {say('prose.your_code')}\n"]
                lines += [f"{indent}raise NotImplementedError\n"]
        return "".join(lines)

    def _is_shown(self, line: str) -> bool:
        marker = marks.marker_in(line)
        if marker.startswith("BEGIN"):
            self._open.append((marker, self._at))
        elif marker and self._open and self._open[-1][0] == marker.replace("END", "BEGIN"):
            self._open.pop()
        elif marker:
            self._refuse(self._at, f"this {marker} has no beginning")
        return not (marker or self._open)

    def _end_regions(self) -> None:
        for name, at in self._open[:1]:
            self._refuse(at, f"this {name} is never ended")
        self._open.clear()

    def _refuse(self, at: Location, fault: str) -> None:
        self._faults.append(problem("error", at, f"{fault}, so it is unclear what to leave out"))

    def _remains(self, gone: Node, spared: Container[Node] = ()) -> Parts:
        """What the rest of the page may need of something that is left out."""
        remains: list[Part] = []
        for node in (node for node in walk([gone]) if node not in spared):
            self._unfinished |= _is(node, "code-cell")
            if node.kind in ("problem", "footnote") or _is(node, "setup"):
                remains.append(node)
            elif node.label:
                remains.append(Node("target", node.location, label=node.label))
        return tuple(remains)


def _is(node: Node, kind: str) -> bool:
    return node.kind == "embed" and node.attrs["kind"] == kind


def _notice(at: Location, **more: str) -> Node:
    words = element("paragraph", at, say("prose.withheld"))
    return element("callout", at, words, name="solution", tone="solution", **more)
