"""labpress.lock, which pins every package that a project's builds have used."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from builder.cache import replace_file
from builder.problems import LabpressError
from builder.runtime.distribution import Listed, listed
from builder.runtime.downloads import Pin
from builder.runtime.target import PYODIDE_VERSION

LOCK = "labpress.lock"
AFRESH = "Restore it, or delete it to choose the versions afresh."
PIN = re.compile(r"\w[\w.-]*==[\w.!+-]+ [0-9a-f]{64}")
ASKED = ("runtime", "packages", "own wheels")


class Lock(NamedTuple):
    """Version 1 has the first two of these, and version 2 has all."""

    asked: dict[str, Any]  # what was named when the wheels were chosen
    wheels: list[Pin]  # from the index, and the project's own
    needed: list[str]  # those of Pyodide's packages that were named, or that the wheels need
    pyodide: dict[str, Listed]


def read_lock(root: Path) -> Lock:
    if not (root / LOCK).exists():
        return Lock({}, [], [], {})
    try:
        saved = json.loads((root / LOCK).read_bytes())
        if saved["version"] not in (1, 2):
            raise LabpressError(f"{LOCK} was written by another version of labpress. {AFRESH}")
        asked = {key: saved[key] for key in ASKED if key in saved}
        lock = Lock(asked, [Pin(**pin) for pin in saved["wheels"]], [], {})
        if saved["version"] == 2 and saved["pyodide"]["version"] == PYODIDE_VERSION:
            entries = {each.name: each for each in map(listed, saved["pyodide"]["packages"])}
            needed = [entries[name].name for name in saved["pyodide"]["needed"]]
            lock = lock._replace(needed=needed, pyodide=entries)
        elif saved["version"] == 2:  # another Pyodide has other packages, so choose again
            asked.pop("runtime", None)
        if all(PIN.fullmatch(f"{pin} {pin.sha256}") for pin in lock.wheels):
            return lock
    except (ValueError, KeyError, TypeError):
        pass
    raise LabpressError(f"{LOCK} is damaged. {AFRESH}")


def write_lock(root: Path, lock: Lock) -> None:
    saved = {"version": 1, **lock.asked, "wheels": [pin._asdict() for pin in lock.wheels]}
    if lock.pyodide:
        packages = [lock.pyodide[name]._asdict() for name in sorted(lock.pyodide)]
        pyodide = {"version": PYODIDE_VERSION, "needed": lock.needed, "packages": packages}
        saved |= {"version": 2, "pyodide": pyodide}
    replace_file(root / LOCK, f"{json.dumps(saved, indent=2)}\n".encode())
