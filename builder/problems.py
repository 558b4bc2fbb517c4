"""What can go wrong in a build, and where in the author's files."""

import errno
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple


class LabpressError(Exception):
    """A failure whose message tells the user what to do. It is shown without a traceback."""


class Location(NamedTuple):
    file: str  # relative to the project, with forward slashes
    line: int
    cell: int = 0  # of a notebook, counted from 1; the line is then the cell's

    def __str__(self) -> str:
        cell = f"cell {self.cell}:" if self.cell else ""
        return f"{self.file}:{cell}{self.line}"

    def __lt__(self, other: tuple[Any, ...]) -> bool:
        return (self.file, self.cell, self.line) < (other[0], other[2], other[1])

    def below(self, lines: int) -> "Location":
        return self._replace(line=self.line + lines)


class Problem(NamedTuple):
    location: Location
    severity: Literal["error", "warning", "note"]
    message: str

    def __str__(self) -> str:
        return f"{self.location}: {self.severity}: {self.message}"


class BuildError(LabpressError):
    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems


def refusal(file: str, line: int, message: str, cell: int = 0) -> BuildError:
    """One error, after which the build cannot go on."""
    return BuildError([Problem(Location(file, line, cell), "error", message)])


class Problems:
    """Gathers problems, so that one run reports them all."""

    def __init__(self, strict: bool = False) -> None:
        self.strict = strict
        self.found: set[Problem] = set()

    def error(self, location: Location, message: str) -> None:
        self.found.add(Problem(location, "error", message))

    def warning(self, location: Location, message: str) -> None:
        self.found.add(Problem(location, "error" if self.strict else "warning", message))

    def note(self, location: Location, message: str) -> None:
        """What the author should know, but is no mistake, so that even a strict build goes on."""
        self.found.add(Problem(location, "note", message))

    def add(self, problems: Iterable[Problem]) -> None:
        for location, severity, message in problems:
            getattr(self, severity)(location, message)

    def stop_on_errors(self) -> None:
        if any(problem.severity == "error" for problem in self.found):
            raise BuildError(sorted(self.found))


def disk_failure(error: OSError, place: Path) -> LabpressError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return LabpressError(f"The disk that holds {place} is full. Free some space and try again.")
    return LabpressError(f"Could not use {error.filename or place}: {error.strerror or error}.")
