"""A footnote is left out with the text that refers to it."""

import re
from collections import Counter

from builder.read.tree import Node, Parts, nodes_in, rewrite, walk

MARKED = ("footnote", "footnote_ref")


def marks_in(text: str) -> list[str]:
    """The name in each `[^name]`, whether that refers to a note, defines one or is only code."""
    return re.findall(r"\[\^([^\s\[\]]+)\]", text.lower()) if "[^" in text else []


def without_hidden_notes(tree: Parts, written: Counter[str]) -> Parts:
    """`written` counts the marks of the source. If the tree has fewer, the rest were hidden."""
    if not (written and (notes := nodes_in(nodes := walk(tree), "footnote"))):
        return tree
    if written <= Counter(node.text.lower() for node in nodes_in(nodes, *MARKED)):
        return tree  # the usual case, found without searching every text
    lost = written - Counter(name for node in nodes for name in _marks_of(node))
    hidden = _with_cited(notes, [note for note in notes if note.text.lower() in lost], ())
    return _only(_with_cited(notes, [note for note in notes if note not in hidden], tree), tree)


def without_unused_notes(tree: Parts) -> Parts:
    return _only(_with_cited(nodes_in(walk(tree), "footnote"), [], tree), tree)


def _marks_of(node: Node) -> list[str]:
    if node.kind in MARKED:
        return [node.text.lower()]
    words = "".join(part for part in node.children if isinstance(part, str))
    return marks_in(" ".join({words, node.text, *node.attrs.values()}))


def _with_cited(notes: list[Node], first: list[Node], text: Parts) -> set[Node]:
    """The `first` notes, and all that they or the text lead to."""
    unseen = dict[tuple[str, str], list[Node]]()
    for note in notes:  # each included file may have its own [^1]
        for file in (note.location.file, ""):
            unseen.setdefault((file, note.text.lower()), []).append(note)
    found, texts = {*first}, [text, *(note.children for note in first)]
    for parts in texts:
        for mark in nodes_in(walk(parts, skip=("footnote",)), "footnote_ref"):
            own = mark.location.file, mark.text.lower()
            cited = unseen.get(own if own in unseen else ("", own[1]), [])
            found.update(cited)
            texts += [note.children for note in cited]
            cited.clear()
    return found


def _only(notes: set[Node], tree: Parts) -> Parts:
    return rewrite(tree, lambda node: () if node.kind == "footnote" and node not in notes else None)
