"""One page, from its file to all that it publishes."""

from functools import partial
from itertools import starmap
from typing import NamedTuple

from builder.directives.baking import bake
from builder.directives.outcome import Outcome, merged
from builder.directives.shipping import done_without, missed, used_by, uses_of
from builder.directives.table import DIRECTIVES
from builder.execute.executor import Executor
from builder.execute.files import MOST_BYTES, Files
from builder.execute.inputs import Input
from builder.plan import Plan
from builder.problems import Problems
from builder.project import Project
from builder.project.contents import Entry, open_page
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

TELLS_A_PLACE = (
    "says where it was made, and the page's code gets its files unchanged; export it again without "
    "its location, or list this very file under `files` to publish that too"
)
HOLDS_A_SOLUTION = (
    "the page needs this file whole, but this line or the file's name says that it holds a solution"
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
    named = {*reach.listed, *map(files.name_of, reach.listed)}
    for name, data in () if quick else shipped.items():
        if name not in named and tells_a_place(name, data):
            problems.error(project.location_of("files"), f"{name} {TELLS_A_PLACE}")
    if not project.settings.get("solutions", True):
        for location in filter(None, starmap(solution_in, shipped.items())):
            problems.error(location, HOLDS_A_SOLUTION)
    inputs = tuple(sorted({*executor.used, *(Input("read", name) for name in shipped)}))
    note(("python", reach, inputs), partial(executor.state_of, inputs, plan.preview))
    return Executed(outcome, files, shipped)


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
