"""Footnotes, numbered as they are first referred to. They keep their place in the tree."""

from builder.read.footnotes import Notes
from builder.read.page import Report
from builder.read.tree import Node, Parts, element, nodes_in
from lab_core.kit.words import say


class Footnotes:
    def __init__(self, tree: Parts, nodes: list[Node], report: Report) -> None:
        self.report = report
        notes = nodes_in(nodes, "footnote")
        self.notes = Notes(notes)
        self.numbers: dict[Node, int] = {}
        self.first_marks: dict[Node, Node] = {}  # by note
        self._number_from(tree if notes else ())
        for note in notes:
            if note not in self.numbers:
                report("warning", note.location, f"nothing refers to the footnote [^{note.text}]")
                self.numbers[note] = len(self.numbers) + 1
                self._number_from(note.children)

    def mark(self, mark: Node) -> Parts:
        at, note = mark.location, self.notes.of(mark)
        if note is None:  # perhaps a regular expression
            self.report("fault", at, f"the footnote [^{mark.text}] is not defined")
            return (f"[^{mark.text}]",)
        number = self.numbers[note]
        anchor = {"id": f"fnref-{number}"} if self.first_marks[note] is mark else {}
        link = element("a", at, str(number), href=f"#fn-{number}", **anchor, role="doc-noteref")
        return (mark.but(children=(link,)),)

    def note(self, note: Node, text: Parts) -> Parts:
        """The note with this text, its number, and a way back to its first mark."""
        number = self.numbers[note]
        if note in self.first_marks:
            attrs = {"href": f"#fnref-{number}", "aria-label": say("prose.back", number=number)}
            back = " ", element("a", note.location, "↑", class_="back", **attrs)
            last = nodes_in(text[-1:], "paragraph")
            ending = [each.but(children=each.children + back) for each in last]
            text = (*text[:-1], *ending) if last else text + back
        return (note.but(children=text, number=str(number)),)

    def _number_from(self, text: Parts) -> None:
        for note, mark in self.notes.cited_from(text).items():
            self.first_marks.setdefault(note, mark)
            self.numbers.setdefault(note, len(self.numbers) + 1)
