"""The "cell" request: run code after the earlier cells that it needs, and perhaps test it.

    code, name   the cell
    before       [name, code] of each earlier cell
    tests        assertions to run afterwards
    seeded       makes random numbers repeat, as baked output must
    stream       sends printed text to the page at once
    compare      "output" or "ending": keep only what two machines should agree on

The reply's "ending" is "done", "raised", "timeout", "flood" or "memory".
"""

import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

from lab_core.cells.checks import first_failure
from lab_core.cells.comparing import comparable
from lab_core.cells.names import needed
from lab_core.cells.notebook import Notebook
from lab_core.cells.outputs import Flood, Outputs, Stream
from lab_core.cells.tracebacks import describe, file_of
from lab_core.kit.replies.frames import Message
from lab_core.kit.words import say

ENDINGS = {KeyboardInterrupt: "timeout", Flood: "flood", MemoryError: "memory"}
STDOUT, STDERR = Stream("stdout"), Stream("stderr")


_kept: list[Notebook] = []


def respond(request: Message) -> Message:
    name, code, seeded = request.get("name", ""), request["code"], request.get("seeded", False)
    earlier = request.get("before", [])
    before = dict(earlier[place] for place in needed([text for _, text in earlier], code))
    if _kept and not _kept[0].leads_to(before, seeded):
        _kept.pop().close()
    notebook = _kept.pop() if _kept else Notebook(seeded)
    outputs = Outputs(_send if request.get("stream") else None)
    reply: Message = {"ending": "done"}
    try:
        with _capturing(notebook, outputs, name):
            notebook.context.run(_catch_up, notebook, before, outputs)
            notebook.context.run(notebook.run, name, code)
            if "tests" in request:
                reply |= notebook.context.run(_verdict, request["tests"], notebook, name)
    except BaseException as error:  # the reader's code may raise anything, or call exit()
        ending = next((word for kind, word in ENDINGS.items() if isinstance(error, kind)), "raised")
        reply |= {"ending": ending, "fault": describe(error, name, notebook.cells)}
    if notebook.failed:
        reply["failed"] = list(notebook.failed.items())
    if reply["ending"] == "done" and "tests" not in request:
        _kept.append(notebook)
    else:
        notebook.close()
    reply["outputs"] = outputs.finished()
    if "fault" in reply:
        reply["fault"] = vars(reply["fault"])
    return comparable(reply, request["compare"]) if "compare" in request else reply


def _catch_up(notebook: Notebook, before: dict[str, str], outputs: Outputs) -> None:
    """As in a notebook, an earlier cell that fails leaves what it had defined by then."""
    outputs.muted = True
    for name, code in list(before.items())[len(notebook.cells) :]:
        try:
            notebook.run(name, code)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            notebook.failed[name] = describe(error, name, notebook.cells).summary
    outputs.muted = False


def _verdict(tests: str, notebook: Notebook, name: str) -> Message:
    notebook.set_randomness(tests)
    failure = first_failure(tests, notebook.names)
    if failure is None:
        return {"passed": True}
    verdict = {"passed": False, "verdict": failure.message, "test_line": failure.line}
    crash = failure.crash
    return verdict | ({"fault": describe(crash, name, notebook.cells)} if crash else {})


@contextmanager
def _capturing(notebook: Notebook, outputs: Outputs, name: str) -> Iterator[None]:
    def show_warning(message: object, category: type, file: str, line: int, *_: object) -> None:
        place = say("cell.line", line=line) + ": " if file == file_of(name) else ""
        outputs.add("warning", f"{place}{category.__name__}: {message}")

    main, depth = sys.modules["__main__"], sys.getrecursionlimit()
    sys.modules["__main__"] = notebook.module  # where pickle and dataclasses look for classes
    Stream.outputs = outputs
    warnings.showwarning = show_warning  # type: ignore[assignment]
    try:
        with redirect_stdout(STDOUT), redirect_stderr(STDERR):
            yield
    finally:
        sys.setrecursionlimit(depth)
        sys.modules["__main__"] = main


def _send(output: dict[str, str]) -> None:
    sys.modules["labpress_page"].send(json.dumps(output))
