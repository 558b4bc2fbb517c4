"""What a run may have depended on, and the state that each such thing is in now."""

import os
from pathlib import Path
from typing import Literal, NamedTuple

from builder.cache import fingerprint
from builder.execute.files import Files

HOME = Path(__file__).parents[2]  # of labpress's own packages
CHECKPOINT = "checkpoint"  # a worker that is ended beside this file is started again, to carry on


class Input(NamedTuple):
    place: Literal["project", "labpress", "machine", "environment"]
    use: Literal["read", "list", "stat"]
    name: str  # a path or a variable; relative, where it is the project's or labpress's


def state_of(used: Input, files: Files) -> str:
    place, use, name = used
    if place == "project":
        return _in_project(use, name, files)
    if place == "environment":
        return repr(os.environ.get(name) if use == "read" else sorted(os.environ.items()))
    path = HOME / name if place == "labpress" else Path(name)
    try:
        if use == "list":
            return repr(sorted({entry.name for entry in path.iterdir()} - {"__pycache__"}))
        if use == "read":
            return fingerprint(path.read_bytes())
        status = path.stat()
        stamp = status.st_mtime_ns if place == "machine" else 0  # ours are the same in any clone
        return "folder" if path.is_dir() else repr((status.st_size, stamp))
    except OSError as error:
        return type(error).__name__


def _in_project(use: str, name: str, files: Files) -> str:
    if name in files.sizes:
        return fingerprint(files.read(name)) if use == "read" else str(files.sizes[name])
    if (use, name) == ("read", "."):
        return fingerprint(*files.sizes, *map(files.read, files.sizes))
    entries = {Path(file).relative_to(name).parts[0] for file in files.inside(name)}
    return repr(sorted(entries) if use == "list" else bool(entries))
