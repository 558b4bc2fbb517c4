"""Errors told in terms of the reader's own lines."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from traceback import TracebackException, walk_tb

from lab_core.cells.outputs import steady
from lab_core.kit.words import say

MOST_FRAMES = 8
LONGEST_TEXT = 2_000


@dataclass(frozen=True)
class Fault:
    type: str
    summary: str
    text: str  # the whole traceback
    line: int | None  # the last one of the running cell that the error passed through


def file_of(cell: str) -> str:
    return f"<{cell}>"


def describe(error: BaseException, cell: str, sources: Mapping[str, str]) -> Fault:
    """`sources` holds the code of each cell by name. Frames of any other code are left out."""
    cells = {file_of(name): name for name in sources}
    frames = [
        (cells[frame.f_code.co_filename], line, frame.f_code.co_name)
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_code.co_filename in cells and line
    ]
    pointer = ""
    if isinstance(error, SyntaxError) and error.filename in cells:
        frames.append((cells[error.filename], error.lineno or 1, "<module>"))
        summary = f"{type(error).__name__}: {error.msg}"
        pointer = _pointer(_line(sources[frames[-1][0]], frames[-1][1]), error.offset)
    else:
        report = TracebackException.from_exception(error, lookup_lines=False, limit=0, compact=True)
        summary = "".join(report.format_exception_only()).strip()
    summary = steady(summary[:LONGEST_TEXT])

    lines = []
    for name, line, function in [frame for frame, _ in groupby(frames)][-MOST_FRAMES:]:
        place = say("cell.line" if name == cell else "cell.line_of", cell=name, line=line)
        within = "" if function.startswith("<") else say("cell.within", function=function)
        lines += [place + within, "    " + _line(sources[name], line).strip()[:LONGEST_TEXT]]
    own = [line for name, line, _ in frames if name == cell]
    text = "\n".join(filter(None, [*lines, pointer, summary]))
    return Fault(type(error).__name__, summary, text, own[-1] if own else None)


def _line(code: str, number: int) -> str:
    return "".join(code.split("\n")[number - 1 : number])


def _pointer(line: str, column: int | None) -> str:
    place = (column or 0) - 1 - (len(line) - len(line.lstrip()))
    return " " * (4 + place) + "^" if 0 <= place < LONGEST_TEXT else ""
