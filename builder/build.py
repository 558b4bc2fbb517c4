"""The build, from top to bottom: read, index, execute, render, publish."""

import json
from collections.abc import Sequence
from pathlib import Path
from threading import Event
from typing import NamedTuple

from builder.directives.baking import bake
from builder.directives.outcome import merged
from builder.directives.shipping import done_without, missed, used_by, uses_of
from builder.directives.table import DIRECTIVES
from builder.execute.beside import within_course
from builder.execute.executor import Executor
from builder.execute.files import MOST_BYTES, Files
from builder.problems import Problem, Problems
from builder.project.contents import open_contents, open_page
from builder.project.words import project_words
from builder.publish.carried import goldens_block
from builder.publish.folder import seal, write_folder
from builder.publish.hosted import PAGE, hosted_files
from builder.publish.notebook import notebook_download
from builder.publish.single import one_file
from builder.publish.site import Site, assemble
from builder.read import read_page
from builder.render import render
from builder.resolve import BookIndex, resolve_page, summarise
from builder.resolve.embeds import embeds_in
from builder.runtime import Packages, pack_runtime
from lab_core.kit.words import SHIPPED_OVERRIDES, use_words


class PageReport(NamedTuple):
    source: str
    url: str
    cells: int
    live: int


class Built(NamedTuple):
    page: Path
    warnings: list[Problem]
    notes: list[str]
    pages: list[PageReport]


def build(
    path: Path,
    output: Path,
    *,
    single_file: bool = False,
    strict: bool = False,
    with_packages: Sequence[str] = (),
) -> Built:
    problems = Problems(strict)
    site, notes = make_site(path, problems, with_packages=with_packages)
    if single_file:
        write_folder(output, {PAGE: seal(one_file(site, goldens_block(site.goldens)))})
    else:
        write_folder(output, hosted_files(site))
    source = "index.md" if path.is_dir() else path.name
    report = PageReport(source, PAGE, len(site.cells), sum(site.cells))
    return Built(output / PAGE, sorted(problems.found), notes, [report])


def make_site(
    path: Path,
    problems: Problems,
    *,
    preview: bool = False,
    stop: Event | None = None,
    with_packages: Sequence[str] = (),
) -> tuple[Site, list[str]]:
    contents = open_contents(path, problems, with_packages)
    project = open_page(contents, contents.entries[0])
    use_words(words := project_words(project.root, problems))
    chapter = read_page(project, contents.entries[0], DIRECTIVES, problems)
    chapter = resolve_page(chapter, BookIndex([summarise(chapter)], problems).ask, problems)
    embeds = embeds_in(chapter.tree)

    made = {SHIPPED_OVERRIDES: json.dumps(words, sort_keys=True).encode()} if words else {}
    root, notebook = within_course(project)
    files = Files(root, project.names("files"), made, notebook)
    packages = Packages(project.names("packages"), project.root)
    # A preview is not published. If it can have every file, it need not find out which are used.
    quick = preview and not files.beside and sum(files.sizes.values()) <= MOST_BYTES
    outcome = bake(project, embeds, Executor(files, packages, stop), problems, not quick)
    given: list[str] = []
    while more := done_without(outcome.live, packages):
        given += more
        outcome = bake(project, embeds, Executor(files, packages, stop, given), problems, not quick)
    shipped = files.published(files.sizes if quick else used_by(outcome.live))
    for warning in () if quick else missed(outcome.live, files):
        problems.warning(project.location_of("files"), warning)

    page = render(chapter, outcome.drawings, problems)
    problems.stop_on_errors()

    ours = any("lab_core/labs/__init__.py" in run.used("ours") for run in outcome.live)
    uses = uses_of(outcome.live)
    runtime = pack_runtime(shipped, packages, uses, ours) if outcome.live else None
    if not preview:  # it changes with every word, and a preview could then never be patched
        sources = runtime.sources if runtime else {}
        download = notebook_download(chapter, page, outcome, sources, files.listed)
        outcome = merged([outcome, download])
    own = [*(shipped.keys() - made.keys() if runtime else ()), *page.files]
    notes = [f"Publishing these files of yours: {', '.join(sorted(own))}"] if own else []
    return assemble(project.settings, page, outcome, runtime), [*outcome.notes, *notes]
