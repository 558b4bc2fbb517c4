"""Running commands as a user would: in a clean environment, far from this checkout."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parent.parent
OUTER = ("PYTHONPATH", "VIRTUAL_ENV", "MAKEFLAGS", "MAKELEVEL", "PYENV_VERSION", "ARGS")
UV = (sys.executable, "-m", "uv", "--quiet")


def run(*command, cwd, check=True, **settings):
    env = {name: value for name, value in os.environ.items() if name not in OUTER}
    finished = subprocess.run(
        command,
        cwd=cwd,
        env=env | {name: str(value) for name, value in settings.items()},
        input="",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert not check or finished.returncode == 0, finished.stdout + finished.stderr
    return finished


@cache
def wheel_in(folder):
    """The wheel of this checkout."""
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder / "wheel", cwd=ROOT)
    [wheel] = folder.glob("wheel/*.whl")
    return wheel
