"""A nested list of pages as a flat one. The tools differ only in the names of their keys."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from builder.problems import Location
from builder.project.settings import is_page
from builder.project.untyped import mapping, switch

FILE = ("file", "href", "glob", "pattern", "auto")
CAPTION = ("part", "caption", "section", "title", "text")
BELOW = ("pages", "parts", "chapters", "sections", "children", "contents", "subtrees", "entries")
OUR_KEYS = ("file", "title", "number", "part", "pages")
NUMBER = re.compile(r"\d{1,4}(\.\d{1,4})*|[A-Z](\.\d{1,4})*")


class Item(NamedTuple):
    name: str  # of a file, or a pattern, as it is written
    part: str = ""
    depth: int = 0
    numbered: str = ""  # "true", "false", its number, or nothing if the list does not say
    title: str = ""
    fault: str = ""  # why it is no page


class Outline(NamedTuple):
    tool: str  # "labpress", "myst" (as Jupyter Book is), "quarto", or "jupyter" for a bare folder
    file: str  # that holds the list
    text: str  # of that file
    items: list[Item]  # the first is the front page
    settings: Mapping[str, Any] = {}  # in the form of front matter
    settings_file: str = ""
    excluded: Sequence[str] = ()  # patterns for the files that its tool does not publish
    included: Sequence[str] = ()  # if there are any, it publishes only what fits one

    def locate(self, name: str, before: int = 0) -> Location:
        """Where a name is written, after `before` others like it."""
        written = re.compile(rf"(?<![\w./-]){re.escape(name)}(?![\w./-])")
        lines = enumerate(self.text.split("\n"), 1)
        found = [n for n, line in lines for _ in written.findall(re.sub(r"(^| )#.*", "", line))]
        return Location(self.file, found[min(before, len(found) - 1)] if found else 1)


def items_in(written: object, ours: bool = False, outer: Item = Item("")) -> Iterator[Item]:  # noqa: B008
    """`outer` has what they take from the part or the chapter that holds them."""
    if isinstance(written, list):
        for each in written:
            yield from items_in(each, ours, outer)
    elif isinstance(written, dict):
        yield from _described(written, ours, outer)
    elif str(written).strip("- "):  # Quarto draws a rule for dashes
        yield outer._replace(name=str(written).strip())


def _described(written: dict[str, Any], ours: bool, outer: Item) -> Iterator[Item]:
    name, caption = _first(written, FILE), _first(written, CAPTION)
    below = [written[key] for key in (*BELOW, "menu") if key in written]
    said = (mapping(written.get("options")) | written).get("numbered")
    number = str(written.get("number", ""))
    if (wanted := switch(number) if said is None else switch(said) is not False) is not None:
        wanted &= said != "0"  # Sphinx's number says how deep to go
        outer, number = outer._replace(numbered=str(wanted).lower()), ""
    if fault := _fault(written, ours, bool(name or below), number):
        yield Item(
            name or _first(written, ("url", *CAPTION)) or next(iter(written), ""), fault=fault
        )
        return
    items = []
    if not name and is_page(caption):  # Quarto's part with a page of its own, which names it
        items.append(outer._replace(name=caption, part=caption, numbered="false"))
    if name:
        items.append(outer._replace(name=name, title=caption))
        outer = outer._replace(depth=outer.depth + 1)
    elif caption and not outer.depth:
        outer = outer._replace(part=caption)
    items += items_in(below, ours, outer)
    yield from (item._replace(numbered=number) if number else item for item in items[:1])
    yield from items[1:]


def _fault(written: dict[str, Any], ours: bool, has_pages: bool, number: str) -> str:
    if ours and (unknown := [key for key in written if key not in OUR_KEYS]):
        return f"an item of `pages` has no key `{unknown[0]}`; it has {', '.join(OUR_KEYS)}"
    if ours and "part" in written and "file" in written:
        return "a part has no `file`; list the file under the part's `pages`"
    if number and not NUMBER.fullmatch(number):
        return f"a `number` is such as 7, 7.2, A or false, not `{number}`"
    if switch(written.get("hidden")):
        return "this page is hidden, so it is not published"
    return "" if has_pages else "this item names no file of the book"


def _first(written: dict[str, Any], keys: tuple[str, ...]) -> str:
    texts = (written[key].strip() for key in keys if isinstance(written.get(key), str))
    return next(filter(None, texts), "")
