"""The environment variables that a job gets."""

import os
from pathlib import Path

from builder.execute.inputs import HOME

SETTINGS = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "TZ": "UTC", "LC_ALL": "C.UTF-8"}
SETTINGS |= {"PYTHONOPTIMIZE": "", "PYTHONWARNINGS": "", "PYTHONSAFEPATH": ""}
SETTINGS |= {"PYTHONPYCACHEPREFIX": "", "PYTHONDEVMODE": "", "PYTHONDONTWRITEBYTECODE": "1"}
# Like the page, a job has no screen, no second processor and no time zones but a package's.
SETTINGS |= {"MPLBACKEND": "agg", "COLUMNS": "80", "LINES": "24", "PYTHONTZPATH": ""}
SETTINGS |= {"OMP_NUM_THREADS": "1", "JOBLIB_MULTIPROCESSING": "0"}
# Nor does it have the author's own settings of packages.
WITHHELD = ("MPL", "MATPLOTLIB", "PANDAS_", "SCIPY_", "SKLEARN_", "JOBLIB_", "LOKY_", "PILLOW_")
FOLDERS = ("TMPDIR", "MPLCONFIGDIR", "HOME", "USERPROFILE", "SYSTEMROOT", "WINDIR")


def environment_in(scratch: Path) -> dict[str, str]:
    places = {"TMPDIR": str(scratch), "MPLCONFIGDIR": str(scratch / "matplotlib")}
    inherited = {name: text for name, text in os.environ.items() if not name.startswith(WITHHELD)}
    return inherited | SETTINGS | places | {"PYTHONPATH": str(HOME)}


def forget_the_authors() -> None:
    """For a worker that runs cells: what they print is published, and the page has none of these.

    It starts with them all the same, since Python may need any of them to load its libraries.
    """
    for name in os.environ.keys() - {*SETTINGS, *FOLDERS}:
        del os.environ[name]
