"""Errors told in terms of the reader's own lines."""

import sys
from collections.abc import Iterator, Mapping
from itertools import groupby
from traceback import TracebackException, walk_tb
from typing import Any

from lab_core.cells.obstacles import Obstacle
from lab_core.cells.outputs import Flood
from lab_core.cells.steady import as_on_a_terminal
from lab_core.kit.replies.causes import TOO_WIDE
from lab_core.kit.words import say

MOST_FRAMES = 8
MOST_ERRORS = 5  # of a chain or a group
LONGEST_TEXT = 2_000

type Frame = tuple[str, int, str]  # a cell's name, a line and a function


def file_of(cell: str) -> str:
    return f"<{cell}>"


def describe(error: BaseException, cell: str, sources: Mapping[str, str]) -> dict[str, Any]:
    """`sources` holds the code of each cell by name. Frames of any other code are left out."""
    own = [line for name, line, _ in _frames(error, sources) if name == cell]
    return {
        "type": _public(type(error)).__name__,
        "summary": _summary(error),
        "text": "\n".join(filter(None, _story(error, cell, sources, [error]))),
        "line": own[-1] if own else None,  # the last one of this cell that the error passed through
        "statement": own[0] if own else 1,
        "obstacle": _is_obstacle(error),
    }


def _story(
    error: BaseException, cell: str, sources: Mapping[str, str], told: list[BaseException]
) -> Iterator[str]:
    def others(*errors: BaseException | None) -> Iterator[str]:
        for other in errors:
            if other and len(told) < MOST_ERRORS and all(other is not each for each in told):
                told.append(other)
                yield "\n".join(filter(None, _story(other, cell, sources, told)))

    earlier = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    for story in others(earlier):
        yield f"{story}\n\n{say('cell.caused' if error.__cause__ else 'cell.meanwhile')}\n"
    frames = _frames(error, sources)
    for name, line, function in [frame for frame, _ in groupby(frames)][-MOST_FRAMES:]:
        place = say("cell.line" if name == cell else "cell.line_of", cell=name, line=line)
        within = "" if function.startswith("<") else say("cell.within", function=function)
        yield f"{place}{within}\n    {_line(sources[name], line).strip()[:LONGEST_TEXT]}"
    if isinstance(error, SyntaxError) and frames and error.filename == file_of(frames[-1][0]):
        yield _pointer(_line(sources[frames[-1][0]], frames[-1][1]), error.offset)
    yield _summary(error)
    if isinstance(error, ModuleNotFoundError) and error.name:
        yield say("cell.no_module", module=error.name)
    if isinstance(error, OverflowError) and TOO_WIDE.search(str(error)) and sys.maxsize < 2**31:
        yield say("cause.integers")
    for story in others(*error.exceptions if isinstance(error, BaseExceptionGroup) else ()):
        yield "  | " + story.replace("\n", "\n  | ")


def _frames(error: BaseException, sources: Mapping[str, str]) -> list[Frame]:
    places = [(f.f_code.co_filename, n, f.f_code.co_name) for f, n in walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 1, "<module>"))
    return [(file[1:-1], n, name) for file, n, name in places if file[1:-1] in sources and n]


def _summary(error: BaseException) -> str:
    if isinstance(error, Flood | KeyboardInterrupt):
        return ""  # the cell's status tells of these
    if isinstance(error, Obstacle):
        return str(error)
    if (kind := _public(type(error))) is not type(error):
        text = f"{kind.__name__}: {error}"
    elif isinstance(error, SyntaxError):
        text = f"{kind.__name__}: {error.msg}"
    else:
        report = TracebackException.from_exception(error, lookup_lines=False, limit=0, compact=True)
        text = "".join(report.format_exception_only()).replace("IPython.core.error.", "", 1)
    return as_on_a_terminal(text.strip()[:LONGEST_TEXT])


def _public(kind: type) -> type:
    """The nearest class that is neither ours nor a library's secret."""
    return next(
        base
        for base in kind.__mro__
        if not base.__module__.startswith(("lab_core.", "numpy._core"))
    )


def _is_obstacle(error: BaseException | None) -> bool:
    """Whether the code may well be right, and only cannot run in a page."""
    for _ in range(MOST_ERRORS):  # a library may wrap it, as urllib does
        unknown_magic = type(error).__module__ == "IPython.core.error"
        if unknown_magic or isinstance(error, Obstacle | ModuleNotFoundError):
            return True
        error = error and (error.__cause__ or error.__context__)
    return False


def _line(code: str, number: int) -> str:
    return "".join(code.split("\n")[number - 1 : number])


def _pointer(line: str, column: int | None) -> str:
    place = (column or 0) - 1 - (len(line) - len(line.lstrip()))
    return " " * (4 + place) + "^" if 0 <= place < LONGEST_TEXT else ""
