"""What a run was seen to use, and the state that each such thing is in now."""

import os
from pathlib import Path
from typing import Literal, NamedTuple

from builder.cache import fingerprint
from builder.execute.files import Files

HOME = Path(__file__).parents[2]  # of labpress's own packages
CHECKPOINT = "checkpoint"  # a worker that ends with this file in its scratch folder starts again

# In order: a file of the project; one that was not opened, or with a final slash a folder that was
# listed; a path of labpress; a variable, or with no name all; a file elsewhere; the clock or such.
type Kind = Literal["read", "looked at", "ours", "variable", "outside", "unsteady"]


class Input(NamedTuple):
    kind: Kind
    name: str = ""


def state_of(used: Input, files: Files) -> str:
    """Which files the project has is part of every key, so it is left out here."""
    kind, name = used
    if kind == "variable":
        return repr(os.environ.get(name) if name else sorted(os.environ.items()))
    if kind == "looked at":
        return repr([files.sizes[file] for file in files.at(name)])
    if kind == "read":
        return fingerprint(*map(files.read, files.at(name)))
    if (path := HOME / name).is_dir():
        return repr(sorted({entry.name for entry in path.iterdir()} - {"__pycache__"}))
    return fingerprint(path.read_bytes()) if path.is_file() else ""
