"""The process that does one job. It finds the job, and leaves its answers, one folder up."""

import faulthandler
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from pathlib import Path

from builder.execute.environment import forget_the_authors
from builder.execute.finding import Finder
from builder.execute.inputs import AFRESH, ASKED, GIVEN
from builder.execute.watching import PACKAGES, Watcher

NOWHERE = os.open(os.devnull, os.O_WRONLY)  # for the stack: the build itself names the place


def work(scratch: Path) -> None:
    task, request, findable, limits = pickle.loads((scratch / "job").read_bytes())
    module, function = task.split(":")
    process = os.getpid()
    start_clock = partial(_start_clock, *limits)
    if module == "cells":
        forget_the_authors()
    PACKAGES[:], sys.argv[1:] = sys.argv[1:], []
    sys.path[1:1] = PACKAGES
    on_miss = partial(Watcher(scratch / "inputs").note, "missed")
    ask, start_again = cache(partial(_ask, scratch, start_clock)), partial(_start_again, scratch)
    finder = Finder(findable, PACKAGES, ask, on_miss, start_again)
    finder.start()
    finder.watch_failures()
    from lab_core.cells.chance import seed
    from lab_core.kit.importing import after_import

    seed()
    # The page has no system's time zones, so there dateutil reads the ones that come with it.
    after_import("dateutil.tz.tz", lambda module: module.TZPATHS.clear())
    with (scratch / "answers").open("wb", buffering=0) as answers:
        start_clock()
        for answer in getattr(import_module(f"builder.execute.tasks.{module}"), function)(request):
            if os.getpid() != process:
                return  # the author's code forked, and this is the copy
            answers.write(pickle.dumps(answer))
            start_clock()
    if os.getpid() == process:
        (scratch / "finished").touch()


def _start_clock(seconds: float, leeway: float) -> None:
    """Either limit ends this process, but that of processor time does so by its own signal."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
        seconds *= leeway
    faulthandler.dump_traceback_later(seconds, file=NOWHERE, exit=True)


def _ask(scratch: Path, start_clock: Callable[[], None], module: str) -> list[str]:
    """The build may have to download its package, which is no part of an answer's time."""
    faulthandler.cancel_dump_traceback_later()
    (scratch / "asking").write_text(module, encoding="utf-8")
    (scratch / "asking").rename(scratch / ASKED)
    while not (scratch / GIVEN).exists():
        time.sleep(0.005)
    folders: list[str] = pickle.loads((scratch / GIVEN).read_bytes())
    (scratch / GIVEN).unlink()
    start_clock()
    return folders


def _start_again(scratch: Path) -> None:
    (scratch / AFRESH).touch()
    os._exit(0)


if __name__ == "__main__":
    terminal = sys.stdout
    work(Path.cwd().parent)
    terminal.flush()
    os._exit(0)  # without waiting for threads that the author's code left running
