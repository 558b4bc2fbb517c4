"""Which pages make a book, and where each is published. A chapter is a book of one page."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from builder.problems import Problems
from builder.project import Project, main_file, open_file
from builder.project.files import Missing, find_text

FRONT_PAGE = "index.html"
OF_ONE_PAGE = ("title", "subtitle", "abstract", "description", "date", "url", "kernelspec")


class Entry(NamedTuple):
    """A page, as it is known without reading it."""

    source: str  # relative to the root; "" for the contents page that a book with no index gets
    url: str
    part: str = ""  # the caption of its part
    depth: int = 0  # 0 for a chapter, 1 or more for the sections under one
    number: str = ""  # such as "3" or "3.1". `BookIndex` has the last word, since titles count too
    title: str = ""  # only if the list of pages gives one


class Contents(NamedTuple):
    root: Path
    settings: dict[str, Any]
    entries: tuple[Entry, ...]
    is_book: bool


def open_contents(path: Path, problems: Problems, packages: Sequence[str] = ()) -> Contents:
    """Reads no page but the front one. `packages` join those that the book names."""
    file = main_file(path)
    front = open_file(file.parent.resolve(), file.name)
    settings, entries = dict(front.settings), [Entry(front.file, FRONT_PAGE)]
    for number, name in enumerate(settings.pop("pages", ()), 1):
        try:
            source = find_text(front.root, front.file, name).relative_to(front.root).as_posix()
        except Missing as missing:
            problems.error(front.location_of("pages"), str(missing))
        else:
            url = str(PurePosixPath(source).with_suffix(".html"))
            entries.append(Entry(source, url, number=str(number)))
    problems.stop_on_errors()
    if packages:
        settings["packages"] = list(dict.fromkeys([*settings.get("packages", ()), *packages]))
    return Contents(front.root, settings, tuple(entries), len(entries) > 1)


def open_page(contents: Contents, entry: Entry) -> Project:
    """The book's settings lie under the page's own. Lists and macros are joined."""
    project = open_file(contents.root, entry.source)
    settings = {key: value for key, value in project.settings.items() if key != "pages"}
    for key, shared in contents.settings.items():
        if key in OF_ONE_PAGE:
            continue
        own = settings.setdefault(key, shared)
        if isinstance(shared, dict):
            settings[key] = shared | own
        elif isinstance(shared, list) and key != "authors":
            settings[key] = list(dict.fromkeys([*shared, *own]))
    return project._replace(settings=settings)
