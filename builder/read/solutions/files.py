"""Which whole pages and files are solutions. Where that is only a guess, the author is asked.

The settings `solution_files` and `not_solutions` hold the author's word. `settle` gathers them from
all pages, and adds `checked`: all that the folders and patterns of `not_solutions` cover.
"""

import glob
import posixpath
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from builder.problems import BuildError, Location, Problems
from builder.project.contents import Contents, open_page
from builder.read.solutions import marks

ASK = "if it holds solutions, list it under `solution_files`, and if not, under `not_solutions`"
KIND = re.compile(rf"{marks.WORD}|(?i:exercise|problem|question)s?")
PAGE = re.compile(r"(?i)\.(md|qmd|rmd|rst|ipynb)$")
IN_A_PAGE = re.compile(rb"(?i)solution|answer|\{check:")


class Doubt(NamedTuple):
    line: int
    reason: str  # it follows the file's name


def settle(contents: Contents, problems: Problems) -> Contents:
    """The book, set to be built without solutions."""
    held, cleared = list[str](), list[str]()
    for entry in contents.entries:
        with suppress(BuildError):  # which reading the page will report
            project = open_page(contents, entry)
            cleared += project.names("not_solutions")
            for name in (name for name in project.names("solution_files") if name not in held):
                held.append(name)
                if not _matching(contents.root, [name]):
                    message = f"solution_files: {name} names no file, so nothing would be held back"
                    problems.error(project.location_of("solution_files"), message)
    held, cleared = _matching(contents.root, held), sorted(set(map(_tidy, cleared)))
    pages = [entry.source for entry in contents.entries[1:]]
    tasks = {_topic(page) for page in pages if not marks.is_path(page)} - {""}
    for page in [e.source for e in contents.entries if contents.is_book]:
        if not marks.is_path(page) or page in cleared or _covers(held, page):
            continue
        if _topic(page) in tasks:  # week1_solutions.md beside week1.md
            held.append(page)
        else:
            problems.error(Location(page, 1), f"this page is named like solutions; {ASK}")
    problems.stop_on_errors()
    lists = {"solution_files": held, "not_solutions": cleared}
    lists["checked"] = _matching(contents.root, cleared)
    return contents._replace(settings={**contents.settings, **lists, "solutions": False})


def is_withheld(name: str, settings: Mapping[str, Any]) -> bool:
    """Whether a page or a file is left out whole."""
    return not settings.get("solutions", True) and _covers(settings["solution_files"], name)


def doubt_about(name: str, data: bytes, settings: Mapping[str, Any]) -> Doubt | None:
    """Why a file, which is published whole or not at all, may give a solution away."""
    if settings.get("solutions", True):
        return None
    if is_withheld(name, settings):
        return Doubt(1, "is listed under `solution_files`")
    if name in settings["not_solutions"]:
        return None
    from builder.read.solutions.archives import Unreadable, files_in

    unread = None
    for inner, content in files_in(name, data):
        holds = f"holds {inner}, which " * (inner != name)
        if marks.is_path(inner):
            return Doubt(1, f"{holds}is named like solutions")
        if isinstance(content, Unreadable):
            unread = unread or Doubt(1, f"{holds}cannot be searched for solutions")
        elif line := marks.marked_line(content):
            return Doubt(1 if holds else line, f"{holds}marks a solution on line {line}")
        elif holds and PAGE.search(inner) and IN_A_PAGE.search(content):
            return Doubt(1, f"{holds}speaks of solutions or answers")
    return None if _covers(settings["checked"], name) else unread


def _topic(page: str) -> str:
    """The same for exercises/week1.md, week1.ipynb and week1_solutions.md."""
    return re.sub(r"[\W_]", "", KIND.sub("", posixpath.splitext(page)[0])).lower()


def _tidy(name: str) -> str:
    return posixpath.normpath(name.replace("\\", "/").lstrip("/"))


def _matching(root: Path, patterns: Iterable[str]) -> list[str]:
    forms = (form for name in map(_tidy, patterns) for form in (name, glob.escape(name)))
    found = (glob.glob(form, root_dir=root, recursive=True) for form in forms)  # noqa: PTH207
    return sorted({_tidy(name) for names in found for name in names})


def _covers(paths: Iterable[str], name: str) -> bool:
    return any(f"{name}/".startswith(f"{path}/") or path == "." for path in paths)
