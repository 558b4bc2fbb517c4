"""The build, from top to bottom. page.py has the steps of each page."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from builder.page import make_page, read
from builder.plan import Plan, make_plan
from builder.problems import LabpressError, Problem, Problems
from builder.project.contents import Contents
from builder.publish.folder import seal, write_folder
from builder.publish.hosted import PAGE, hosted_files
from builder.publish.inline_goldens import goldens_block
from builder.publish.single import one_file
from builder.publish.web_page import WebPage
from builder.read.solutions.files import is_withheld
from builder.resolve import BookIndex, resolve_page
from builder.runtime import Packages

NO_SINGLE_FILE = (
    "A book has many pages, so it cannot be one file. Build it without --single-file: readers can "
    "then download it whole. Or name one of its pages, to build that alone."
)
SPARED = (
    "Keeping the earlier code and data of changed pages, for readers who have one open. "
    "If you took out something private, build again before you upload."
)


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
    solutions: bool = True,
) -> Built:
    problems = Problems(strict)
    plan = make_plan(path, problems, with_packages=with_packages, solutions=solutions)
    if plan.contents.is_book and single_file:
        raise LabpressError(NO_SINGLE_FILE)
    pages = make_pages(plan, problems)
    notes = _notes(plan.contents, pages)
    if plan.contents.is_book:
        from builder.publish.book import Book

        files = Book(plan.contents.settings, pages).files()
        own = {name for page in pages for name in page.files}
        notes += [SPARED] * write_folder(output, files, spare_open_pages=True, own=own)
    elif single_file:
        write_folder(output, {PAGE: seal(one_file(pages[0], goldens_block(pages[0].goldens)))})
    else:
        write_folder(output, hosted_files(pages[0]))
    reports = [PageReport(p.entry.source, p.entry.url, len(p.cells), sum(p.cells)) for p in pages]
    return Built(output / PAGE, sorted(problems.found), notes, reports)


def make_pages(plan: Plan, problems: Problems) -> list[WebPage]:
    if plan.contents.is_book:
        from builder.book import BookMaker

        return BookMaker(plan, problems).make()
    project, page = read(plan, plan.contents.entries[0], problems)
    page = resolve_page(page, BookIndex([], problems).ask, problems)
    packages = Packages(project.names("packages"), project.root)
    return [make_page(plan, project, page, packages, problems)]


def _notes(book: Contents, pages: Sequence[WebPage]) -> list[str]:
    notes = dict.fromkeys(note for page in pages for note in page.notes)
    if left := [e.source for e in book.entries if is_withheld(e.source, book.settings)]:
        notes[f"Leaving out these pages, which are solutions: {', '.join(left)}"] = None
    if own := sorted({name for page in pages for name in page.files}):
        notes[f"Publishing these files of yours: {', '.join(own)}"] = None
    return [*notes]
