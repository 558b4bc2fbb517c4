"""`verify` of the chapter by all routes, beside version 0.1.0's of its own chapter."""

import os
import re
import subprocess
import time

from tests.benchmarks.chapters import TOOLS
from tests.benchmarks.harness import chapter_site, report
from tests.benchmarks.released import released

ROUNDS = 2
ROUTES = 3


def verified(command, site):
    """Seconds, and the states that it says it checked. One that several routes do counts once."""
    plain = os.environ | {"PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": ""}
    start = time.perf_counter()
    printed = subprocess.check_output([command, "verify", site], env=plain, text=True)
    seconds = time.perf_counter() - start
    lines = [line for line in printed.splitlines() if "controls tried" in line]
    assert len(lines) == ROUTES, printed
    return seconds, max(sum(map(int, re.findall(r"(\d+) golden", line))) for line in lines)


def measure():
    versions = [
        (TOOLS / "labpress", chapter_site()),
        (released() / ".venv/bin/labpress", released() / "dist"),
    ]
    turns = [[verified(*version) for version in versions] for _ in range(ROUNDS)]
    (_, ours), (_, theirs) = turns[0]
    report(
        f"`verify` of the chapter's {ours} states, against 0.1.0's of {theirs}",
        [[seconds for seconds, _ in turn] for turn in turns],
    )
    report(
        "The same, for each state",
        [[seconds / states for seconds, states in turn] for turn in turns],
    )
