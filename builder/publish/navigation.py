"""What a page shows of the book around it: the contents, and the pages before and after."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import quote

from builder.project.contents import Entry
from builder.render.markup import escape
from builder.resolve.titles import shown_number

# Each page holds its own copy of the contents, so these keep a book's size linear in its pages.
SHORT_BOOK = 60  # pages, up to which every page lists them all
NEARBY = 21  # pages of a long part, or parts of a long book, that a page lists


class Title(NamedTuple):
    text: str
    html: str  # without links, so that it can be one


class Link(NamedTuple):
    href: str  # from the book's root
    number: str
    depth: int
    title: Title


class Part(NamedTuple):
    caption: str
    start: Link
    pages: Sequence[Link | None]  # None stands for pages that only the front page lists


class Place(NamedTuple):
    """The value `book` of page.html."""

    home: Link  # the front page, under the book's title
    here: Link
    part: Part | None  # the one among `parts` that holds this page
    parts: Sequence[Part | None]
    previous: Link | None
    next: Link | None
    whole: Sequence[Part]  # on the front page alone
    byline: Sequence[str]  # the front page's, which other pages need not repeat


class Navigation:
    def __init__(
        self,
        settings: Mapping[str, Any],
        entries: Sequence[Entry],
        titles: Mapping[str, tuple[str, str]],  # by url, as text and as HTML
    ) -> None:
        self._links = [_link(entry, Title(*titles[entry.url])) for entry in entries]
        self._authors = ", ".join(settings.get("authors", ()))
        self._order = {entry.url: index for index, entry in enumerate(entries)}
        self._home = front = self._links[0]
        name = settings.get("title", front.title.text)
        if _letters(name) != _letters(front.title.text):  # the front page is then a preface
            self._home = front._replace(title=Title(name, escape(name)))
        self._parts: list[Part] = []
        self._places: dict[int, tuple[int, int]] = {}  # which part, and where in it
        listed = range(self._home is front, len(entries))
        for caption, group in groupby(listed, lambda index: entries[index].part):
            indices = list(group)
            self._places |= {index: (len(self._parts), n) for n, index in enumerate(indices)}
            pages = [self._links[index] for index in indices]
            self._parts.append(Part(caption, pages[0], pages))

    def of(self, url: str) -> Place:
        index = self._order[url]
        own, position = self._places.get(index, (0, 0))
        parts, part = self._parts, self._parts[own]
        shown: Sequence[Part | None] = parts
        if len(self._links) > SHORT_BOOK:
            whole_part, part = part, part._replace(pages=_around(part.pages, position))
            nearby = _around(parts, own)
            shown = [part if p is whole_part else p and p._replace(pages=()) for p in nearby]
        return Place(
            home=self._home,
            here=self._links[index],
            part=part if index in self._places else None,
            parts=shown,
            previous=self._links[index - 1] if index else None,
            next=next(iter(self._links[index + 1 : index + 2]), None),
            whole=() if index else parts,
            byline=[self._authors] if index else [],
        )


def _link(entry: Entry, own: Title) -> Link:
    title = Title(entry.title, escape(entry.title)) if entry.title else own
    return Link(quote(entry.url), shown_number(entry.number, title.text), entry.depth, title)


def _letters(title: str) -> str:
    """The same for a title in Markdown and as plain text."""
    return re.sub(r"[\W_]", "", title)


def _around[T](items: Sequence[T], index: int) -> list[T | None]:
    """The items nearest to the one at `index`, with None at each end that is cut short."""
    start = max(0, min(index - NEARBY // 2, len(items) - NEARBY))
    end = start + NEARBY
    before, after = [None] if start else [], [None] if end < len(items) else []
    return [*before, *items[start:end], *after]
