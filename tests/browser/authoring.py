"""What the tests of authors' commands share."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]

LAB = """\
from dataclasses import dataclass

import numpy as np

from lab_core.kit import Lab, Readout, choice, integer, seed, toggle


@dataclass(frozen=True)
class State:
    count: int = integer(1000, 1, 100000)
    kind: str = choice("plain", ["plain", "fancy"])
    loud: bool = toggle(False)
    luck: int = seed(1)


def compute(state):
    return {"value": 2 * state.count}


def view(state, result):
    yield Readout({"Answer": str(result["value"])[:20]})


lab = Lab(title="Doubling", state=State, compute=compute, view=view)
"""
CHAPTER = "# Notes\n\nFirst words.\n\n```{lab} twice\nA caption.\n```\n"


def project(value="2 * state.count", options=""):
    lab = LAB.replace("2 * state.count", value).replace("view=view", f"view=view, {options}")
    return {"index.md": CHAPTER, "labs/twice.py": lab}


@contextmanager
def serving(folder, *arguments):
    """`labpress serve` on a free port. Yields its address, and checks that Ctrl-C ends it."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "builder", "serve", "--port", "0", *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # background jobs ignore it
    ) as server:
        try:
            announcement = next(line for line in server.stdout if line.startswith("Serving"))
            yield re.search(r"http://\S+", announcement)[0]
            server.send_signal(signal.SIGINT)
            assert server.wait(30) == 0
        finally:
            server.kill()
