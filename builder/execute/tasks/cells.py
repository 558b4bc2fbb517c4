"""Run cells in order, with no more modules than the page has."""

import os
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from pathlib import Path
from time import process_time
from typing import Any

from builder.execute.inputs import HOME
from builder.execute.lending import FOLDER
from builder.execute.tasks.lacks import Lacks
from builder.execute.watching import PACKAGES, REFUSED, SEEN
from lab_core.cells.obstacles import REFUSALS
from lab_core.cells.running import Message, notebook
from lab_core.cells.widgets.interacting import moves_to_try
from lab_core.kit.replies.causes import UNSEEN
from lab_core.kit.replies.clues import watch

WINDOWS = {"nt", "winreg", "msvcrt", "nturl2path"}  # there, the standard library needs them
MOST_MOVES, MOVE_SECONDS = 50, 10  # for the controls of one cell


def run(job: Message) -> Iterator[Message]:
    """With "watch", each reply has the clues so far to why the page might give another."""
    cells, own, lacks = notebook(), str(Path.cwd()), Lacks()
    files = {f"<{request['name']}>" for request in job["cells"]}
    watching = watch(
        lambda file: job["watch"] and (file in files or file.startswith(own)), lacks.note
    )
    _hide_all_but({*job["modules"], *WINDOWS})
    cells.enter(os.fsdecode((Path.cwd().parent / FOLDER).read_bytes()))
    REFUSED.update(REFUSALS)
    try:
        with watching as clues:
            for request in job["cells"]:
                lacks.clear()
                before, count, reply = _from_packages(), len(SEEN), cells.run(request)
                if request.get("try_moves"):
                    reply["moved"] = _try_moves(request)
                reply["lacks"] = [*lacks]
                reply["used"] = SEEN[count:]
                reply["imports"] = sorted(_from_packages() - before)
                clues |= {UNSEEN: []} if reply["imports"] else {}
                yield reply | {"clues": sorted(clues)}
                clues.pop("raised", None)  # it explains no later cell
    finally:
        sys.stderr = sys.__stderr__  # for the traceback, should labpress itself fail


def _try_moves(cell: Message) -> tuple[Message, Message] | None:
    """The first move and its reply. The others only show what files and packages they need."""
    tried, end = list[tuple[Message, Message]](), process_time() + MOVE_SECONDS
    for move in moves_to_try(cell["name"]):
        if len(tried) < MOST_MOVES and process_time() < end:
            request = {"name": cell["name"], "code": cell["code"], "move": move}
            tried.append((move, notebook().run(request)))
    return tried[0] if tried else None


def _from_packages() -> set[str]:
    """The top-level modules that packages have given so far."""
    tops = [(name, module) for name, module in sys.modules.items() if "." not in name]
    files = {name: getattr(module, "__dict__", {}).get("__file__") for name, module in tops}
    return {name for name, file in files.items() if str(file).startswith((*PACKAGES,))}


def _hide_all_but(modules: set[str]) -> None:
    """Private modules stay too, and those of NumPy, the project, its packages and this worker."""
    own = (str(Path.cwd().parent), str(HOME / "lab_core"), str(HOME / "builder"))

    def allowed(spec: ModuleSpec) -> bool:
        place = spec.origin or next(iter(spec.submodule_search_locations or ()), "")
        return (
            spec.name in modules
            or "._" in f".{spec.name}"
            or spec.name.startswith("numpy.")
            or place.startswith((*own, *PACKAGES))
        )

    class Finder:
        def __init__(self, finder: Any) -> None:
            self._finder = finder

        def __getattr__(self, name: str) -> Any:
            return getattr(self._finder, name)

        def find_spec(self, *what: Any) -> ModuleSpec | None:
            spec: ModuleSpec | None = self._finder.find_spec(*what)
            return spec if spec and allowed(spec) else None

    for name, module in list(sys.modules.items()):
        spec = getattr(module, "__spec__", None)
        if name not in modules and spec and not allowed(spec):
            del sys.modules[name]
    sys.meta_path[:] = map(Finder, sys.meta_path)
