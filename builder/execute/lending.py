"""A course's folder may hold gigabytes, so a job gets each file only when it opens it.

Until then a hollow file of the same size, dated 1970, stands in its place.
"""

import os
import time
from os import stat  # as it is before the watcher wraps it
from pathlib import Path
from threading import Lock

from builder.execute.files import Files

WANTED = "wanted"  # in the scratch folder: the name of a file or folder that the worker waits for
FOLDER = "folder"  # there too: the one in the project where cells run
TURN = Lock()


def lay_out(files: Files, project: Path) -> None:
    """Withheld files are empty, so that a listing has them too."""
    for folder in ("", *files.folders):
        (project / folder).mkdir(parents=True, exist_ok=True)
    (project.parent / FOLDER).write_bytes(os.fsencode(files.folder))
    for name in [*files.sizes, *files.withheld]:
        (file := project / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(
            b"" if name in files.beside or name in files.withheld else files.read(name)
        )
        if name in files.beside:
            os.truncate(file, files.sizes[name])
            os.utime(file, (0, 0))


def borrow(name: str, project: Path) -> None:
    """In the worker: wait until that file, or all in that folder, has its content."""
    wanted = project.parent / WANTED
    with TURN:
        if name.endswith("/") or _is_hollow(project / name):
            wanted.with_suffix(".draft").write_bytes(os.fsencode(name))
            wanted.with_suffix(".draft").rename(wanted)
            while wanted.exists():
                time.sleep(0.002)


def lend(files: Files, project: Path) -> None:
    """In the build: answer the worker, if it waits."""
    if (wanted := project.parent / WANTED).exists():
        for name in files.at(os.fsdecode(wanted.read_bytes())):
            if _is_hollow(project / name):
                (project / name).write_bytes(files.read(name))
        wanted.unlink()


def _is_hollow(file: Path) -> bool:
    try:
        return stat(file).st_mtime == 0  # noqa: PTH116
    except (OSError, ValueError):
        return False
