"""Footnotes, numbered as they are first referred to and gathered at the end."""

from collections import Counter
from collections.abc import Callable

from builder.document.model import Document, Judge
from builder.document.tree import Node, Part, escape
from lab_core.kit.words import say


class Footnotes:
    def __init__(self, document: Document, judge: Judge) -> None:
        self.judge = judge
        self.notes = document.of_kind("footnote")
        self.named: dict[tuple[str, str], Node] = {}
        for note in self.notes:  # each included file may have its own [^1]
            self.named.setdefault((note.location.file, note.text.lower()), note)
            self.named.setdefault(("", note.text.lower()), note)
        self.order: list[Node] = []
        self.numbers: dict[Node, int] = {}
        self.uses: Counter[Node] = Counter()

    def mark(self, node: Node) -> str:
        name = node.text.lower()
        note = self.named.get((node.location.file, name)) or self.named.get(("", name))
        if note is None:  # perhaps a regular expression
            self.judge.fault(node.location, f"the footnote [^{node.text}] is not defined")
            return escape(f"[^{node.text}]")
        number = self._number(note)
        self.uses[note] += 1
        anchor = f' id="fnref-{number}"' if self.uses[note] == 1 else ""
        link = f'<a href="#fn-{number}"{anchor} role="doc-noteref">{number}</a>'
        return f'<sup class="footnote-mark">{link}</sup>'

    def section(self, render: Callable[[list[Part]], str]) -> str:
        items: list[str] = []
        unused = iter(self.notes)
        while len(items) < len(self.notes):  # a note may refer to further notes
            if len(items) == len(self.order):
                note = next(note for note in unused if note not in self.numbers)
                message = f"nothing refers to the footnote [^{note.text}]"
                self.judge.problems.warning(note.location, message)
                self._number(note)
            items.append(self._item(self.order[len(items)], render))
        if not items:
            return ""
        label = escape(say("prose.footnotes"))
        notes = f"<ol>\n{''.join(items)}</ol>"
        return f'<section class="footnotes" aria-label="{label}">{notes}</section>\n'

    def _number(self, note: Node) -> int:
        if note not in self.numbers:
            self.order.append(note)
            self.numbers[note] = len(self.order)
        return self.numbers[note]

    def _item(self, note: Node, render: Callable[[list[Part]], str]) -> str:
        number, text = self.numbers[note], render(note.children).rstrip()
        label = escape(say("prose.back", number=number))
        back = f' <a class="back" href="#fnref-{number}" aria-label="{label}">↑</a>'
        if self.uses[note]:
            text = text[:-4] + back + "</p>" if text.endswith("</p>") else text + back
        return f'<li id="fn-{number}">{text}</li>\n'
