"""No process and no scratch folder outlasts a build."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from builder.execute.inputs import HOME

LAB = """\
import os, time
from dataclasses import dataclass
from lab_core.kit import Lab, Readout, integer
@dataclass(frozen=True)
class State:
    n: int = integer(1, 0, 9)
def compute(state):
    child = os.fork()
    with open(os.environ["PROCESSES"], "a") as file:
        print(os.getpid(), file=file)
    {}
    return {{"n": state.n}}
lab = Lab(title="Forks", state=State, compute=compute, view=lambda _, result: Readout(result))
"""


def is_running(process):
    status = subprocess.run(["ps", "-o", "stat=", "-p", process], capture_output=True, text=True)
    return status.stdout.strip()[:1] not in ("", "Z")


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("then", "ending", "code"),
    [
        ("time.sleep(0.3 if child else 1000)", None, 0),
        ("time.sleep(0.3 if child else 0)", None, 0),  # the copy goes on to answer too
        ("time.sleep(1000)", signal.SIGTERM, 143),
        ("time.sleep(1000)", signal.SIGHUP, 129),
        ("time.sleep(1000)", signal.SIGINT, 1),
    ],
)
def test_a_lab_that_forks_leaves_nothing(write_project, tmp_path, then, ending, code):
    files = {"index.md": "```{lab-figure} forks\n```", "labs/forks.py": LAB.format(then)}
    (scratch := tmp_path / "scratch").mkdir()
    (processes := tmp_path / "processes").touch()
    places = {"TMPDIR": scratch, "PROCESSES": processes, "PYTHONPATH": HOME}
    with subprocess.Popen(
        [sys.executable, "-m", "builder", "build"],
        cwd=write_project(files),
        env=os.environ | {name: str(place) for name, place in places.items()},
        preexec_fn=lambda: signal.signal(
            ending or signal.SIGINT, signal.SIG_DFL
        ),  # as in a terminal
    ) as build:
        wait_until(lambda: len(processes.read_text().split()) == 2)
        if ending:
            build.send_signal(ending)
        assert build.wait(120) == code
    wait_until(lambda: not any(map(is_running, processes.read_text().split())))
    assert list(scratch.glob("labpress*")) == []


def test_python_that_dies_is_told_at_the_code_that_it_ran(labpress, write_project):
    project = write_project({"index.md": "{eval}`1`\n\n{eval}`__import__('os')._exit(3)`"})
    finished = labpress("build", cwd=project)
    assert finished.stderr.startswith("index.md:3: error: Python ended")
    assert not Path(project, "dist").exists()


IN_A_FINALISER = """
import signal, sys, time
from builder.signals import end_on_signals

class Garbage:
    def __del__(self):
        signal.raise_signal(int(sys.argv[1]))

signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs ignore it
end_on_signals()
Garbage()
for _ in range(100):
    time.sleep(0.1)
"""


@pytest.mark.parametrize(("ending", "code"), [(signal.SIGINT, -2), (signal.SIGTERM, 143)])
def test_a_signal_that_comes_during_a_finaliser_is_not_lost(ending, code):
    command = [sys.executable, "-c", IN_A_FINALISER, str(ending)]
    assert subprocess.run(command, cwd=HOME, capture_output=True).returncode == code
