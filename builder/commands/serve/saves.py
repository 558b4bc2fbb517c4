"""Watching for the author's saves, also while a build is at work."""

from pathlib import Path
from threading import Event, Thread
from typing import Self

from watchfiles import DefaultFilter, watch

from builder.problems import LabpressError
from builder.toolchain import LAB_CORE, SITE_ASSETS

QUIET_MILLISECONDS = 4  # an editor saves in several steps; wait this long for the next one
OWN_SOURCES = [LAB_CORE, SITE_ASSETS / "css", SITE_ASSETS / "js"]
IGNORED = [*DefaultFilter.ignore_dirs, ".ipynb_checkpoints", ".virtual_documents", ".quarto"]
SCRATCH = [*DefaultFilter.ignore_entity_patterns, r"^\.~"]  # Jupyter's copy during a save


class Saves:
    def __init__(self, folder: Path) -> None:
        self.of_code = Event()  # a file that may hold Python has been saved since `wait`
        self._any, self._closed = Event(), Event()
        self._changes = watch(
            folder,
            *OWN_SOURCES,
            watch_filter=DefaultFilter(ignore_dirs=IGNORED, ignore_entity_patterns=SCRATCH),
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
        while not self._any.wait(0.5):  # on Windows, Ctrl-C cannot end a longer wait
            pass
        self._any.clear()
        self.of_code.clear()

    def _follow(self) -> None:
        for changes in filter(None, self._changes):
            if any(file.endswith((".py", ".md", ".qmd", ".ipynb")) for _, file in changes):
                self.of_code.set()
            self._any.set()
