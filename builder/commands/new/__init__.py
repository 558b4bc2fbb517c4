"""`labpress new`: a first chapter or book, ready to build and to publish."""

import os
from pathlib import Path

from builder.commands.new.pin import FOLDER, pinned_labpress
from builder.listing import Files, read_files, write_files
from builder.problems import LabpressError

HERE = Path(__file__).parent
WORKFLOW = ".github/workflows/pages.yml"


def new_project(folder: Path, example: bool = False, book: bool = False) -> None:
    files = read_files(_example() if example else HERE / "starter") | _workflow()
    if book:  # the starter is its second chapter
        files |= {"forecasts.md": files["index.md"]} | read_files(HERE / "book")
    if not (folder / ".gitignore").exists():
        files[".gitignore"] = b"/dist/\n.venv/\n__pycache__/\n"
    _add(folder, files)


def add_workflow(folder: Path) -> str:
    """Says what it did. An earlier workflow stays, since it may hold --no-solutions."""
    if not folder.is_dir():
        raise LabpressError(f"{folder} is not a folder. Name the project's folder, or give a dot.")
    workflow = folder / WORKFLOW
    if not (workflow.is_file() and f"{FOLDER}/requirements.txt".encode() in workflow.read_bytes()):
        _add(folder, _workflow())
        return f"Wrote {workflow}. Before you push, make its `labpress build` match your own."
    earlier, pinned = [*(folder / FOLDER).glob("labpress-*")], pinned_labpress()
    write_files(folder, pinned)
    for copy in {*earlier} - {folder / name for name in pinned}:
        copy.unlink()
    return f"Kept {workflow}, which now installs this version of labpress."


def _example() -> Path:
    """A wheel carries the chapter in this package, and a checkout has it at the top."""
    packaged = HERE / "example"
    return packaged if packaged.is_dir() else HERE.parents[2] / "content"


def _workflow() -> Files:
    return {WORKFLOW: (HERE / "pages.yml").read_bytes()} | pinned_labpress()


def _add(folder: Path, files: Files) -> None:
    """All the files, or none if any is in the way."""
    for name in files:
        file = folder / name
        blocked = (parent for parent in file.parents if parent.exists() and not parent.is_dir())
        if obstacle := file if os.path.lexists(file) else next(blocked, None):
            raise LabpressError(f"{obstacle} already exists. Move it, or name a new folder.")
    write_files(folder, files)
