"""`labpress new`: a first chapter or book, ready to build and to publish."""

import json
import os
import shlex
from pathlib import Path

from builder.commands.new.pin import FOLDER, pinned_labpress
from builder.listing import Files, default_project, read_files, write_files
from builder.problems import LabpressError, Problems

HERE = Path(__file__).parent
WORKFLOW = ".github/workflows/pages.yml"
BUILD = "labpress build --strict"  # its line there


def new_project(folder: Path, example: bool = False, book: bool = False) -> None:
    files = read_files(_example() if example else HERE / "starter") | _workflow()
    if book:  # the starter is its second chapter
        files |= {"forecasts.md": files["index.md"]} | read_files(HERE / "book")
    if not (folder / ".gitignore").exists():
        files[".gitignore"] = b"/dist/\n.venv/\n__pycache__/\n"
    _add(folder, files)


def add_workflow(path: Path) -> str:
    """For a project's folder, or for one page of the project in the current folder.

    Says what it did. An earlier workflow stays, since it may hold --no-solutions.
    """
    folder, page = (Path(), _from_here(path)) if path.is_file() else (path, "")
    if not folder.is_dir():
        raise LabpressError(f"{path} does not exist. Name the project's folder, or a page in it.")
    workflow = folder / WORKFLOW
    is_ours = workflow.is_file() and f"{FOLDER}/requirements.txt".encode() in workflow.read_bytes()
    if page or not is_ours:
        _add(folder, _workflow(page))
        return f"Wrote {workflow}, which publishes {page or _pages(folder)}."
    earlier, pinned = [*(folder / FOLDER).glob("labpress-*")], pinned_labpress()
    write_files(folder, pinned)
    for copy in {*earlier} - {folder / name for name in pinned}:
        copy.unlink()
    return f"Kept {workflow}, which now installs this version of labpress."


def _from_here(page: Path) -> str:
    if not page.resolve().is_relative_to(here := Path.cwd().resolve()):
        raise LabpressError(f"Run this in the top folder of the repository that holds {page}.")
    return page.resolve().relative_to(here).as_posix()


def _pages(folder: Path) -> str:
    from builder.project.contents import open_contents

    try:
        entries = open_contents(default_project(folder), Problems()).entries
    except LabpressError:  # the first build will say what is wrong
        return "what `labpress build` makes of this folder"
    return ", ".join(entry.source for entry in entries if entry.source)


def _example() -> Path:
    """A wheel carries the chapter in this package, and a checkout has it at the top."""
    packaged = HERE / "example"
    return packaged if packaged.is_dir() else HERE.parents[2] / "content"


def _workflow(page: str = "") -> Files:
    text = (HERE / "pages.yml").read_text(encoding="utf-8")
    if page:  # quoted for the shell, and then for YAML
        text = text.replace(BUILD, json.dumps(f"{BUILD} {shlex.quote(page)}", ensure_ascii=False))
    return {WORKFLOW: text.encode()} | pinned_labpress()


def _add(folder: Path, files: Files) -> None:
    """All the files, or none if any is in the way."""
    for name in files:
        file = folder / name
        blocked = (parent for parent in file.parents if parent.exists() and not parent.is_dir())
        if obstacle := file if os.path.lexists(file) else next(blocked, None):
            raise LabpressError(f"{obstacle} already exists. Move it, or name a new folder.")
    write_files(folder, files)
