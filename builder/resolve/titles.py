"""What a page is called, and the number that its title or its file's name gives it."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from builder.problems import Location
from builder.read.page import Page
from builder.read.tree import Node, Parts, nodes_in, plain_text, rewrite, walk

CHAPTER_WORDS = (
    *("chapter", "chap", "ch", "lecture", "lec", "lesson", "week", "unit", "appendix"),
    *("chapitre", "kapitel", "capítulo", "capitolo", "hoofdstuk", "глава", "第"),
)
SPELLED = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
)
IN_TITLE = re.compile(
    r"(?:(?P<word>[^\W\d_]+)\.? ?#?)??(?P<number>\d{1,3}(?:\.\d{1,3})*+[a-z]?(?![a-zA-Z\d])"
    rf"|(?<= )(?:[A-Z]|[IVXL]+|(?i:{'|'.join(SPELLED)}))(?![\w-])|(?<=第)[一二三四五六七八九十]+)"
    r"(?P<mark>[.:)、：](?!\d)| [-–—|] |$)?"
)
IN_NAME = re.compile(
    r"(?P<word>[^\W\d_]*)[-_ ]?(?P<number>\d{1,3}(?:\.\d{1,3})*+)(?!\d|-\d\d-\d\d)"
)


class Titles:
    """A page's own title, and the subtitle or next heading, which may have to stand in for it."""

    def __init__(self, page: Page) -> None:
        headings = [h for h in nodes_in(walk(page.tree), "heading") if as_text(h.children, {})]
        written = nodes_in(page.tree, "title")
        first = next((node for node in headings if node.attrs["level"] == "1"), None)
        self.own: Parts = written[0].children if written else first.children if first else ()
        says_it = first and as_text(first.children, {}) == as_text(self.own, {})
        self.heading = first if says_it else None
        later = [*nodes_in(page.tree, "subtitle"), *(h for h in headings if h is not self.heading)]
        self.next = next(iter(later), None)
        self.second: Parts = self.next.children if self.next else ()
        self.unnumbered = bool(self.heading and "unnumbered" in self.heading.attrs)
        self.fallback = PurePosixPath(page.source).stem


def titled(page: Page, by_second_title: bool) -> Parts:
    """The tree of a page that is to show the title by which its book knows it."""
    titles, at = Titles(page), Location(page.source, 1)
    if not titles.own and page.entry.title:
        return *page.tree, Node("title", at, children=(page.entry.title,))
    first, second = titles.heading, titles.next
    if not (by_second_title and first and second) or nodes_in(page.tree, "title", "subtitle"):
        return page.tree
    swaps: dict[Node, Parts] = {
        first: (Node("target", first.location, label=first.label),),
        second: (second.but(attrs={**second.attrs, "level": "1"}),),
    }
    return *rewrite(page.tree, swaps.get), first.but(kind="subtitle", label="")


def as_text(title: Parts, values: Mapping[Node, str]) -> str:
    filled = rewrite(title, lambda node: (values[node],) if node in values else None)
    return " ".join(plain_text(filled).split())


class Stated(NamedTuple):
    number: str
    word: str  # that comes before it
    is_sure: bool  # as "Chapter 7" and "7. Heat" are, but not "Python 3" or "12 steps"


def stated_number(title: str) -> Stated | None:
    if not (found := IN_TITLE.match(title)):
        return None
    word, number = (found["word"] or "").lower(), found["number"]
    if number.lower() in SPELLED:
        number = str(SPELLED.index(number.lower()) + 1)
    is_sure = word in CHAPTER_WORDS or (not word and bool(found["mark"]))
    return Stated(_plain(number), word, is_sure)


def shown_number(number: str, title: str) -> str:
    """What to put before a page's title: its number, unless the title says it."""
    stated = stated_number(title)
    return "" if stated and stated.number == number else number


def named_number(source: str) -> Stated | None:
    """A page called index goes by its folder's name."""
    path = PurePosixPath(source)
    found = IN_NAME.match(path.parent.name if path.stem == "index" else path.stem)
    return Stated(_plain(found["number"]), found["word"].lower(), False) if found else None


def _plain(number: str) -> str:
    """02.05 is 2.5, and 02.00 is 2."""
    return re.sub(r"(\.0)+$", "", re.sub(r"(?<!\d)0+(?=\d)", "", number))
