"""The process that does one job. It finds the job, and leaves its answers, one folder up."""

import faulthandler
import os
import pickle
import sys
from importlib import import_module
from pathlib import Path

from builder.execute.watching import Watcher

MOST_SECONDS = 300  # for one answer; then the traceback shows where it was stuck


def work(scratch: Path) -> None:
    task, request, packages = pickle.loads((scratch / "job").read_bytes())
    module, function = task.split(":")
    process = os.getpid()
    Watcher(packages, scratch / "inputs")
    from lab_core.cells.chance import seed

    seed()
    with (scratch / "answers").open("wb", buffering=0) as answers:
        faulthandler.dump_traceback_later(MOST_SECONDS, file=2, exit=True)
        for answer in getattr(import_module(f"builder.execute.tasks.{module}"), function)(request):
            if os.getpid() != process:
                return  # the author's code forked, and this is the copy
            answers.write(pickle.dumps(answer))
            faulthandler.dump_traceback_later(MOST_SECONDS, file=2, exit=True)
    if os.getpid() == process:
        (scratch / "finished").touch()


if __name__ == "__main__":
    terminal = sys.stdout
    work(Path.cwd().parent)
    terminal.flush()
    os._exit(0)  # without waiting for threads that the author's code left running
