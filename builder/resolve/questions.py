"""How a page asks about the rest of its book. `BookIndex` answers."""

import posixpath
import re
from collections.abc import Callable
from typing import Any, NamedTuple
from unicodedata import normalize
from urllib.parse import quote

from builder.project.contents import Entry
from builder.read.tree import Parts

type Question = tuple[str, ...]
type Ask = Callable[[Question], Any]

PAGE_SUFFIX = re.compile(r"(?i)\.(?:md|qmd|ipynb|html)$")


class Place(NamedTuple):
    """What the book has settled for a page."""

    entry: Entry  # with its number
    goes_by_second_title: bool


class Line(NamedTuple):
    """One line of a table of contents."""

    entry: Entry
    number: str
    title: Parts


def page_key(path: str) -> str:
    """The same for heat.ipynb, heat.md, heat.html and heat, since a link may use any of them."""
    return normalize("NFC", PAGE_SUFFIX.sub("", posixpath.normpath(path)))


def relative(url: str, citing: str) -> str:
    """The address by which one page leads to another."""
    return quote(posixpath.relpath(f"/{url}", posixpath.dirname(f"/{citing}")))
