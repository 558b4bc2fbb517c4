"""The "cell" request: run code after the cells that this Python has run, and perhaps test it.

Whoever asks sees to it that those are the right ones: the build starts a process for each page,
and the page goes back to a saved state.

    code, name   the cell
    folder       the working folder from here on, if it is not the project's own
    move         in place of the code, which has just run: what a reader set its controls to
    stand_ins    paths that are not published, and only have to exist
    tests        assertions to run afterwards
    seeded       makes random numbers repeat from here on, as baked output must
    again        this state has been run from before, so unseeded random numbers need renewing
    muted        keeps no output, as for a cell above the one that the reader runs
    stored       if the cell fails, make the best of it for those below; see skipping.py
    too_slow     stores the cell without running it
    raises       the type of an error that is no failure, or "*" for any that Jupyter raises too
    stream       sends printed text to the page at once
    compare      "output" or "ending": keep only what two machines should agree on
    removed      the kinds of output that are not compared
    baked        the build's comparable "reply" and its "clues", to tell the reader of a difference

The reply's "ending" is "done", "raised", "timeout", "flood" or "memory".
"""

import gc
import os
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from json import dumps
from pathlib import Path
from typing import Any

from lab_core.cells.checks import first_failure
from lab_core.cells.comparing import comparable, compare
from lab_core.cells.obstacles import stand_in
from lab_core.cells.outputs import Flood, Outputs
from lab_core.cells.shell import start_shell
from lab_core.cells.skipping import ANY_NAME, Gaps, Skipped
from lab_core.cells.tracebacks import describe
from lab_core.cells.unseeded import Unseeded
from lab_core.kit.replies.causes import ROUNDERS, cause_of
from lab_core.kit.words import say

type Message = dict[str, Any]

ENDINGS = {KeyboardInterrupt: "timeout", Flood: "flood", MemoryError: "memory"}
AMPLIFIED = 1000  # what cancellation commonly makes of a library's rounding


class Notebook:
    """The cells that this Python has run."""

    def __init__(self) -> None:
        self._shell = start_shell()
        self._sources: dict[str, str] = {}
        self._unseeded = Unseeded() if sys.platform == "emscripten" else None
        self._seeded = False
        self._drew_early: Callable[[], bool] = lambda: False
        self._drew_unseeded: Callable[[], bool] = lambda: False
        self._gaps = Gaps(self._shell.user_ns, self._shell.transform_cell)
        gc.freeze()  # all that exists by now lasts to the end

    def enter(self, folder: str) -> None:
        """Work and import from there, as in Jupyter. Of the project's modules, `labs` remains."""
        if folder:
            if Path("labs").is_dir() and not Path(folder, "labs").exists():
                import_module("labs")
            Path(folder).mkdir(parents=True, exist_ok=True)
            os.chdir(folder)
            sys.path[0] = str(Path.cwd())

    def run(self, request: Message) -> Message:
        if "stand_ins" in request:
            stand_in(request["stand_ins"])
        self.enter(request.get("folder", ""))
        name, code = request.get("name", ""), request["code"]
        self._set_chance(request)
        self._sources[name] = code
        outputs = Outputs(request.get("muted", False), _send if request.get("stream") else None)
        reply: Message = {"ending": "done"}
        try:
            if request.get("too_slow"):
                raise Skipped(say("cell.too_slow"))
            if "move" in request:
                from lab_core.cells.widgets.interacting import answer

                answer(name, request["move"], outputs)
            error = None if "move" in request else self._shell.run(name, code, outputs)
            if not error and "tests" in request:
                reply |= self._verdict(request["tests"], name)
        except BaseException as raised:  # the tests, too, may be interrupted or call exit()
            error = raised
        self._shell.outputs = Outputs(muted=True)
        if self._drew_early() and request.get("stored"):
            error = error or Skipped(say("cell.out_of_turn"))
        if error:
            ending = next((word for kind, word in ENDINGS.items() if isinstance(error, kind)), None)
            reply |= {"ending": ending or "raised", "fault": describe(error, name, self._sources)}
            if request.get("stored") and not self._is_meant(error, reply, request.get("raises")):
                reply["forgot"] = self._gaps.step_around(code, reply["fault"]["statement"])
        reply["outputs"] = outputs.finished()
        reply["chance"] = bool(self._unseeded and not self._seeded and self._unseeded.drawn())
        reply["unseeded"] = self._drew_unseeded()
        return reply

    def _is_meant(self, error: BaseException, reply: Message, raises: str | None) -> bool:
        lost, fault = self._gaps.forgotten, reply["fault"]
        if isinstance(error, NameError) and {error.name, ANY_NAME} & lost:
            return False
        if raises == "*":
            lacking = fault["obstacle"] or (isinstance(error, FileNotFoundError) and bool(lost))
            return reply["ending"] == "raised" and not lacking
        return bool(fault["type"] == raises)

    def _set_chance(self, request: Message) -> None:
        if request.get("seeded") and not self._seeded:
            from lab_core.cells.chance import seed
            from lab_core.cells.turns import Turns

            self._seeded = True
            seed()
            turns = Turns()
            self._gaps.on_draw, self._drew_early = turns.skip, turns.drew_early
            self._drew_unseeded = turns.drew_unseeded
        elif request.get("again") and self._unseeded and not self._seeded:
            self._unseeded.renew()

    def _verdict(self, tests: str, name: str) -> Message:
        failure = first_failure(tests, self._shell.user_ns)
        if failure is None:
            return {"passed": True}
        verdict = {"passed": False, "verdict": failure.message, "test_line": failure.line}
        crash = failure.crash
        return verdict | ({"fault": describe(crash, name, self._sources)} if crash else {})


notebook = cache(Notebook)


def respond(request: Message) -> Message:
    reply, removed = notebook().run(request), request.get("removed", ())
    if "baked" in request and reply["ending"] in ("done", "raised"):
        reply["notice"] = _notice(request["baked"], comparable(reply, "output", removed), reply)
    return comparable(reply, request["compare"], removed) if "compare" in request else reply


def _notice(baked: Message, live: Message, reply: Message) -> str:
    """What to tell a reader whose run differs from the build's, unless that is to be expected."""
    slack = AMPLIFIED if set(ROUNDERS) & set(baked["clues"]) else 1
    verdict, expected, actual, _ = compare(baked["reply"], live, baked["clues"], slack)
    if verdict != "differs":
        return ""
    cause = cause_of(expected, actual + reply.get("fault", {}).get("summary", ""), baked["clues"])
    by_chance = reply["chance"] or "chance" in baked["clues"]
    if by_chance and cause not in ("integers", "errstate"):
        return ""
    return say("cell.differs", cause=say(f"cause.{cause}"))


def _send(kind: str, text: str) -> None:
    sys.modules["labpress_page"].send(dumps([kind, text]))
