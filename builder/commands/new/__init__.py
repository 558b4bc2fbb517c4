"""`labpress new`: a first chapter, ready to build and to publish."""

import os
from pathlib import Path

from builder.commands.new.wheel import files_under, own_wheel
from builder.problems import LabpressError

HERE = Path(__file__).parent


def new_project(folder: Path, example: bool = False) -> None:
    files = files_under(_example() if example else HERE / "starter") | _workflow()
    if not (folder / ".gitignore").exists():
        files[".gitignore"] = b"/dist/\n.venv/\n__pycache__/\n"
    _add(folder, files)


def add_workflow(folder: Path) -> None:
    _add(folder, _workflow())


def _example() -> Path:
    """A wheel carries the chapter in this package, and a checkout has it at the top."""
    packaged = HERE / "example"
    return packaged if packaged.is_dir() else HERE.parents[2] / "content"


def _workflow() -> dict[str, bytes]:
    name, wheel = own_wheel()
    return {
        ".github/workflows/pages.yml": (HERE / "pages.yml").read_bytes(),
        f".github/labpress/{name}": wheel,
    }


def _add(folder: Path, files: dict[str, bytes]) -> None:
    """All the files, or none if any is in the way."""
    for name in files:
        file = folder / name
        blocked = (parent for parent in file.parents if parent.exists() and not parent.is_dir())
        if obstacle := file if os.path.lexists(file) else next(blocked, None):
            raise LabpressError(f"{obstacle} already exists. Move it, or name a new folder.")
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
