"""Seeing what a worker's code really uses, so that nothing has to be guessed from its text."""

import os
import pickle
import re
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator
from importlib.util import source_from_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from builder.execute.files import KEEP
from builder.execute.inputs import BY_AUTHOR, HOME, Input, Kind
from builder.execute.lending import borrow

# Audit events whose first argument is a path.
READING = ("open", "sqlite3.connect", "os.rename", "os.link", "os.symlink")
LISTING = ("os.listdir", "os.scandir")
# What these audit events and compiled functions give is beyond our sight, or never the same twice.
UNSEEN = ("subprocess.", "os.system", "os.exec", "os.fork", "os.posix_spawn", "os.spawn")
UNSEEN_EVENTS = (*UNSEEN, "socket.connect", "socket.sendto", "socket.get", "ctypes.dlopen")
CLOCKS = ("time", "clock_gettime", "perf_counter", "monotonic", "process_time", "thread_time")
UNSTEADY_CALLS = {
    *(clock + unit for clock in CLOCKS for unit in ("", "_ns")),
    *("localtime", "gmtime", "ctime", "asctime", "strftime", "urandom", "fork_exec"),
    *("datetime.now", "datetime.utcnow", "datetime.today", "date.today"),
}
OURS = (str(HOME / "builder") + os.sep, str(HOME / "lab_core") + os.sep)
LIBRARIES = [sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib")]
SITE_FOLDERS = [*site.getsitepackages(), site.getusersitepackages()]
SITES = tuple(os.path.normpath(folder) + os.sep for folder in SITE_FOLDERS)
INSTALLED = (*SITES, *(os.path.normpath(folder) + os.sep for folder in LIBRARIES))
# These read clocks and look the machine over only for their own housekeeping, and their compiled
# code opens no file by itself, but for SciPy's reader of Matrix Market files.
STEADY = re.compile(
    r"(matplotlib|contourpy|kiwisolver|PIL|fontTools|pandas|sklearn|joblib|threadpoolctl"
    r"|dateutil/tz|scipy(?!/io/_fast_matrix_market))\b"
)
SYSTEM = ("/proc/", "/sys/", "/usr/share/zoneinfo/", "/etc/localtime")  # what they read of it
LOCALES = str(Path(sys.base_prefix, "share/locale"))  # where argparse looks for translations
PACKAGES: list[str] = []  # the folders of the page's packages that this process has so far
SEEN: list[tuple[str, str]] = []  # all that it has used so far, in order
REFUSED: set[str] = set()  # audit events that come to nothing in this job
# The times of these magics are never compared, and the other lists folders as an import does.
MACHINERY = re.compile(r"IPython.core.magics.execution\.py$|importlib.metadata.__init__\.py$")
STANDARD = {*sys.stdlib_module_names, "numpy"}
MONITOR = 4  # the number of a tool of sys.monitoring that no debugger or profiler claims


class Watcher:
    """Watches this process from now on."""

    def __init__(self, journal: Path) -> None:
        self._journal = journal.open("ab", buffering=0)  # it outlasts a process that is ended
        self._seen, self._replaced, self._search_path = set[Input](), set[str](), set(sys.path)
        self._project = Path.cwd()
        self._covered = (*INSTALLED, LOCALES, str(self._project.parent), os.devnull)
        sys.addaudithook(self._on_event)
        self._watch_stat()
        self._watch_environment()
        sys.monitoring.use_tool_id(MONITOR, "labpress")
        sys.monitoring.register_callback(MONITOR, sys.monitoring.events.CALL, self._on_call)
        sys.monitoring.set_events(MONITOR, sys.monitoring.events.CALL)

    def note(self, kind: Kind, name: str = "") -> None:
        if (used := (kind, name)) not in self._seen:
            self._seen.add(used)
            self._journal.write(pickle.dumps(used))
            SEEN.append(used)
        if kind == "read":
            borrow(name, self._project)

    def _on_event(self, event: str, values: tuple[Any, ...]) -> None:
        if event == "sqlite3.connect" and str(values[0]).startswith("file:"):
            self._on_path(event, values[0].removeprefix("file:").partition("?")[0])
        elif event in READING or event in LISTING:
            self._on_path(event, values[0], values[2] if event == "open" else 0)
        elif event.startswith(UNSEEN_EVENTS) and event not in REFUSED and _matters():
            self.note("unsteady")
        elif event == "exec" and _imports_ours(values[0]):
            self.note("ours", BY_AUTHOR)
        elif event == "import" and (name := _in_package(str(values[1]))):
            self.note("packaged", name)
            if not STEADY.match(name):
                self.note("read", "./")  # compiled code may open any file
        elif event == "import" and values[0].partition(".")[0] in STANDARD and _for_author():
            self.note("standard", values[0])

    def _on_call(self, _code: CodeType, _offset: int, function: Any, first: object) -> object:
        name = function.__qualname__ if type(function) is type(len) else ""
        now = type(first) is str and first in ("now", "today")  # as NumPy and pandas ask for it
        if (now or name in UNSTEADY_CALLS) and ("unsteady", "") not in self._seen:
            if _matters():
                self.note("unsteady")
            return None
        return sys.monitoring.DISABLE  # for this place in the code, which then runs at full speed

    def _on_path(self, event: str, target: Any, flags: int = 0) -> None:
        if not isinstance(target, str | bytes | os.PathLike | None):
            return  # a file that is open already
        path = os.path.abspath(os.fsdecode(target or "."))  # noqa: PTH100 - `resolve` would stat
        if path.endswith(f".{sys.implementation.cache_tag}.pyc") and "__pycache__" in path:
            path = source_from_cache(path)
        if name := _in_package(path):
            if event == "open":
                self.note("packaged", name)
        elif Path(path).is_relative_to(self._project):
            name = Path(path).relative_to(self._project).as_posix()
            if flags & os.O_TRUNC:
                self._replaced.add(name)
                self.note("replaced", name)
                if "/" in name:
                    self.note("read", f"{name.rpartition('/')[0]}/{KEEP}")
            elif name in self._replaced:
                pass
            elif event in READING:
                self.note("read", name)
                if event == "os.rename":  # it may be a folder
                    borrow(f"{name}/", self._project)
            elif _caller():
                self.note("looked at", f"{name}/" if event in LISTING else name)
        elif (path + os.sep).startswith(OURS):
            self.note("ours", Path(path).relative_to(HOME).as_posix())
        elif (path + os.sep).startswith(self._covered) or path in self._search_path:
            pass
        elif path.startswith(SYSTEM) and not _matters():
            return
        elif path.endswith(".py") or (_caller() and event in READING):
            self.note("outside", path)
        elif _matters() and not self._project.is_relative_to(path):
            self.note("unsteady")

    def _watch_stat(self) -> None:
        """No audit event tells of these, and `exists` is built on them."""

        def watched(function: Callable[..., Any]) -> Callable[..., Any]:
            def call(path: Any, *more: Any, **options: Any) -> Any:
                self._on_path("stat", path)
                return function(path, *more, **options)

            return call

        for name in ("stat", "lstat", "access"):
            setattr(os, name, watched(getattr(os, name)))

    def _watch_environment(self) -> None:
        note, plain = self.note, type(os.environ)

        class Environment(plain):  # type: ignore[misc, valid-type]
            def __getitem__(self, name: Any) -> Any:
                if not _is_steady():  # environment.py removes their settings
                    note("variable", os.fsdecode(name))
                return super().__getitem__(name)

            def __iter__(self) -> Iterator[Any]:
                # urllib looks for proxies, which matter only to a connection, and that is noted.
                if sys._getframe(1).f_code.co_name != "getproxies_environment" and not _is_steady():
                    note("variable")
                yield from super().__iter__()

        for name in {"environ", "environb"} & vars(os).keys():
            getattr(os, name).__class__ = Environment


def _imports_ours(code: object) -> bool:
    """No event tells of importing a module that is loaded already, as much of lab_core is."""
    if not isinstance(code, CodeType) or code.co_filename.startswith(
        (*INSTALLED, *OURS, *PACKAGES)
    ):
        return False
    named = any(name.partition(".")[0] == "lab_core" for name in code.co_names)
    return named or any(map(_imports_ours, code.co_consts))


def _in_package(path: str) -> str:
    """Its name inside a folder of packages, if it is in one."""
    for folder in PACKAGES:
        if (path + os.sep).startswith(folder + os.sep):
            return path[len(folder) + 1 :].replace(os.sep, "/") or "."
    return ""


def _for_author() -> bool:
    """Whether the author's code or a package's is behind the running call, however far."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_filename.startswith((*INSTALLED, *OURS, "<frozen")):
        frame = frame.f_back
    return bool(frame)


def _matters() -> bool:
    """Whether what the running call gives may reach the author's results."""
    return not _is_steady() and bool(_caller(*PACKAGES))


def _is_steady() -> bool:
    return bool(PACKAGES and STEADY.match(_in_package(_caller())))


def _caller(*passing: str) -> str:
    """The author's or a package's file behind the running call; none for an import or labpress."""
    frame: FrameType | None = sys._getframe()
    while frame:
        file = frame.f_code.co_filename
        if file.startswith((*OURS, "<frozen importlib")) and file != __file__:
            return ""
        if MACHINERY.search(file):
            return ""
        if not file.startswith((*INSTALLED, *passing, "<frozen", __file__)):
            return file
        frame = frame.f_back
    return "thread"  # one that the author started
