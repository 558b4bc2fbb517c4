"""The number and the title of each page, so that ours never contradict the course's own."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from builder.problems import Location, Problems
from builder.resolve.summary import Summary
from builder.resolve.titles import Stated, as_text, named_number, stated_number


def completed(pages: Sequence[Summary], problems: Problems) -> list[Summary]:
    """The pages with their numbers: the list's, or else the course's own, or else the next free."""
    if len(pages) < 2:
        return list(pages)
    pages = _told_apart(pages)
    titles = {page.entry.source: page.title for page in pages if page.entry.source}
    own, mostly_numbered = _own_numbers(pages)
    nested = [n for n, page in zip(own, pages, strict=True) if n and page.entry.depth]
    # If nested pages count on from one parent to the next, they are the chapters, not the parents.
    mostly_numbered |= len(nested) == len(set(nested)) > len(pages) / 2 and "." not in "".join(
        nested
    )
    reserved = {n for n, page in zip(own, pages, strict=True) if "." in n or _is_chapter(page)}
    numbers = Numbers(reserved | {page.entry.numbered for page in pages})
    lift, done = 1, []  # the sections of the front page are the book's chapters
    for place, (page, stated) in enumerate(zip(pages, own, strict=True)):
        entry = page.entry
        lift = min(lift, entry.depth) if place else lift
        depth = max(entry.depth - lift, 0)
        if entry.numbered not in ("", "true", "false"):
            number = numbers.give(entry.numbered, depth, is_whole=True)
            _check(page, number, problems)
        elif entry.numbered == "false" or not (place or stated or entry.numbered):
            number = numbers.give("", depth)
        elif stated:
            has_parent = stated.rpartition(".")[0] in numbers.given
            depth = depth or (stated.count(".") if has_parent else 0)
            number = numbers.give(stated, depth)
        else:
            number = numbers.give(
                "" if mostly_numbered and not depth else numbers.next(depth), depth
            )
        part = titles.get(entry.part, entry.part)  # in Quarto a page may name its part
        done.append(page._replace(entry=entry._replace(number=number, depth=depth, part=part)))
    return done


class Numbers:
    """Hands out each number once. A page that cannot have one numbers its figures from 1."""

    def __init__(self, reserved: set[str]) -> None:
        self.reserved, self.given = reserved, set[str]()
        self.above: list[str] = []  # the number of the latest page at each depth
        self.last: dict[str, str] = {}  # the latest number under each page

    def next(self, depth: int) -> str:
        parent = self._parent(depth)
        if depth and not parent:
            return ""
        stem = f"{parent}." if depth else ""
        last = self.last.get(parent, "0").rpartition(".")[2]
        if digits := re.match(r"\d+", last):
            number = f"{stem}{int(digits[0]) + 1}"
        else:
            number = stem + chr(ord(last) + 1) if re.fullmatch("[A-Y]", last) else ""
        return "" if number in self.reserved else number

    def give(self, number: str, depth: int, is_whole: bool = False) -> str:
        parent = self._parent(depth)
        if number and parent and "." not in number and not is_whole:
            number = f"{parent}.{number}"
        number = "" if number in self.given else number
        self.above[depth:] = [*[""] * (depth - len(self.above)), number]
        if number:
            self.given.add(number)
            self.last[parent] = number
        return number

    def _parent(self, depth: int) -> str:
        return self.above[depth - 1] if 0 < depth <= len(self.above) else ""


def _told_apart(pages: Sequence[Summary]) -> Sequence[Summary]:
    """A title that most pages share is the course's, and the next heading is the page's."""
    [(shared, count)] = Counter(page.own_title for page in pages).most_common(1)
    if not shared or count < 3 or 2 * count <= len(pages):
        return pages

    def renamed(page: Summary) -> Summary:
        title = as_text(page.second_title, {})
        if page.entry.title or page is pages[0] or page.own_title != shared or not title:
            return page
        return page._replace(title=title, own_title=title, title_parts=page.second_title)

    return [renamed(page) for page in pages]


def _is_chapter(page: Summary) -> bool:
    return page.entry.depth == 0 and page.entry.numbered != "false"


def _own_numbers(pages: Sequence[Summary]) -> tuple[list[str], bool]:
    """Each page's number by its title or its file's name, and whether most chapters have one."""
    chapters = [_is_chapter(page) for page in pages]
    chapters[0] = False

    def usual(found: list[Stated | None]) -> list[str]:
        """Trust a doubtful number, as in "Step 3", only if most chapters have the same word."""
        mine = {each[:2] for each, counts in zip(found, chapters, strict=True) if each and counts}
        words = Counter(word for _, word in mine)
        common = {word for word, count in words.items() if count > 1 and 2 * count > sum(chapters)}
        return [e.number if e and (e.is_sure or e.word in common) else "" for e in found]

    def mostly_numbered(numbers: list[str]) -> bool:
        return 2 * sum(bool(n) & c for n, c in zip(numbers, chapters, strict=True)) > sum(chapters)

    numbers = usual([stated_number(p.own_title) or stated_number(p.entry.title) for p in pages])
    if not mostly_numbered(numbers):
        named = usual([named_number(page.entry.source) for page in pages])
        # A file's name counts for less than a list that asks for numbers, since readers see those.
        named = [
            number if _is_chapter(page) and not page.entry.numbered else ""
            for number, page in zip(named, pages, strict=True)
        ]
        order = [[*map(int, number.split("."))] for number in named if number]
        agree = all(a == b for a, b in zip(numbers, named, strict=True) if a and b)
        if agree and all(a <= b for a, b in pairwise(order)):
            numbers = [a or b for a, b in zip(numbers, named, strict=True)]
    return numbers, mostly_numbered(numbers)


def _check(page: Summary, number: str, problems: Problems) -> None:
    at, stated = Location(page.entry.source, 1), stated_number(page.own_title)
    given = f"the list of pages gives this page the number {page.entry.numbered}"
    if not number:
        problems.warning(at, f"{given}, which an earlier page has")
    elif stated and stated.is_sure and stated.number != number:
        problems.warning(at, f"{given}, but its title says {stated.number}")
