"""The files around a notebook, which its code may use as it would in Jupyter."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

from builder.listing import LEFTOVER
from builder.project import Project
from builder.project.files import BOOK_FILES
from builder.runtime.interpreter import finished_packs
from builder.runtime.sources import PAGE_MODULES

MOST_FILES = 5_000  # the nearest come first, since a notebook may lie in a home folder
AND_MORE = "*"  # the last name, if there were more than that
DOCUMENTS = (".ipynb", ".qmd", ".rmd")  # they may hold removed cells and solutions
MARKS = {".labpress.json", "pyvenv.cfg", "conda-meta"}  # of a built site, or of an environment
NOT_THE_AUTHORS = {"node_modules", "_build", "_site", "_book", "_freeze", "labpress.lock"}
UPWARDS = re.compile(r"\.\.[/\\]|(?<!\.)\.\.['\"]|\.pardir\b|\.parents?\b|cd \.\.")


def within_course(project: Project) -> tuple[Path, str]:
    """The folder whose files a page that is built alone may use, and the notebook's path from it.

    Above its own folder, only that of a course is known to hold nothing but the course's files.
    Listing it takes time, which is spared a notebook that names no path upwards.
    """
    root, texts = project.root, [project.text, *(cell.source for cell in project.cells)]
    if not project.is_notebook:
        return root, ""
    if not (root / "labs").is_dir() and any(map(UPWARDS.search, [*texts, *project.names("files")])):
        for folder in (root, *root.parents[:3]):
            if len(folder.parts) < 3 or Path.home().is_relative_to(folder):
                break
            if any((folder / mark).exists() for mark in (".git", "_toc.yml", *BOOK_FILES)):
                return folder, (root / project.file).relative_to(folder).as_posix()
    return root, project.file


def files_beside(root: Path, notebook: str) -> Iterator[str]:
    """Their paths from `root`, the nearest first. A folder's ends with a slash."""
    count, way_up = 0, [root / folder for folder in PurePosixPath(notebook).parents]
    for start in way_up:
        for folder in (folders := [start]):
            with suppress(OSError):  # a folder that may not be read
                entries = sorted(folder.iterdir())
                if folder != start and MARKS & {entry.name for entry in entries}:
                    continue
                if folder != root:
                    yield f"{folder.relative_to(root).as_posix()}/"
                for entry in entries:
                    if _is_clutter(entry):
                        continue
                    if entry in way_up or (folder in (root, way_up[0]) and _shadows(entry)):
                        continue
                    if (count := count + 1) > MOST_FILES:
                        yield AND_MORE
                        return
                    name = entry.relative_to(root).as_posix()
                    if entry.is_dir() and not entry.is_symlink():
                        folders.append(entry)
                    elif name != notebook and not name.lower().endswith(DOCUMENTS):
                        yield name


def kept_out(root: Path, notebook: str) -> dict[str, str]:
    """The path of each module in the notebook's folder whose name is taken, by that name."""
    entries = []
    with suppress(OSError):
        entries = sorted((root / notebook).parent.iterdir())
    modules = {each.stem: each.relative_to(root).as_posix() for each in entries if _shadows(each)}
    modules.pop("lab_core", None)  # a copy of ours, as in a page's download
    return modules


def data_at(root: Path, path: str) -> list[str]:
    """That name, or with a final slash all in that folder, if a notebook might have had them."""
    entries = [root / path]
    with suppress(OSError):
        entries = sorted(entries[0].iterdir()) if path.endswith("/") else entries
    wanted = [each for each in entries if each.exists() and not _is_clutter(each)]
    wanted = [each for each in wanted if not any((each / mark).exists() for mark in MARKS)]
    names = [each.relative_to(root).as_posix() for each in wanted if each != root]
    return [name for name in names if not name.lower().endswith(DOCUMENTS)]


def _is_clutter(entry: Path) -> bool:
    return bool(LEFTOVER.search(entry.name)) or entry.name in NOT_THE_AUTHORS


def _shadows(entry: Path) -> bool:
    """Whether it would be imported in place of a module that runs the cells."""
    # `Path.exists` would raise an error for a folder that may not be read.
    is_module = entry.suffix == ".py" or os.path.exists(entry / "__init__.py")  # noqa: PTH110
    return is_module and entry.name.removesuffix(".py") in _taken()


@cache
def _taken() -> set[str]:
    """Those of the build and those of the page, whose Python may be newer."""
    in_page = {name.partition(".")[0] for name in finished_packs("interpreter").modules}
    ours = {"builder", "lab_core", *(file.stem for file in PAGE_MODULES)}
    return {*sys.stdlib_module_names, *in_page, *ours}
