"""What reading gives: a page, and the works that it may cite."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from builder.problems import Location, Problems
from builder.project.contents import Entry
from builder.read.tree import Parts

type Report = Callable[[str, Location, str], None]  # a severity, a place and a message


class Page(NamedTuple):
    entry: Entry
    root: Path  # the book's folder
    settings: Mapping[str, Any]
    works: Mapping[str, "Work"]  # all that it may cite, by key
    tree: Parts
    in_book: bool
    for_labpress: bool  # written for it, and not for another tool
    is_excerpt: bool  # shows signs of being one page of another tool's book

    @property
    def source(self) -> str:
        return self.entry.source

    @property
    def url(self) -> str:
        return self.entry.url

    def report(self, problems: Problems, severity: str, location: Location, message: str) -> None:
        """Decide whether a problem stops the build. `Severity` says what each kind means."""
        stops = {"error": True, "fault": self.for_labpress}
        stops["dangling"] = self.for_labpress or not self.is_excerpt
        (problems.error if stops.get(severity) else problems.warning)(location, message)


class Work(NamedTuple):
    surnames: tuple[str, ...]  # ending in "others" where the file does
    authors: str  # in full
    year: str
    rest: Parts  # of its entry in the reference list
