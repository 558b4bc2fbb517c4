"""Seeing what a worker's code really uses, so that nothing has to be guessed from its text."""

import os
import pickle
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator
from importlib.util import source_from_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, Literal

from builder.execute.inputs import HOME, Input

type Use = Literal["read", "list", "stat"]

USES: dict[str, Use] = {  # by audit event, whose first argument is a path
    **dict.fromkeys(["open", "sqlite3.connect", "os.rename", "os.link", "os.symlink"], "read"),
    **dict.fromkeys(["os.listdir", "os.scandir"], "list"),
    **dict.fromkeys(["os.remove", "os.mkdir", "os.chdir"], "stat"),
}
# What these audit events and compiled functions give is beyond our sight, or never the same twice.
UNSEEN = ("subprocess.", "os.system", "os.exec", "os.fork", "os.posix_spawn", "os.spawn")
UNSEEN_EVENTS = (*UNSEEN, "socket.connect", "socket.sendto", "socket.get", "ctypes.dlopen")
UNSTEADY_CALLS = {
    *("time", "time_ns", "clock_gettime", "localtime", "gmtime", "ctime", "asctime", "strftime"),
    *("datetime.now", "datetime.utcnow", "datetime.today", "date.today", "urandom", "fork_exec"),
}
OURS = (str(HOME / "builder") + os.sep, str(HOME / "lab_core") + os.sep)
LIBRARIES = [sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib")]
LIBRARIES += [*site.getsitepackages(), site.getusersitepackages()]
INSTALLED = tuple(os.path.normpath(folder) + os.sep for folder in LIBRARIES)
MONITOR = 4  # the number of a tool of sys.monitoring that no debugger or profiler claims


class Journal(set[Input]):
    """A set that is also written to a file as it grows, in case this process is ended."""

    def __init__(self, file: Path) -> None:
        self._file = file.open("ab", buffering=0)

    def add(self, used: Input) -> None:
        if used not in self:
            super().add(used)
            self._file.write(pickle.dumps(used))


class Watcher:
    """Watches this process from now on. `packages` are the folders of extra packages."""

    def __init__(self, packages: list[str]) -> None:
        self._scratch = Path.cwd().parent
        self.inputs = Journal(self._scratch / "inputs")
        self.looked_at = Journal(
            self._scratch / "looked_at"
        )  # by the author's code, but not opened
        self.repeatable = True  # whether the same inputs are sure to give the same result
        self._project, self._packages = Path.cwd(), tuple(packages)
        self._covered = (*INSTALLED, *packages, str(self._project.parent), os.devnull)
        self._search_path, self._replaced = set(sys.path), set[str]()
        sys.addaudithook(self._on_event)
        self._watch_stat()
        self._watch_environment()
        sys.monitoring.use_tool_id(MONITOR, "labpress")
        sys.monitoring.register_callback(MONITOR, sys.monitoring.events.CALL, self._on_call)
        sys.monitoring.set_events(MONITOR, sys.monitoring.events.CALL)

    def _unrepeatable(self) -> None:
        self.repeatable = False
        (self._scratch / "unrepeatable").touch()

    def _on_event(self, event: str, values: tuple[Any, ...]) -> None:
        if event in USES:
            self._note(USES[event], values[0], values[2] if event == "open" else 0)
        elif event.startswith(UNSEEN_EVENTS) and _for_the_author():
            self._unrepeatable()
        elif event == "import" and str(values[1]).startswith(self._packages):
            self.inputs.add(Input("project", "read", "."))  # compiled code may open any file

    def _on_call(self, _code: CodeType, _offset: int, function: Any, first: object) -> object:
        name = function.__qualname__ if type(function) is type(len) else ""
        now = type(first) is str and first in ("now", "today")  # as NumPy and pandas ask for it
        if self.repeatable and (now or name in UNSTEADY_CALLS):
            if _for_the_author():
                self._unrepeatable()
            return None
        return sys.monitoring.DISABLE  # for this place in the code, which then runs at full speed

    def _note(self, use: Use, target: Any, flags: int = 0) -> None:
        if not isinstance(target, str | bytes | os.PathLike | None):
            return  # a file that is open already
        path = os.path.abspath(os.fsdecode(target or "."))  # noqa: PTH100 - `resolve` would stat
        if path.endswith(f".{sys.implementation.cache_tag}.pyc") and "__pycache__" in path:
            path = source_from_cache(path)
        if Path(path).is_relative_to(self._project):
            name = Path(path).relative_to(self._project).as_posix()
            if flags & os.O_TRUNC:
                self._replaced.add(name)
            elif name not in self._replaced:
                self.inputs.add(Input("project", use, name))
                if use != "read" and _for_the_author():
                    self.looked_at.add(Input("project", use, name))
        elif (path + os.sep).startswith(OURS):
            self.inputs.add(Input("labpress", use, Path(path).relative_to(HOME).as_posix()))
        elif not (path + os.sep).startswith(self._covered) and path not in self._search_path:
            self.inputs.add(Input("machine", use, path))
            if flags & (os.O_WRONLY | os.O_RDWR) or path.startswith("/dev/"):
                self._unrepeatable()

    def _watch_stat(self) -> None:
        """No audit event tells of these, and `exists` is built on them."""

        def watched(function: Callable[..., Any]) -> Callable[..., Any]:
            def call(path: Any, *more: Any, **options: Any) -> Any:
                self._note("stat", path)
                return function(path, *more, **options)

            return call

        for name in ("stat", "lstat", "access"):
            setattr(os, name, watched(getattr(os, name)))

    def _watch_environment(self) -> None:
        inputs, plain = self.inputs, type(os.environ)

        class Environment(plain):  # type: ignore[misc, valid-type]
            def __getitem__(self, name: Any) -> Any:
                inputs.add(Input("environment", "read", os.fsdecode(name)))
                return super().__getitem__(name)

            def __iter__(self) -> Iterator[Any]:
                inputs.add(Input("environment", "list", ""))
                yield from super().__iter__()

        for name in {"environ", "environb"} & vars(os).keys():
            getattr(os, name).__class__ = Environment


def _for_the_author() -> bool:
    """Whether the author's code is behind the running call, and not an import or labpress."""
    frame: FrameType | None = sys._getframe()
    while frame:
        file = frame.f_code.co_filename
        if file.startswith((*OURS, "<frozen importlib")) and file != __file__:
            return False
        if not file.startswith((*INSTALLED, "<frozen", __file__)):
            return True
        frame = frame.f_back
    return True  # a thread that the author started
