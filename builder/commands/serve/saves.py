"""Watching for the author's saves, also while a build is at work."""

from pathlib import Path
from threading import Event, Thread
from typing import Self

from watchfiles import DefaultFilter, watch

from builder.listing import LEFTOVER
from builder.problems import LabpressError

QUIET_MILLISECONDS = 4  # an editor saves in several steps; wait this long for the next one
IGNORED = [*DefaultFilter.ignore_dirs, ".ipynb_checkpoints", ".virtual_documents", ".quarto"]


class Saves:
    def __init__(self, folder: Path) -> None:
        self.made, self._closed = Event(), Event()
        self._changes = watch(
            folder,
            watch_filter=DefaultFilter(ignore_dirs=IGNORED),
            step=QUIET_MILLISECONDS,
            stop_event=self._closed,
            rust_timeout=100,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        self._thread = Thread(target=self._follow)
        try:
            next(self._changes)  # watching starts here, so the first build misses no save
        except OSError as error:
            raise LabpressError(
                f"Could not watch {folder.absolute()}: {error}\n"
                "If it holds very many folders, give the chapter one of its own."
            ) from None

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._thread.join()

    def wait(self) -> None:
        while not self.made.wait(0.5):  # on Windows, Ctrl-C cannot end a longer wait
            pass
        self.made.clear()

    def _follow(self) -> None:
        for changes in self._changes:
            if not all(LEFTOVER.search(Path(file).name) for _, file in changes):
                self.made.set()
