"""Raw HTML that is hidden stays in the page, where a script may reveal it.

But a title or a caption is also quoted elsewhere, in links, search results and previews.
"""

import re

from builder.read.tree import Node, Part, Parts, element, rewrite, rewrite_inside

VOID = re.compile("area|base|br|col|embed|hr|input|link|meta|param|source|track|wbr")
HIDING_STYLE = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)")


def with_undisplayed_apart(tree: Parts) -> Parts:
    """In titles and captions, each such element becomes a group that is marked `undisplayed`."""

    def change(node: Node) -> Parts:
        node = rewrite_inside(node, change)
        is_title = node.kind in ("heading", "title", "subtitle")
        children = _apart(node.children) if is_title else node.children
        is_same = (children, caption := _apart(node.caption)) == (node.children, node.caption)
        return (node if is_same else node.but(children=children, caption=caption),)

    return rewrite(tree, change)


def _apart(siblings: Parts) -> Parts:
    parts, rest = list[Part](), iter(siblings)
    for part in rest:
        if isinstance(part, str):
            parts.append(part)
        elif part.kind == "tag" and _hides(part):
            inside, depth = list[Part](), 1
            while depth and (inner := next(rest, None)) is not None:
                inside.append(inner)
                depth += _nesting(inner, part.text)
            parts.append(element("group", part.location, part, *inside, undisplayed=""))
        else:
            children = _apart(part.children)
            parts.append(part if children == part.children else part.but(children=children))
    return tuple(parts)


def _hides(tag: Node) -> bool:
    is_hidden = "hidden" in tag.attrs or HIDING_STYLE.search(tag.attrs.get("style", ""))
    return bool(is_hidden) and not VOID.fullmatch(tag.text)


def _nesting(part: Part, name: str) -> int:
    """1 if it opens an element of this name, and -1 if it closes one."""
    if isinstance(part, str) or part.kind not in ("tag", "html"):
        return 0
    if part.kind == "tag":
        return int(part.text == name)
    return -(part.text.lower().rstrip("> \n") == f"</{name}")
