"""Which pages make a book, and where each is published. A chapter is a book of one page."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize
from urllib.parse import quote, urljoin

from builder.problems import LabpressError, Location, Problems
from builder.project import Project, open_file
from builder.project.files import Missing, find_text, is_private, read_text
from builder.project.hiding import shown_settings, shown_text
from builder.project.myst import book_removals
from builder.project.outlines import LISTS, foreign_outline
from builder.project.outlines.items import Item, Outline, items_in
from builder.project.outlines.sources import matching, sources
from builder.project.quarto import folder_settings, holding, overridden
from builder.project.settings import (
    PAGE_SUFFIXES,
    check_settings,
    unknown_settings,
)

FRONT_PAGE = "index.html"
TAKEN = re.compile(r"(?i)(?:index|offline|404)(?=\.html$)|assets(?=/)")  # by the site's own files
INDEXES = ("index.md", "index.qmd", "index.ipynb", "Index.ipynb")
ALSO_MARKDOWN = ("", ".txt", ".markdown", ".mdown", ".mkd", ".mdx", ".myst", ".rmd")  # if named
# Settings of the front page that the other pages do not inherit.
OF_ONE_PAGE = ("title", "subtitle", "abstract", "description", "date", "url", "kernelspec")
# A book with no title is named after its folder, or after the parent of a folder like these.
GENERIC_FOLDERS = ("notebooks", "lessons", "lectures", "chapters", "content", "docs", "book", "src")


class NoPage(LabpressError):
    """There is nothing to build at this path."""


class Entry(NamedTuple):
    """A page, as it is known without reading it. `BookIndex` completes it from the titles."""

    source: str  # relative to the root; "" for the contents page that a book with no index gets
    url: str  # it may hold spaces and any letters, but none of # % ?
    part: str = ""  # the caption of its part
    depth: int = 0  # 0 for a chapter, 1 or more for the sections under one
    number: str = ""  # such as "3" or "3.1", once it is complete
    title: str = ""  # only if the list of pages gives one
    numbered: str = ""  # what that list says: "true", "false", a number or nothing


class Contents(NamedTuple):
    root: Path
    settings: dict[str, Any]
    entries: tuple[Entry, ...]
    is_book: bool
    tool: str = ""  # for which the book was made: see `Outline`
    quarto: Mapping[str, tuple[dict[str, str], dict[str, bool]]] = {}  # see `folder_settings`
    removals: Mapping[str, bool] = {}  # see `book_removals`


def open_contents(path: Path, problems: Problems, packages: Sequence[str] = ()) -> Contents:
    """The pages at a path, of which only the front one is opened. `packages` come from --with."""
    root = (path if path.is_dir() else path.parent).resolve()
    outline, front = _outline(path, root)
    entries, settings = [], dict(front.settings) if front else {}
    if outline:
        entries = _entries(root, outline, problems)
        settings = _book_settings(root, outline, front, problems)
    elif front:
        entries = [Entry(front.file, FRONT_PAGE)]
    problems.stop_on_errors()
    if packages:
        settings["packages"] = list(dict.fromkeys([*settings.get("packages", ()), *packages]))
    folders = sorted({posixpath.dirname(entry.source) for entry in entries})
    quarto = {name: found for name in folders if any(found := folder_settings(root, name))}
    tool = outline.tool if outline and len(entries) > 1 else ""
    book = Contents(root, settings, tuple(entries), bool(tool), tool, quarto, book_removals(root))
    return _as_shown(book, outline, front)


def open_page(contents: Contents, entry: Entry) -> Project:
    """The page's own settings override the book's, but lists and macros are joined."""
    book, folder = contents.settings, posixpath.dirname(entry.source)
    if entry.source:
        project = open_file(contents.root, entry.source, contents.tool)
    else:
        own = {key: book[key] for key in OF_ONE_PAGE if key in book}
        project = Project(contents.root, "", "", own, {}, {})
    settings = {key: value for key, value in project.settings.items() if key != "pages"}
    if "packages" in settings:
        settings["packages"] = [_from_root(folder, name) for name in settings["packages"]]
    for key, shared in book.items():
        mine = settings.setdefault(key, shared) if key not in OF_ONE_PAGE else None
        if isinstance(mine, dict):
            settings[key] = shared | mine
        elif isinstance(mine, list) and key != "authors":
            settings[key] = list(dict.fromkeys([*shared, *mine]))
    if contents.is_book and (home := book.get("url")):
        home += "" if home.endswith(("/", ".html")) else "/"
        settings.setdefault(
            "url", urljoin(home, "" if entry.url == FRONT_PAGE else quote(entry.url))
        )
    defaults, conditions = contents.quarto.get(folder, ({}, {}))
    defaults = {} if entry.source.lower().endswith(".md") else defaults
    conditions = overridden(conditions, project.conditions)
    return project._replace(
        settings=shown_settings(settings, holding(conditions), project.location_of),
        cell_defaults={**defaults, **project.cell_defaults},
        tool=contents.tool,
        conditions=conditions,
        removals={**contents.removals, **project.removals},
    )


def open_project(path: Path) -> Project:
    """A lone page, or the front page of a book."""
    contents = open_contents(path, Problems())
    return open_page(contents, contents.entries[0])


def _as_shown(book: Contents, outline: Outline | None, front: Project | None) -> Contents:
    """Without the hidden words of the settings and the titles that all its pages print."""
    if not outline:
        return book
    _, conditions = book.quarto.get("") or folder_settings(book.root, "")
    true = holding(overridden(conditions, front.conditions if front else {}))
    locate = front.location_of if front else lambda _: Location(outline.settings_file, 1)
    shown = partial(shown_text, holding=true, at=Location(outline.file, 1))
    entries = [
        each._replace(part=shown(each.part), title=shown(each.title)) for each in book.entries
    ]
    return book._replace(settings=shown_settings(book.settings, true, locate), entries=(*entries,))


def _from_root(folder: str, package: str) -> str:
    is_wheel = folder and package.endswith(".whl")
    return posixpath.normpath(posixpath.join(folder, package)) if is_wheel else package


def _outline(path: Path, root: Path) -> tuple[Outline | None, Project | None]:
    """The list of pages, if there is one, and the page that was opened in search of it."""
    if path.is_file() and path.name in LISTS:
        return foreign_outline(root, (path.name,)), None
    if path.is_file() and path.suffix.lower() not in (*PAGE_SUFFIXES, *ALSO_MARKDOWN):
        raise NoPage(
            f"{path} is not a Markdown, Jupyter or Quarto file. Convert it to "
            f"one of {', '.join(PAGE_SUFFIXES)} first, as jupytext can for a script."
        )
    files = [path / name for name in INDEXES] if path.is_dir() else [path]
    front = next((open_file(root, file.name) for file in files if file.is_file()), None)
    if front and "pages" in front.settings:
        items = [Item(front.file), *items_in(front.settings["pages"], ours=True)]
        text = "" if front.cells else read_text(root / front.file, front.file)
        return Outline("labpress", front.file, text, items), front
    if path.is_dir():
        outline = foreign_outline(root) or Outline("jupyter", "", "", [])
        if outline.items:
            return outline, None
        names = [name for name in matching(root, "*") if not name.lower().endswith(".md")]
        if names and not (front and (front.file == "index.md" or names == [front.file])):
            names = [front.file if front else "", *(n for n in names if n not in INDEXES)]
            # No file lists these, so they do not count as asked for by name.
            return outline._replace(file="", text="", items=[Item(name) for name in names]), None
    if not front:
        raise NoPage(
            f"{files[0]} does not exist. Name a Markdown, Jupyter or Quarto file, or a folder "
            f"with index.md, with notebooks, or with a list of pages in {', '.join(LISTS)}."
        )
    return None, front


def _entries(root: Path, outline: Outline, problems: Problems) -> list[Entry]:
    has_front = bool(outline.items and (outline.items[0].name or outline.items[0].fault))
    listed = outline._replace(items=outline.items[not has_front :])
    entries = [] if has_front else [Entry("", FRONT_PAGE)]
    first: dict[str, tuple[str, Item]] = {}
    for source, item in sources(root, listed, problems):
        url = re.sub(r"[#%?\\\x00-\x1f]", "-", posixpath.splitext(source)[0]) + ".html"
        if taken := TAKEN.match(url):
            url = f"{taken[0]}-page{url[taken.end() :]}" if entries else FRONT_PAGE
        # Windows and macOS tell neither case nor the spelling of an accent apart.
        for key in (source, normalize("NFC", url if entries else FRONT_PAGE).casefold()):
            if key in first:
                other, same = first[key][0], first[key][1].name == item.name
                at = outline.locate(first[key][1].name)
                clash = f"{source} and {other} would both be {url}; rename one. The other is listed"
                words = f"{source} is already listed" if other == source else clash
                problems.error(outline.locate(item.name, same), f"{words} at {at}")
                break
            first[key] = source, item
        url = url if entries else FRONT_PAGE
        entries.append(Entry(source, url, item.part, item.depth, "", item.title, item.numbered))
    if not entries:
        problems.error(Location(outline.file, 1), "this lists no page that labpress can read")
    return entries


def _book_settings(
    root: Path, outline: Outline, front: Project | None, problems: Problems
) -> dict[str, Any]:
    """The settings that all pages share. A fault in them is reported here, and not by each page."""
    settings, complaints = check_settings(dict(outline.settings))
    at = Location(outline.settings_file, 1)
    complaints |= unknown_settings(dict(outline.settings))
    for complaint in complaints.values():
        problems.warning(at, complaint)
    if front:
        settings = {key: value for key, value in front.settings.items() if key != "pages"}
    elif "title" not in settings and not (outline.items and outline.items[0].name):
        is_plain = root.name.lower() in GENERIC_FOLDERS and is_private(root.parent)
        settings["title"] = (root.parent if is_plain else root).name
    files = []
    for name in settings.pop("bibliography", ()):
        try:
            files.append("/" + find_text(root, "-", name).relative_to(root).as_posix())
        except Missing as missing:
            if not front:  # which reports its own
                problems.warning(at, str(missing))
    return settings | ({"bibliography": files} if files else {})
