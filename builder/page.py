"""One page, from its file to all that it publishes."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from builder.directives.baking import bake
from builder.directives.outcome import Outcome, merged
from builder.directives.shipping import done_without, missed, unseen, used_by, uses_of
from builder.directives.table import DIRECTIVES
from builder.execute.executor import Executor
from builder.execute.files import MOST_BYTES, Files
from builder.plan import Plan, Reach
from builder.problems import Location, Problems
from builder.project import Project
from builder.project.contents import Entry, open_page
from builder.project.metadata import tells_a_place
from builder.publish.notebook import notebook_download
from builder.publish.web_page import WebPage, assemble
from builder.read import read_page
from builder.read.page import Page
from builder.read.solutions.files import doubt_about
from builder.render import render
from builder.resolve.embeds import embeds_in
from builder.runtime import Packages, pack_runtime
from builder.trail import note

TELLS_A_PLACE = (
    "says where it was made, and the page's code gets its files unchanged; export it again without "
    "its location, or list this very file under `files` to publish that too"
)
NEEDED_WHOLE = (
    "the page needs this file whole, but it {}; if it holds no solution, list it under "
    "`not_solutions`"
)


class Executed(NamedTuple):
    outcome: Outcome
    files: Files  # all that its code may use
    shipped: dict[str, bytes]  # those of them that are published


def read(plan: Plan, entry: Entry, problems: Problems) -> tuple[Project, Page]:
    project = open_page(plan.contents, entry)
    return project, read_page(project, entry, DIRECTIVES, problems)


def execute(
    plan: Plan, project: Project, page: Page, packages: Packages, problems: Problems
) -> Executed:
    files = plan.files(reach := plan.reach(project))
    # A preview is not published. If it can have every file, it need not find out which are used.
    quick = plan.preview and not files.beside and sum(files.sizes.values()) <= MOST_BYTES
    embeds, executor = embeds_in(page.tree), Executor(files, packages, plan.stop)
    outcome = bake(project, embeds, executor, problems, not quick)
    # If a library did without a package that the page has anyway, run again with it.
    while more := done_without(outcome.live, packages):
        executor.given += more
        outcome = bake(project, embeds, executor, problems, not quick)
    shipped = files.published(files.sizes if quick else used_by(outcome.live))
    for warning in () if quick else missed(outcome.live, files):
        problems.warning(project.location_of("files"), warning)
    for warning in unseen(executor.used, files):
        problems.warning(project.location_of("files"), warning)
    _check_for_leaks(project, reach, files, {} if quick else shipped, problems)
    inputs = tuple(sorted({*executor.used, *(("read", name) for name in shipped)}))
    note(("python", reach, inputs), partial(executor.state_of, inputs, plan.preview))
    return Executed(outcome, files, shipped)


def _check_for_leaks(
    project: Project, reach: Reach, files: Files, shipped: Mapping[str, bytes], problems: Problems
) -> None:
    named = {*reach.listed, *map(files.name_of, reach.listed)}
    for name, data in shipped.items():
        if name not in named and tells_a_place(name, data):
            problems.error(project.location_of("files"), f"{name} {TELLS_A_PLACE}")
        path = (reach.root / name).relative_to(project.root, walk_up=True).as_posix()
        if doubt := doubt_about(path, data, project.settings):
            problems.error(Location(path, doubt.line), NEEDED_WHOLE.format(doubt.reason))


def make_page(
    plan: Plan, project: Project, page: Page, packages: Packages, problems: Problems
) -> WebPage:
    """Execute and render a page that has been read and resolved."""
    outcome, files, shipped = execute(plan, project, page, packages, problems)
    rendered = render(page, outcome.drawings, problems, plan.contents.is_book)
    problems.stop_on_errors()

    uses_our_labs = any("lab_core/labs/__init__.py" in run.used("ours") for run in outcome.live)
    uses = uses_of(outcome.live)
    runtime = pack_runtime(shipped, packages, uses, uses_our_labs) if outcome.live else None
    if not plan.preview:  # the download changes with every edit, which would force a reload
        sources = runtime.sources if runtime else {}
        download = notebook_download(page, rendered, outcome, sources, files.listed)
        outcome = merged([outcome, download])
    own = [*(shipped.keys() - files.made if runtime else ()), *rendered.files]
    return assemble(page, rendered, outcome, runtime, own, plan.contents.is_book)
