"""The files that the items of a list of pages stand for."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path, PurePosixPath

from builder.problems import Location, Problems
from builder.project.files import Missing, Refused, find_text
from builder.project.outlines.drafts import is_kept_back
from builder.project.outlines.items import Item, Outline
from builder.project.quarto import folder_settings
from builder.project.settings import PAGE_SUFFIXES, is_page

# What Jupyter, Quarto and MyST take to be no page, unless a list names it.
ASIDE = re.compile(
    r"(?:^|/)(?:[._]|(?:node_modules|site-packages)/|Untitled\d*\.ipynb$|README\.md$)"
)


class NotAPage(Missing):
    """Another tool's list may hold more than pages, and the rest of it still makes a book."""


def sources(root: Path, outline: Outline, problems: Problems) -> list[tuple[str, Item]]:
    """Each page's path from the root, in order, with the item that lists it."""
    found: list[tuple[str, Item]] = []
    seen = Counter[str]()
    for item in outline.items:
        seen[item.name] += 1
        try:
            found += [(source, item) for source in _files(root, item)]
        except Missing as missing:
            at = outline.locate(item.name, seen[item.name] - 1)
            stops = outline.tool == "labpress" or not isinstance(missing, NotAPage)
            (problems.error if stops else problems.warning)(at, str(missing))
    of_folder = cache(partial(folder_settings, root))
    published = []  # in our list and in MyST's, a page that is named is published, even a draft
    for source, item in _without_repeats(found):
        is_named = "*" not in item.name
        is_wanted = is_named and (outline.tool == "labpress" or outline.file == "myst.yml")
        _, inherited = of_folder(source.rpartition("/")[0])
        if is_wanted or not is_kept_back(root, source, outline, inherited):
            published.append((source, item))
        elif is_named:
            message = "this page is a draft or is excluded, so it is not published"
            problems.warning(Location(source, 1), message)
    return published


def matching(root: Path, pattern: str) -> list[str]:
    """The pages that fit a pattern, in the order in which a person would sort them."""
    try:
        names = [file.relative_to(root).as_posix() for file in root.glob(pattern.lstrip("/"))]
    except (ValueError, NotImplementedError):
        return []
    return sorted((n for n in names if is_page(n) and not ASIDE.search(n)), key=_natural)


def _natural(name: str) -> tuple[list[list[str | int]], str]:
    """So that week2 comes before week10, and a folder's index before its other pages."""
    steps = re.sub(r"(?:(?<=/)index|^index)?\.\w+$", "", name.casefold()).split("/")
    pieces = [re.split(r"(\d+)", step) for step in steps]
    return [[int(p) if n % 2 else p for n, p in enumerate(step)] for step in pieces], name


def _files(root: Path, item: Item) -> list[str]:
    if item.fault:
        raise NotAPage(item.fault)
    if "://" in item.name:
        raise NotAPage(f"{item.name} is no file of the book")
    if "*" not in item.name:
        return [_file(root, item.name)]
    if not (names := matching(root, item.name.replace("\\", "/"))):
        raise NotAPage(f"no page fits the pattern {item.name}")
    return [_file(root, name) for name in names]


def _file(root: Path, name: str) -> str:
    """A name may lack its suffix."""
    for suffix in ("",) if is_page(name) else (*PAGE_SUFFIXES, "", ".rst", ".Rmd"):
        try:
            source = find_text(root, "-", name + suffix).relative_to(root).as_posix()
        except Refused as refused:
            raise Refused(str(refused).replace(name + suffix, name)) from None
        except Missing:
            continue
        if not is_page(source):
            raise NotAPage(f"{source} cannot be a page, which is one of {', '.join(PAGE_SUFFIXES)}")
        return source
    raise Missing(f"the page {name} does not exist")


def _without_repeats(found: list[tuple[str, Item]]) -> Iterator[tuple[str, Item]]:
    """A pattern adds only what is not there yet. Of twins such as a.md and a.ipynb, one does."""
    taken = {PurePosixPath(source).with_suffix("") for source, i in found if "*" not in i.name}
    numbered: set[Item] = set()
    for source, item in found:
        if "*" not in item.name:
            yield source, item
        elif (stem := PurePosixPath(source).with_suffix("")) not in taken:
            goes_on = item in numbered and item.numbered not in ("", "false")
            yield source, item._replace(title="", numbered="true" if goes_on else item.numbered)
            taken.add(stem)
            numbered.add(item)
