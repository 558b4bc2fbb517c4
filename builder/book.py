"""The pages of a book. Each is summarised for the others, and then made, or reused if it can be."""

import sys
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import NamedTuple

from builder.execute.executor import Executor
from builder.fingerprints import code_version, fingerprint, folder_fingerprint
from builder.page import execute, make_page, read
from builder.plan import Plan, Reach
from builder.problems import BuildError, LabpressError, Problem, Problems
from builder.project import Project
from builder.project.contents import Entry
from builder.project.files import note_file, state_of_file
from builder.publish.web_page import WebPage
from builder.read.page import Page
from builder.resolve import BookIndex, Summary, resolve_page, summarise
from builder.resolve.embeds import embeds_in
from builder.reuse import PageCache
from builder.runtime import Packages
from builder.toolchain import SITE_ASSETS, lab_core_files, scripts_fingerprint
from builder.trail import Question, Trail, following, note


class Reading(NamedTuple):
    project: Project
    page: Page
    problems: set[Problem]
    trail: Trail


class BookMaker:
    def __init__(self, plan: Plan, problems: Problems) -> None:
        self._plan, self._problems = plan, problems
        place = repr([code_version(), plan.contents.root, plan.preview])
        version = repr([_own_version(), plan.contents._replace(entries=()), plan.words])
        self._cache = PageCache(place, fingerprint(version))
        self._readings: dict[str, Reading] = {}  # of the pages that are yet to be made
        self._answer = cache(self._answer_afresh)
        self._executor = cache(self._executor_for)

    def make(self) -> list[WebPage]:
        entries = self._plan.contents.entries
        summaries = self._for_each(self._summary, entries)
        names = dict.fromkeys(name for summary in summaries for name in summary.packages)
        self._names, self._packages = [*names], Packages([*names], self._plan.contents.root)
        if any(summary.computed for summary in summaries):
            summaries = self._for_each(self._with_values, summaries)
        self._index = BookIndex(summaries, self._problems)
        pages = self._for_each(self._page, entries)
        self._problems.stop_on_errors()
        return pages

    def _for_each[T, R](self, step: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """Run a step on all pages side by side. If any fails, report the errors of them all."""

        def attempt(item: T) -> R | None:
            try:
                return step(item)
            except BuildError as error:
                self._problems.add(error.problems)
                return None

        results = self._plan.stop.side_by_side(attempt, items)
        if None in results:
            self._problems.stop_on_errors()
        return [result for result in results if result is not None]

    def _summary(self, entry: Entry) -> Summary:
        def make() -> Summary:
            return summarise(self._read(entry).page)

        return self._cache.reused(f"summary {entry}", make, self._answer)

    def _with_values(self, summary: Summary) -> Summary:
        """If a title holds a computed value, run the page, so that other pages can quote it."""

        def make() -> Summary:
            project, page, _, _ = self._read(summary.entry)
            ignored = Problems()  # they are found again when the page is made
            resolved = resolve_page(page, BookIndex([summary], ignored).ask, ignored)
            drawings = execute(
                self._plan, project, resolved, self._packages, ignored
            ).outcome.drawings
            texts = {e.node: text for e, text in drawings.items() if isinstance(text, str)}
            return summarise(page, texts)

        name = f"values {summary.entry}"
        return self._cache.reused(name, make, self._answer) if summary.computed else summary

    def _page(self, entry: Entry) -> WebPage:
        def make() -> tuple[WebPage, set[Problem]]:
            project, page, found, _ = self._read(entry)
            del self._readings[entry.source]
            (problems := Problems()).add(found)
            page = resolve_page(page, self._ask, problems)
            note(("packages",), partial(self._answer, ("packages",)))
            if embeds_in(page.tree):
                sys.stderr.write(f"Running {entry.source} ({self._place_of(entry)})...\n")
            try:
                made = make_page(self._plan, project, page, self._packages, problems)
            except BuildError:
                raise
            except LabpressError as error:
                raise LabpressError(f"{entry.source}: {error}") from None
            return made, problems.found

        made, found = self._cache.reused(f"page {entry}", make, self._answer)
        self._problems.add(found)
        return made

    def _place_of(self, entry: Entry) -> str:
        urls = [each.url for each in self._plan.contents.entries]
        return f"page {urls.index(entry.url) + 1} of {len(urls)}"

    def _read(self, entry: Entry) -> Reading:
        """A page is read once a build, and what that used joins the trail of each step."""
        if entry.source not in self._readings:
            with following() as trail:
                note_file(self._plan.contents.root, entry.source)
                project, page = read(self._plan, entry, problems := Problems())
            self._readings[entry.source] = Reading(project, page, problems.found, trail)
        for question, told in self._readings[entry.source].trail.items():
            note(question, partial(str, told))
        return self._readings[entry.source]

    def _ask(self, question: tuple[str, ...]) -> object:
        note(("book", question), partial(self._answer, ("book", question)))
        return self._index.ask(question)

    def _answer_afresh(self, question: Question) -> str:
        """Today's answer to a question on a trail, to compare with the one that was noted."""
        match question:
            case ("file", *search):
                return state_of_file(*search)
            case ("book", asked):
                return fingerprint(repr(self._index.ask(asked)))
            case ("python", reach, inputs):
                try:
                    return self._executor(reach).state_of(inputs, self._plan.preview)
                except LabpressError:  # making the page will say what is wrong
                    return ""
        return repr(self._names)  # of the packages, which all pages share

    def _executor_for(self, reach: Reach) -> Executor:
        return Executor(self._plan.files(reach), self._packages, self._plan.stop)


@cache
def _own_version() -> str:
    """A hash of those of labpress's own files that `code_version` leaves out."""
    folders = (folder_fingerprint(SITE_ASSETS / name) for name in ("templates", "css", "python"))
    return fingerprint(scripts_fingerprint(), *folders, *lab_core_files().values())
