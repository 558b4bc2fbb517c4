"""The files in and below a notebook's folder, which its code may use as it would in Jupyter."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from builder.listing import LEFTOVER

MOST_FILES = 5_000  # the nearest come first, since a notebook may lie in a home folder
DOCUMENTS = (".ipynb", ".qmd", ".rmd")  # they may hold removed cells and solutions
MARKS = {".labpress.json", "pyvenv.cfg", "conda-meta"}  # of a built site, or of an environment
NOT_THE_AUTHORS = {"node_modules", "_build", "_site", "_book", "_freeze", "labpress.lock"}
TAKEN = {*sys.stdlib_module_names, "builder", "lab_core", "numpy", "IPython", "sitecustomize"}


def files_beside(root: Path, notebook: str) -> Iterator[str]:
    """Their paths from `root`. A folder's ends with a slash."""
    count, folders = 0, [root]
    for folder in folders:
        with suppress(OSError):  # a folder that may not be read
            entries = sorted(folder.iterdir())
            if folder != root and MARKS & {entry.name for entry in entries}:
                continue
            for entry in entries:
                name = entry.relative_to(root).as_posix()
                if (
                    LEFTOVER.search(entry.name)
                    or entry.name in NOT_THE_AUTHORS
                    or _shadows(entry, name)
                ):
                    continue
                if (count := count + 1) > MOST_FILES:
                    return
                if entry.is_dir() and not entry.is_symlink():
                    folders.append(entry)
                elif name != notebook and not name.lower().endswith(DOCUMENTS):
                    yield name
            if folder != root:
                yield f"{folder.relative_to(root).as_posix()}/"


def _shadows(entry: Path, name: str) -> bool:
    """Whether it would be imported in place of a module that runs the cells."""
    is_module = name.removesuffix(".py") in TAKEN
    return is_module and (name.endswith(".py") or (entry / "__init__.py").exists())
