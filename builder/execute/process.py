"""One job in a fresh Python, in a scratch copy of the project. Neither outlasts the job."""

import pickle
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import sleep
from typing import Any

from builder.cache import store
from builder.execute.environment import environment_in
from builder.execute.family import family
from builder.execute.files import Files
from builder.execute.inputs import AFRESH, CHECKPOINT, LEFT, MOST_SECONDS, Input
from builder.execute.lending import lay_out, lend
from builder.execute.stopping import Interrupted, Stop
from builder.execute.supply import Supply
from builder.runtime.distribution import findable

LEEWAY = 1.1  # so that busy code meets the limit of processor time before that of the clock


def run_job(
    task: str, request: Any, files: Files, supply: Supply, stop: Stop
) -> tuple[list[Any], bool, list[Input]]:
    """The answers, whether they are all there, and what the job used."""
    with TemporaryDirectory(prefix="labpress-") as folder:
        scratch = Path(folder).resolve()
        lay_out(files, scratch / "project")
        limits = MOST_SECONDS, LEEWAY
        (scratch / "job").write_bytes(pickle.dumps((task, request, {*findable()}, limits)))
        status = _wait_for_worker(scratch, files, supply, stop)
        while (scratch / CHECKPOINT).exists() and not (scratch / AFRESH).exists():
            status = _wait_for_worker(scratch, files, supply, stop)
        if (scratch / AFRESH).exists():
            return run_job(task, request, files, supply, stop)
        inputs: set[Input] = {*_unpickled(scratch / "inputs")}
        inputs |= {("imported", module) for module in supply.modules}
        if sys.platform != "win32" and status == -signal.SIGPROF:
            inputs.add(("all time", ""))
        for file in scratch.glob(f"{LEFT}*"):
            store("results", key := file.name.removeprefix(LEFT), file.read_bytes())
            inputs.add(("left", key))
        return [*_unpickled(scratch / "answers")], (scratch / "finished").exists(), sorted(inputs)


def _wait_for_worker(scratch: Path, files: Files, supply: Supply, stop: Stop) -> int:
    packages = supply.folders(scratch)
    with family(
        [sys.executable, "-m", "builder.execute.worker", *packages],
        cwd=scratch / "project",
        env=environment_in(scratch),
        stdin=subprocess.DEVNULL,
        stdout=2,  # what the author's code prints is no part of the command's output
    ) as worker:
        while worker.poll() is None:
            if stop.is_set():
                raise Interrupted
            sleep(0.005)
            supply.answer(scratch)
            lend(files, scratch / "project")
        return worker.returncode


def _unpickled(file: Path) -> Iterator[Any]:
    with suppress(FileNotFoundError, EOFError, pickle.UnpicklingError), file.open("rb") as stream:
        while True:
            yield pickle.load(stream)
