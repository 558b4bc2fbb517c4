"""The step that leaves solutions out of a page's tree, so that no later step sees one.

It gives nodes these attributes:

    asked       a name for a question that is the same with and without solutions, by which a
                reader's answer finds it again when they are released
    withheld    a checkpoint or a cell has lost its solution
    unfinished  a cell may fail for want of one
"""

from builder.problems import Location
from builder.read.footnotes import without_unused_notes
from builder.read.solutions.cutter import Cutter
from builder.read.tree import Node, Parts, element, nodes_in, rewrite, rewrite_inside, walk


def as_published(tree: Parts, solutions: bool) -> Parts:
    if solutions and not nodes_in(walk(tree), "embed"):
        return tree
    cutter = Cutter()
    bare = cutter.parts(tree)
    if not solutions:
        return *without_unused_notes(bare), *cutter.faults()

    def name(node: Node) -> Parts | None:
        if asked := cutter.asked.get(node):
            return (rewrite_inside(node, name).but(attrs={**node.attrs, "asked": asked}),)
        return None

    return rewrite(tree, name) if cutter.asked else tree


def as_one_solution(tree: Parts, source: str) -> Parts:
    """A page that is all solutions keeps only its title."""
    headings = nodes_in(walk(tree, skip=("callout", "embed")), "heading")
    titles = nodes_in(tree, "title") or [h for h in headings if h.attrs["level"] == "1"][:1]
    rest = rewrite(tree, lambda node: () if node in titles else None)
    return *titles, element("callout", Location(source, 1), *rest, solution="")
