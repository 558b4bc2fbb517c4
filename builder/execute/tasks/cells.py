"""Run cells in order, with no more modules than the page has."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from builder.execute.inputs import HOME
from lab_core.cells.running import Message, notebook
from lab_core.kit.replies.clues import watch

WINDOWS = {"nt", "winreg", "msvcrt", "nturl2path"}  # there, the standard library needs them


def run(job: Message) -> Iterator[Message]:
    """With "watch", each reply has the clues so far to why the page might give another."""
    cells, labs = notebook(), str(Path("labs").absolute())
    files = {f"<{request['name']}>" for request in job["cells"]}
    watching = watch(lambda file: job["watch"] and (file in files or file.startswith(labs)))
    with _only({*job["modules"], *WINDOWS}), watching as clues:
        for request in job["cells"]:
            yield cells.run(request) | {"clues": sorted(clues)}
            clues.pop("raised", None)  # it explains no later cell


@contextmanager
def _only(modules: set[str]) -> Iterator[None]:
    """Hide all but these modules, private ones, and those of the project and its packages."""
    packages = sys.path[1 : sys.path.index(str(HOME))]
    own = (str(Path.cwd().parent), str(HOME / "lab_core"), *packages)

    def allowed(spec: ModuleSpec) -> bool:
        place = spec.origin or next(iter(spec.submodule_search_locations or ()), "")
        return spec.name in modules or "._" in f".{spec.name}" or place.startswith(own)

    class Finder:
        def __init__(self, finder: Any) -> None:
            self._finder = finder

        def __getattr__(self, name: str) -> Any:
            return getattr(self._finder, name)

        def find_spec(self, *what: Any) -> ModuleSpec | None:
            spec: ModuleSpec | None = self._finder.find_spec(*what)
            return spec if spec and allowed(spec) else None

    specs = {name: getattr(module, "__spec__", None) for name, module in sys.modules.items()}
    unwanted = [n for n, spec in specs.items() if spec and n != "__main__" and not allowed(spec)]
    hidden = {name: sys.modules.pop(name) for name in unwanted if name not in modules}
    sys.meta_path[:] = map(Finder, sys.meta_path)
    try:
        yield
    finally:
        sys.modules.update(hidden)
        sys.stderr = sys.__stderr__  # for the traceback, should labpress itself fail
