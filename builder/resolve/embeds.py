"""The directives and roles of a page that need Python."""

from dataclasses import dataclass, field

from builder.problems import Location
from builder.read.tree import Node, Output, Parts, nodes_in, walk


@dataclass(frozen=True, eq=False)
class Embed:
    kind: str
    argument: str
    options: dict[str, str]
    text: str  # the raw body, or the role's text
    location: Location
    text_line: int  # the line on which `text` starts
    label: str | None
    number: str | None
    body: Parts = field(repr=False)  # its Markdown
    node: Node = field(repr=False)  # its place in the tree
    parent: "Embed | None" = field(repr=False)
    children: "list[Embed]" = field(default_factory=list, repr=False)

    @property
    def outputs(self) -> tuple[Output, ...]:
        """Those that a notebook stores for this cell and its tags keep. HTML is not sanitised."""
        return self.node.outputs

    def line(self, number: int | None) -> Location:
        """Where a line of its text is, counted from 1; with None, where the embed starts."""
        return self.location._replace(line=self.text_line + number - 1) if number else self.location


def embeds_in(parts: Parts, parent: Embed | None = None) -> list[Embed]:
    """In reading order. A title that a link quotes shares the embeds of the original."""
    embeds = []
    for node in nodes_in(walk(parts, skip=("embed", "quote")), "embed"):
        embed = Embed(
            kind=node.attrs["kind"],
            argument=node.attrs.get("argument", ""),
            options={key[1:]: value for key, value in node.attrs.items() if key[0] == ":"},
            text=node.text,
            location=node.location,
            text_line=int(node.attrs["text_line"]),
            label=node.label or None,
            number=node.number or None,
            body=node.children,
            node=node,
            parent=parent,
        )
        if parent:
            parent.children.append(embed)
        embeds += [embed, *embeds_in(node.children, embed)]
    return embeds
