"""The author's saves: waiting for the next, and letting one end a build that is stuck."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event
from types import FrameType

from watchfiles import watch

from builder import oven
from builder.problems import LabpressError
from builder.toolchain import LAB_CORE, SITE_ASSETS

QUIET_MILLISECONDS = 4  # an editor saves in several steps; wait this long for the next one
PATIENCE_SECONDS = 1.0  # between looks for a save during a build
OWN_SOURCES = [LAB_CORE, SITE_ASSETS / "css", SITE_ASSETS / "js"]


class Outdated(BaseException):
    """Like Ctrl-C, this passes the handlers that report an author's mistakes."""


class Saves:
    def __init__(self, folder: Path) -> None:
        """Watching starts at once, so that a save during the first build is not missed."""
        self._changes = watch(
            folder,
            *OWN_SOURCES,
            step=QUIET_MILLISECONDS,
            rust_timeout=100,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        self._unbuilt: set[str] = set()
        try:
            next(self._changes)
        except OSError as error:
            raise LabpressError(
                f"Could not watch {folder.absolute()}: {error}\n"
                "If it holds very many folders, give the chapter one of its own."
            ) from None

    def wait(self, other_cause: Event) -> None:
        while not self._unbuilt and not other_cause.is_set():
            self._collect()
        other_cause.clear()
        self._unbuilt.clear()

    @contextmanager
    def interrupting(self) -> Iterator[None]:
        """Give up waiting for the author's code once it has been edited: it may never end."""
        if sys.platform == "win32":  # which has no timer signal
            yield
            return
        signal.signal(signal.SIGALRM, self._look)
        signal.setitimer(signal.ITIMER_REAL, PATIENCE_SECONDS, PATIENCE_SECONDS)
        try:
            with suppress(Outdated):
                yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def _look(self, _signal: int, frame: FrameType | None) -> None:
        if frame and frame.f_code.co_filename == oven.__file__:  # downloads and the like go on
            self._collect()
            if any(file.endswith((".py", ".md")) for file in self._unbuilt):
                raise Outdated

    def _collect(self) -> None:
        self._unbuilt |= {file for _, file in next(self._changes)}
