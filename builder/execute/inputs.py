"""What a run was seen to use, and the state that each such thing is in now."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from builder.cache import holds
from builder.execute.files import Files
from builder.fingerprints import fingerprint
from builder.toolchain import lab_core_files

if TYPE_CHECKING:
    from builder.runtime.packages import Packages

HOME = Path(__file__).parents[2]  # of labpress's own packages
BY_AUTHOR = "lab_core/"  # among "ours": the author's own code imports from it
MOST_SECONDS = 300  # for one answer of a job
CHECKPOINT = "checkpoint"  # a worker that ends with this file in its scratch folder starts again
ASKED, GIVEN = "asked", "given"  # there too: a module that it needs, and the folders that have it
AFRESH = "afresh"  # a worker that ends with this one starts its job again, with all it was given
LEFT = "left-"  # begins the name of a file there that is to go to the cache, and its key follows

# In order: a file of the project; one that was not opened, or with a final slash a folder that was
# listed; a path of labpress; a variable, or with no name all; a file elsewhere; the clock or such.
type Kind = Literal["read", "looked at", "ours", "variable", "outside", "unsteady"] | Others
# A module for which the job needed a package; one that a library did without; a package's file;
# a module of Python or NumPy that it or a package imported; a file of the project that it wrote
# anew; the key of what it left for the cache; all the processor time that one answer may have.
type Others = Literal["imported", "missed", "packaged", "standard", "replaced", "left", "all time"]
# A kind and a name. A build loads thousands, and plain tuples load several times as fast.
type Input = tuple[Kind, str]


def state_of(used: Input, files: Files, packages: "Packages") -> str:
    """`Files.outline` is part of every key, so it is left out here."""
    kind, name = used
    if kind in ("imported", "missed", "packaged", "standard", "replaced", "all time"):
        return packages.version([name]) if kind == "imported" else ""
    if kind == "left":  # if the cache has dropped it, the job must make it again
        return "" if holds("results", name) else os.urandom(16).hex()
    if kind == "variable":
        return repr(os.environ.get(name) if name else sorted(os.environ.items()))
    if kind == "looked at":
        return repr([(file, files.sizes[file]) for file in files.at(name)])
    if kind == "read":
        return fingerprint(*map(files.read, files.at(name)))
    if name in lab_core_files():
        return fingerprint(lab_core_files()[name])
    if (path := HOME / name).is_dir():
        return repr(sorted({entry.name for entry in path.iterdir()} - {"__pycache__"}))
    return fingerprint(path.read_bytes()) if path.is_file() else ""
