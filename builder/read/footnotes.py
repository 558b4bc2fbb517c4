"""A footnote is left out with the text that refers to it."""

import re

from builder.read.tree import Node, Parts, nodes_in, rewrite, walk


def marks_in(source: str) -> set[str]:
    """The names of the footnotes that it seems to refer to."""
    mark = r"(?<=[^\s>])\[\^([^\s\[\]]+)\]|\[\^([^\s\[\]]+)\](?!:)"
    return {"".join(name).lower() for name in re.findall(mark, source)} if "[^" in source else set()


def without_hidden_notes(tree: Parts, marked: set[str]) -> Parts:
    """`marked` are those that the source refers to. If the tree does not, that text was hidden."""
    if not marked:
        return tree
    texts = (
        node.text + "".join(part for part in node.children if isinstance(part, str))
        for node in walk(tree)
    )
    marked = marked.difference(*map(marks_in, texts))  # these are shown, as in code
    unused, gone = set(_unused_notes(tree)), set[Node]()
    while True:  # a note stays as long as one that stays refers to it
        wanted = {mark.text.lower() for mark in nodes_in(walk(unused - gone), "footnote_ref")}
        if not (more := {note for note in unused - gone if note.text.lower() in marked - wanted}):
            return _without(tree, gone)
        gone |= more


def without_unused_notes(tree: Parts) -> Parts:
    return _without(tree, set(_unused_notes(tree)))


def _unused_notes(tree: Parts) -> list[Node]:
    unused, texts = nodes_in(walk(tree), "footnote"), [tree]
    own = {(note.location.file, note.text.lower()) for note in unused}
    for text in texts:  # a note may refer to further notes
        for mark in nodes_in(walk(text, skip=("footnote",)), "footnote_ref"):
            file, name = mark.location.file, mark.text.lower()
            for note in [note for note in unused if note.text.lower() == name]:
                if note.location.file == file or (file, name) not in own:
                    unused.remove(note)
                    texts.append(note.children)
    return unused


def _without(tree: Parts, gone: set[Node]) -> Parts:
    return rewrite(tree, lambda node: () if node in gone else None) if gone else tree
