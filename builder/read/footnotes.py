"""Which note a footnote's mark leads to. A note is left out with the text that refers to it."""

import re
from collections import Counter
from collections.abc import Iterable

from builder.read.tree import Node, Parts, nodes_in, rewrite, walk

MARKED = ("footnote", "footnote_ref")


class Notes:
    def __init__(self, notes: list[Node]) -> None:
        self._named = dict[tuple[object, ...], list[Node]]()
        for note in notes:
            for name in _names(note):
                self._named.setdefault(name, []).append(note)

    def of(self, mark: Node) -> Node | None:
        """Of several with its name, the first that follows it."""
        for notes in filter(None, map(self._named.get, _names(mark))):
            return next((note for note in notes if _place(note) >= _place(mark)), notes[0])
        return None

    def cited_from(self, *starts: Parts) -> dict[Node, Node]:
        """The notes that these texts lead to, in order, each with its first mark."""
        cited, texts = dict[Node, Node](), [*starts]
        for text in texts:  # a note may refer to further notes
            for mark in nodes_in(walk(text, skip=("footnote",)), "footnote_ref"):
                if (note := self.of(mark)) and note not in cited:
                    cited[note] = mark
                    texts.append(note.children)
        return cited


def _names(node: Node) -> list[tuple[object, ...]]:
    """Nearest first, since each cell and each included file may have its own [^1]."""
    name, at = node.text.lower(), node.location
    return [(name, at.file, at.cell), (name, at.file), (name,)]


def _place(node: Node) -> tuple[int, int]:
    return node.location.cell, node.location.line


def without_hidden_notes(tree: Parts, sources: Iterable[str]) -> Parts:
    """If the tree has fewer marks of a name than its `sources`, the rest were hidden."""
    notes = nodes_in(nodes := walk(tree), "footnote")
    cited = (named := Notes(notes)).cited_from(tree)
    if not (uncited := [note for note in notes if note not in cited]):
        return tree  # the usual case, found without searching every text
    lost = Counter(name for text in sources for name in _marks_in(text))
    lost -= Counter(name for node in nodes for name in _marks_of(node))
    hidden = {note for note in uncited if note.text.lower() in lost}
    hidden.update(named.cited_from(*(note.children for note in hidden)))
    kept = [note for note in uncited if note not in hidden]
    return _only({*kept, *named.cited_from(tree, *(note.children for note in kept))}, tree)


def without_unused_notes(tree: Parts) -> Parts:
    return _only({*Notes(nodes_in(walk(tree), "footnote")).cited_from(tree)}, tree)


def _marks_in(text: str) -> list[str]:
    """The name in each `[^name]`, whether that refers to a note, defines one or is only code."""
    return re.findall(r"\[\^([^\s\[\]]+)\]", text.lower())


def _marks_of(node: Node) -> list[str]:
    if node.kind in MARKED:
        return [node.text.lower()]
    words = "".join(part for part in node.children if isinstance(part, str))
    return _marks_in(" ".join({words, node.text, *node.attrs.values()}))


def _only(notes: set[Node], tree: Parts) -> Parts:
    return rewrite(tree, lambda node: () if node.kind == "footnote" and node not in notes else None)
