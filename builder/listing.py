"""The files of a folder that are meant to be there."""

import re
from collections.abc import Iterator
from pathlib import Path

LEFTOVER = re.compile(r"^[.#]|^__pycache__$|~$|\.(bak|orig|rej|swp|tmp)$")  # of editors and tools


def files_under(folder: Path, root: Path) -> Iterator[str]:
    """Their paths from `root`, with forward slashes."""
    for parent, folders, files in folder.walk():
        folders[:] = [name for name in folders if not LEFTOVER.search(name)]
        place = parent.relative_to(root).as_posix()
        yield from (f"{place}/{name}" for name in files if not LEFTOVER.search(name))
