"""The first minute with the wheel: a new environment, and an empty cache for each build."""

import os
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests.benchmarks.chapters import timed
from tests.benchmarks.harness import row
from tests.installing import run, wheel_in

ROUNDS = 5


def measure():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        wheel, labpress = wheel_in(folder), folder / "env/bin/labpress"
        row("The wheel", wheel.stat().st_size / 1e6, unit="MB")
        run(sys.executable, "-m", "venv", "env", cwd=folder)
        run("env/bin/pip", "install", wheel, cwd=folder)
        news, builds = [], []
        for number in range(ROUNDS):
            starter = folder / f"starter-{number}"
            with patch.dict(os.environ, LABPRESS_CACHE=str(folder / f"cache-{number}")):
                news.append(timed(labpress, "new", starter)[0])
                builds.append(timed(labpress, "build", cwd=starter)[0])
        row("`new` from the wheel", median(news))
        row("First `build` of the starter from the wheel, with an empty cache", median(builds))
