"""The directives and roles of a page that need Python."""

from builder.problems import Location
from builder.read.tree import Node, Output, Parts, nodes_in, walk


class Embed:
    """A node of the kind embed, as the code that bakes it needs it."""

    def __init__(self, node: Node, parent: "Embed | None") -> None:
        self.node, self.parent, self.location = node, parent, node.location
        self.kind, self.argument = node.attrs["kind"], node.attrs.get("argument", "")
        self.options = {key[1:]: value for key, value in node.attrs.items() if key[0] == ":"}
        self.text, self.body = node.text, node.children  # as written, and read as Markdown
        self.text_line = int(node.attrs["text_line"])  # the line on which `text` starts
        self.label, self.number = node.label or None, node.number or None
        self.children: list[Embed] = []

    @property
    def outputs(self) -> tuple[Output, ...]:
        """Those that a notebook stores for this cell and its tags keep. HTML is not sanitised."""
        return self.node.outputs

    def line(self, number: int | None) -> Location:
        """Where a line of its text is, counted from 1; with None, where the embed starts."""
        return self.location._replace(line=self.text_line + number - 1) if number else self.location


def embeds_in(parts: Parts, parent: Embed | None = None) -> list[Embed]:
    """In reading order. A title that a link quotes shares the embeds of the original."""
    own = [Embed(node, parent) for node in nodes_in(walk(parts, skip=("embed", "quote")), "embed")]
    if parent:
        parent.children = own
    return [each for embed in own for each in (embed, *embeds_in(embed.body, embed))]
