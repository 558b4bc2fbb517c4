"""The author's files that code may use: labs/, data/ and those that the front matter lists.

A notebook may also use those around it. A job is given these only when it opens them.
"""

import posixpath
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from builder.execute.beside import AND_MORE, MOST_FILES, data_at, files_beside, kept_out
from builder.listing import LEFTOVER, files_under
from builder.problems import LabpressError

FOLDERS = ("labs", "data")
KEEP = ".keep"  # an empty file, by which the page has a folder that code writes to
MOST_BYTES = 15_000_000  # of one file, and of what is published from one folder
TOO_FAR = f"is not among the {MOST_FILES:,} nearest files, which are all that a notebook gets"


class Files:
    """Each file is read once, so a save during the build cannot part a result from its source."""

    def __init__(
        self,
        root: Path,
        listed: Collection[str],
        made: Mapping[str, bytes],
        notebook: str = "",
        pages: Collection[str] = (),
    ) -> None:
        """`listed` holds paths and patterns, and `made` has files that the build itself adds.

        Every name is a path from `root`, as is that of the `notebook`, if the page is one.
        The `pages` of a book are kept from it, since they hold more than they show.
        """
        self.folder = posixpath.dirname(notebook)  # where its cells run
        self.listed = {name for each in listed for name in _matching(root, self.folder, each)}
        self.listed.difference_update(pages)
        self.sizes = {name: len(data) for name, data in made.items()}
        self.made = set(made)
        self.withheld: dict[str, str] = {}  # each with the reason
        self._root, self._contents = root, dict(made)
        if notebook:
            found = set(files_beside(root, notebook))
        else:
            found = {name for folder in FOLDERS for name in files_under(root / folder, root)}
        self._pages, self._is_crowded = pages, AND_MORE in found
        found.difference_update(pages, [AND_MORE])
        self.folders = sorted(name for name in found if name.endswith("/"))
        found.difference_update(self.folders)
        for name in sorted(found | self.listed):
            file = root / name
            if not (file.resolve().is_relative_to(root) and file.is_file()):
                self.withheld[name] = "is a link that leads to no file inside the project"
            elif (size := file.stat().st_size) > MOST_BYTES:
                self.withheld[name] = f"is larger than {MOST_BYTES // 10**6} MB, the limit"
            else:
                self.sizes[name] = size
        self.refuse_withheld(self.listed)
        self.beside = found - self.listed - self.made if notebook else set()
        # To a notebook these are not there, so only the cells that need them are lost.
        self.left_out = {name: self.withheld.pop(name) for name in self.beside & {*self.withheld}}
        modules = kept_out(root, notebook) if notebook else {}
        self.kept_out = {name: path for name, path in modules.items() if path not in self.sizes}

    def outline(self) -> list[str]:
        """The names that any result may depend on, though its run never looked for them."""
        modules = [name for name in self.sizes if name not in self.beside or name.endswith(".py")]
        return [self.folder, *modules, *self.withheld, *self.folders]

    def name_of(self, path: str) -> str:
        """That of the file which a cell means by this path."""
        return posixpath.normpath(posixpath.join(self.folder, path))

    def read(self, name: str) -> bytes:
        if name not in self._contents:
            self._contents[name] = (self._root / name).read_bytes()
        return self._contents[name]

    def at(self, path: str) -> list[str]:
        """The file of that name, if any, or with a final slash all in and below a folder."""
        if path.endswith("/"):
            return [name for name in self.sizes if name.startswith(path.removeprefix("./"))]
        return [path] if path in self.sizes else []

    def unseen_at(self, path: str) -> dict[str, str]:
        """What a notebook misses when it looks for that file or lists that folder, and why."""
        places = {name: (name, f"{posixpath.dirname(name) or '.'}/") for name in self.left_out}
        unseen = {name: why for name, why in self.left_out.items() if path in places[name]}
        for name in data_at(self._root, path) if self._is_crowded else ():
            if not (name in self.sizes or name in self._pages or f"{name}/" in self.folders):
                unseen.setdefault(name, TOO_FAR)
        return unseen

    def refuse_withheld(self, paths: Collection[str]) -> None:
        for name, reason in self.withheld.items():
            if any(f"{path}/".startswith(f"{name}/") for path in paths):
                raise LabpressError(f"{name} {reason}, so code cannot use it.")

    def published(self, used: Collection[str]) -> dict[str, bytes]:
        names = sorted(self.listed | self.made | (self.sizes.keys() & used))
        tops = {posixpath.relpath(f"/{name}", f"/{self.folder}") for name in names}
        for folder in {self.name_of(re.sub(r"(?<!\.\.)/.*", "", top)) for top in tops}:
            size = sum(self.sizes[name] for name in names if name.startswith(f"{folder}/"))
            if size > MOST_BYTES:
                raise LabpressError(
                    f"The page needs {size / 1e6:.0f} MB from {folder}/, "
                    f"and the limit is {MOST_BYTES // 10**6} MB."
                )
        others = [folder for folder in self.folders if not f"{self.folder}/".startswith(folder)]
        written_to = [f"{folder}{KEEP}" for folder in others if f"{folder}{KEEP}" in used]
        return {name: self.read(name) for name in names} | dict.fromkeys(written_to, b"")


def _matching(root: Path, folder: str, pattern: str) -> list[str]:
    """A pattern starts from the notebook's folder, or else from the root, as a book's does."""
    nearby = posixpath.normpath(posixpath.join(folder, pattern)) if folder else pattern
    if names := _visible(root, nearby) or _visible(root, pattern):
        return names
    raise LabpressError(f"files: {pattern} names no visible file inside the project.")


def _visible(root: Path, pattern: str) -> list[str]:
    parts, names = Path(pattern).parts, list[str]()
    if parts and not Path(pattern).anchor and ".." not in parts:
        for path in root.glob(pattern):
            name = path.relative_to(root)
            built = any(
                (folder / ".labpress.json").exists()
                for folder in (path, *path.parents)[: len(name.parts)]
            )
            if not (built or any(map(LEFTOVER.search, name.parts))):
                names += files_under(path, root) if path.is_dir() else [name.as_posix()]
    return names
