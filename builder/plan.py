"""What all the pages of one build have in common, settled before any page is read."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path, PurePosixPath
from threading import Event
from typing import NamedTuple

from builder.execute.beside import within_course
from builder.execute.files import Files
from builder.execute.stopping import Stop
from builder.problems import Location, Problems
from builder.project import Project
from builder.project.contents import Contents, open_contents
from builder.project.myst import hides_solutions
from builder.project.words import project_words
from builder.read.solutions.files import settle
from lab_core.kit.words import SHIPPED_OVERRIDES, use_words


class Reach(NamedTuple):
    """Which of the author's files a page's code may use."""

    root: Path
    listed: tuple[str, ...]  # under the setting `files`
    notebook: str  # whose neighbours it may use too, or ""


class Plan:
    def __init__(
        self, contents: Contents, words: Mapping[str, str], preview: bool, stop: Stop
    ) -> None:
        """`words` are those of the interface that the author's words.json overrides."""
        self.contents, self.words, self.preview, self.stop = contents, words, preview, stop
        self.files = cache(self._list_files)

    def reach(self, project: Project) -> Reach:
        listed = tuple(project.names("files"))
        if not self.contents.is_book:
            root, notebook = within_course(project)
            return Reach(root, listed, notebook)
        # No code may read a page of a book, so the notebooks of one folder have the same files.
        any_there = (PurePosixPath(project.file).parent / "*.ipynb").as_posix()
        return Reach(project.root, listed, any_there if project.is_notebook else "")

    def _list_files(self, reach: Reach) -> Files:
        words = json.dumps(self.words, sort_keys=True).encode()
        made = {SHIPPED_OVERRIDES: words} if self.words else {}
        pages = {entry.source for entry in self.contents.entries if self.contents.is_book}
        return Files(reach.root, reach.listed, made, reach.notebook, pages)


def make_plan(
    path: Path,
    problems: Problems,
    *,
    preview: bool = False,
    stop: Event | None = None,
    with_packages: Sequence[str] = (),
    solutions: bool = True,
) -> Plan:
    contents = open_contents(path, problems, with_packages)
    if solutions and hides_solutions(contents.root):
        solutions = False
        problems.note(
            Location("_config.yml", 1), "`hide_solutions` is on, so solutions are left out"
        )
    if not solutions:
        contents = settle(contents, problems)
    use_words(words := project_words(contents.root, problems))
    return Plan(contents, words, preview, Stop(stop))
