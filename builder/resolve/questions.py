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
    entry: Entry  # complete
    goes_by_second_title: bool


class Line(NamedTuple):
    """Of a table of contents."""

    entry: Entry
    number: str
    title: Parts


def page_key(path: str) -> str:
    """Links name a page by its source, by its url, by a twin in another format, or bare."""
    return normalize("NFC", PAGE_SUFFIX.sub("", posixpath.normpath(path)))


def relative(url: str, citing: str) -> str:
    """The address by which one page leads to another."""
    return quote(posixpath.relpath(f"/{url}", posixpath.dirname(f"/{citing}")))
