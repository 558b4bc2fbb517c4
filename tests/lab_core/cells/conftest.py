"""The shell takes over its Python, so it has a process of its own."""

import json
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

SERVE = """
import sys
from lab_core.kit.lab import finish
from lab_core.kit.protocol import respond
replies = sys.stdout
for request in sys.stdin:
    print(finish(respond(request)), file=replies, flush=True)
"""


@pytest.fixture(scope="module")
def run():
    """Runs the cells in order, as Cell 1 and so on, and gives the last one's reply."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    root = Path(__file__).parents[3]
    with subprocess.Popen([sys.executable, "-c", SERVE], cwd=root, **pipes) as python:

        def run(*cells, **more):
            for number, code in zip(count(1), cells):
                request = {"op": "cell", "name": f"Cell {number}", "code": code}
                print(json.dumps(request | more), file=python.stdin, flush=True)
                reply = json.loads(python.stdout.readline())
            return reply

        yield run
