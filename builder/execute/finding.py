"""Finding the packages that an author's code needs, by seeing its imports as it runs.

An import counts if the author's code makes it, or if its failure reaches that code, as when
`frame.plot()` misses Matplotlib. One that a library can do without does not: pandas tries a dozen.
"""

import re
import sys
from collections.abc import Callable, Collection, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from builder.execute.watching import INSTALLED, OURS, SITES

MONITOR = 5  # the number of a tool of sys.monitoring, as in watching.py


class Finder(PathFinder):
    """Takes the place of Python's own finder of modules on sys.path."""

    def __init__(
        self,
        findable: Collection[str],
        folders: list[str],
        provide: Callable[[str], Sequence[str]],
        on_miss: Callable[[str], object] = lambda module: None,
        start_again: Callable[[], object] = lambda: None,
    ) -> None:
        """`provide` gives the folders that a module needs, which then join `folders`.

        Code that has already done without one of those must `start_again`, as the page has it.
        """
        self._findable, self._folders, self._provide = findable, folders, provide
        self._on_miss, self._start_again = on_miss, start_again
        self._missed: set[str] = set()

    def start(self) -> None:
        sys.meta_path[sys.meta_path.index(PathFinder)] = self

    def watch_failures(self) -> None:
        sys.monitoring.use_tool_id(MONITOR, "labpress imports")
        sys.monitoring.register_callback(MONITOR, sys.monitoring.events.RAISE, self._on_raise)
        sys.monitoring.set_events(MONITOR, sys.monitoring.events.RAISE)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:  # type: ignore[override]
        spec = PathFinder.find_spec(name, path, target)
        # A mere folder of that name, such as one of lessons on pandas, yields to the package.
        if name not in self._findable or (spec and spec.origin and not _is_the_computers(spec)):
            return spec
        importer = _importer()
        if self._is_authors(importer):
            self._add(name)
            return PathFinder.find_spec(name, path, target)
        if spec and (importer.startswith((*SITES, *OURS)) or self._is_given(spec)):
            return spec  # for labpress itself or IPython, or a package that is a mere folder
        self._missed.add(name)
        self._on_miss(name)
        return None

    def _add(self, module: str) -> bool:
        new = [folder for folder in self._provide(module) if folder not in self._folders]
        self._folders += new
        sys.path[1:1] = new
        if any(PathFinder.find_spec(name, new) for name in self._missed):
            self._start_again()
        return bool(new)

    def _on_raise(self, code: CodeType, _offset: int, error: BaseException | None) -> None:
        seen = set()
        while error and id(error) not in seen:
            seen.add(id(error))
            for name in self._lacked(error):
                if self._is_authors(code.co_filename) and self._add(name):
                    self._start_again()
            error = error.__cause__ or error.__context__

    def _lacked(self, error: BaseException) -> list[str]:
        if isinstance(error, ModuleNotFoundError):
            return [error.name] if error.name and error.name in self._findable else []
        # pandas misses a module quietly, and later says "The '.style' accessor requires jinja2".
        words = str(error.args[:1]) if type(error) in (ImportError, AttributeError) else ""
        needed = re.findall(r"(?:requires|install the) (\w+)", words)
        return sorted(self._missed.intersection(needed))

    def _is_given(self, spec: ModuleSpec) -> bool:
        places = spec.submodule_search_locations or ()
        return any(place.startswith((*self._folders,)) for place in places)

    def _is_authors(self, file: str) -> bool:
        return not file.startswith((*INSTALLED, *OURS, *self._folders, "<frozen"))


def _is_the_computers(spec: ModuleSpec) -> bool:
    """Whether it only happens to be installed beside labpress."""
    places = [spec.origin] if spec.origin else list(spec.submodule_search_locations or ())
    return all(place.startswith(SITES) for place in places)


def _importer() -> str:
    """The file whose code asked for the module, past all the machinery of imports."""
    frame: FrameType = sys._getframe(1)
    while frame.f_back and (
        frame.f_code.co_name == "find_spec"
        or frame.f_code.co_filename.startswith("<frozen importlib")
        or Path(frame.f_code.co_filename).parent.name == "importlib"
    ):
        frame = frame.f_back
    return frame.f_code.co_filename
