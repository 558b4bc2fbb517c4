"""The files of a folder that are meant to be there."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

type Files = dict[str, bytes]  # by their paths, with forward slashes

LEFTOVER = re.compile(r"^[.#]|^__pycache__$|~$|\.(bak|orig|rej|swp|tmp)$")  # of editors and tools


def default_project(folder: Path) -> Path:
    """What is built if nothing is named. Another tool's book may keep its pages in content/."""
    listed = any((folder / name).is_file() for name in ("_toc.yml", "myst.yml", "_quarto.yml"))
    return folder / "content" if (folder / "content/index.md").is_file() and not listed else folder


def files_under(folder: Path, root: Path) -> Iterator[str]:
    """Their paths from `root`, with forward slashes."""
    for parent, folders, files in folder.walk():
        folders[:] = [name for name in folders if not LEFTOVER.search(name)]
        place = parent.relative_to(root).as_posix()
        yield from (f"{place}/{name}" for name in files if not LEFTOVER.search(name))


def read_file(path: str) -> bytes:
    """For files that are read by the hundred, since a Path takes longer than the reading."""
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return file.readall()


def read_files(folder: Path) -> Files:
    names = sorted(name.partition("/")[2] for name in files_under(folder, folder.parent))
    return {name: read_file(f"{folder}/{name}") for name in names}


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
