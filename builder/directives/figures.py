"""Pictures and tables, with or without a numbered caption."""

from builder.read.directive import Written
from builder.read.tree import Node, Parts, element, nodes_in, unread

PICTURE_OPTIONS = ("alt", "width", "height", "scale")


def image(written: Written) -> Parts:
    picture = _picture(written).but(label=written.label)
    return element("paragraph", written.location, picture), *written.body


def figure(written: Written) -> Parts:
    """Without an argument, its pictures are the first paragraph of its body."""
    body = written.body
    if written.argument:
        return (_figure(written, "figure", (_picture(written),), body),)
    end = next((body.index(first) + 1 for first in nodes_in(body, "paragraph")), len(body))
    return (_figure(written, "figure", body[:end], body[end:]),)


def table(written: Written) -> Parts:
    return (_figure(written, "table", written.body, unread(written.argument, written.location)),)


def list_table(written: Written) -> Parts:
    """A list of rows, each a list of cells."""
    headers = written.options.get("header-rows", "0")
    count = int(headers[:9]) if headers.isdecimal() else 0
    body = list(written.body)
    for outer in nodes_in(body, "ul"):
        rows = [_row(item, "th" if n < count else "td") for n, item in enumerate(_items(outer))]
        body[body.index(outer)] = element("table", outer.location, *rows)
    return table(written._replace(body=tuple(body)))


def _items(bullets: Node) -> list[Node]:
    return nodes_in(bullets.children, "li", "task")


def _row(item: Node, kind: str) -> Node:
    """What is outside its inner list makes a first cell."""
    lists = nodes_in(item.children, "ul")
    loose = tuple(part for part in item.children if part not in lists)
    cells = [loose] * bool(loose) + [cell.children for each in lists for cell in _items(each)]
    return element("tr", item.location, *(element(kind, item.location, *cell) for cell in cells))


def _picture(written: Written) -> Node:
    attrs = {key: written.options[key] for key in PICTURE_OPTIONS if key in written.options}
    return element("image", written.location, src=written.argument, **attrs)


def _figure(written: Written, kind: str, content: Parts, caption: Parts) -> Node:
    counter = kind if written.flag("enumerated", True) else ""
    wide = "wide" if "wide" in written.options.get("class", "").split() else ""
    asked = {"enumerated": "true"} if written.flag("enumerated", False) else {}
    return written.node("figure", content, caption, counter=counter, of=kind, wide=wide, **asked)
