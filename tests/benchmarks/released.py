"""Version 0.1.0 in an environment of its own, as a baseline."""

import subprocess
from functools import cache

from tests.benchmarks.harness import ROOT

COMMIT = "a6d2bee"


@cache
def released():
    """Its folder, where `.venv/bin/labpress` is its command and `dist` its chapter."""
    home = ROOT / "build/released"
    if not (home / "dist/index.html").exists():
        home.mkdir(parents=True, exist_ok=True)
        files = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=files, cwd=home, check=True)
        subprocess.run(["make", "site"], stdout=subprocess.DEVNULL, cwd=home, check=True)
    return home
