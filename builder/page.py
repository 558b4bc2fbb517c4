"""One page, from its file to all that it publishes."""

import json
from collections.abc import Mapping
from functools import cache, partial
from itertools import starmap
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from builder.directives.baking import bake
from builder.directives.outcome import Outcome, merged
from builder.directives.shipping import done_without, missed, used_by, uses_of
from builder.directives.table import DIRECTIVES
from builder.execute.beside import within_course
from builder.execute.executor import Executor
from builder.execute.files import MOST_BYTES, Files
from builder.execute.inputs import Input
from builder.execute.stopping import Stop
from builder.problems import Problems
from builder.project import Project
from builder.project.contents import Contents, Entry, open_page
from builder.project.metadata import tells_a_place
from builder.publish.notebook import notebook_download
from builder.publish.web_page import WebPage, assemble
from builder.read import read_page
from builder.read.page import Page
from builder.read.solutions.marks import solution_in
from builder.render import render
from builder.resolve.embeds import embeds_in
from builder.runtime import Packages, pack_runtime
from builder.trail import note
from lab_core.kit.words import SHIPPED_OVERRIDES

TELLS_A_PLACE = (
    "says where it was made, and the page's code gets its files unchanged; export it again without "
    "its location, or list this very file under `files` to publish that too"
)
HOLDS_A_SOLUTION = (
    "the page needs this file whole, but this line or the file's name says that it holds a solution"
)


class Reach(NamedTuple):
    """Which of the author's files a page's code may use."""

    root: Path
    listed: tuple[str, ...]
    notebook: str


class Plan:
    """What all the pages of one build have in common."""

    def __init__(
        self, contents: Contents, words: Mapping[str, str], preview: bool, stop: Stop
    ) -> None:
        """`words` are the author's own."""
        self.contents, self.words, self.preview, self.stop = contents, words, preview, stop
        self.files = cache(self._list_files)

    def reach(self, project: Project) -> Reach:
        listed = tuple(project.names("files"))
        if not self.contents.is_book:
            root, notebook = within_course(project)
            return Reach(root, listed, notebook)
        # No code may read a page of a book, so the notebooks of one folder have the same files.
        any_there = (PurePosixPath(project.file).parent / "*.ipynb").as_posix()
        return Reach(project.root, listed, any_there * project.is_notebook)

    def _list_files(self, reach: Reach) -> Files:
        words = json.dumps(self.words, sort_keys=True).encode()
        made = {SHIPPED_OVERRIDES: words} if self.words else {}
        pages = {entry.source for entry in self.contents.entries if self.contents.is_book}
        return Files(reach.root, reach.listed, made, reach.notebook, pages)


class Ran(NamedTuple):
    outcome: Outcome
    files: Files
    shipped: dict[str, bytes]


def read(plan: Plan, entry: Entry, problems: Problems) -> tuple[Project, Page]:
    project = open_page(plan.contents, entry)
    return project, read_page(project, entry, DIRECTIVES, problems)


def execute(
    plan: Plan, project: Project, page: Page, packages: Packages, problems: Problems
) -> Ran:
    files = plan.files(reach := plan.reach(project))
    # A preview is not published. If it can have every file, it need not find out which are used.
    quick = plan.preview and not files.beside and sum(files.sizes.values()) <= MOST_BYTES
    embeds, executor = embeds_in(page.tree), Executor(files, packages, plan.stop)
    outcome = bake(project, embeds, executor, problems, not quick)
    while more := done_without(outcome.live, packages):
        executor.given += more
        outcome = bake(project, embeds, executor, problems, not quick)
    shipped = files.published(files.sizes if quick else used_by(outcome.live))
    for warning in () if quick else missed(outcome.live, files):
        problems.warning(project.location_of("files"), warning)
    named = {*reach.listed, *map(files.name_of, reach.listed)}
    for name, data in () if quick else shipped.items():
        if name not in named and tells_a_place(name, data):
            problems.error(project.location_of("files"), f"{name} {TELLS_A_PLACE}")
    if not project.settings.get("solutions", True):
        for location in filter(None, starmap(solution_in, shipped.items())):
            problems.error(location, HOLDS_A_SOLUTION)
    inputs = tuple(sorted({*executor.used, *(Input("read", name) for name in shipped)}))
    note(("python", reach, inputs), partial(executor.state_of, inputs, plan.preview))
    return Ran(outcome, files, shipped)


def make_page(
    plan: Plan, project: Project, page: Page, packages: Packages, problems: Problems
) -> WebPage:
    """`page` is resolved."""
    outcome, files, shipped = execute(plan, project, page, packages, problems)
    rendered = render(page, outcome.drawings, problems, plan.contents.is_book)
    problems.stop_on_errors()

    ours = any("lab_core/labs/__init__.py" in run.used("ours") for run in outcome.live)
    uses = uses_of(outcome.live)
    runtime = pack_runtime(shipped, packages, uses, ours) if outcome.live else None
    if not plan.preview:  # it changes with every word, and a preview could then never be patched
        sources = runtime.sources if runtime else {}
        download = notebook_download(page, rendered, outcome, sources, files.listed)
        outcome = merged([outcome, download])
    own = [*(shipped.keys() - files.made if runtime else ()), *rendered.files]
    return assemble(page, rendered, outcome, runtime, own, plan.contents.is_book)
