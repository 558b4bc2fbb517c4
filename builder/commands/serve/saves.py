"""Watching for the author's saves, also while a build is at work."""

import os
from pathlib import Path
from tempfile import gettempdir
from threading import Event, Thread
from typing import Self

from watchfiles import watch

from builder.cache import cache_folder
from builder.listing import LEFTOVER
from builder.problems import LabpressError

QUIET_MILLISECONDS = 4  # an editor saves in several steps; wait this long for the next one


class Saves:
    def __init__(self, folder: Path) -> None:
        self.made, self._closed = Event(), Event()
        self._top = f"{folder.resolve()}{os.sep}"
        self._busy = tuple(place for place in _busy_places() if not self._top.startswith(place))
        self._changes = watch(
            folder.resolve(),
            watch_filter=lambda _, file: self._is_authors(file),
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
            if changes:
                self.made.set()

    def _is_authors(self, file: str) -> bool:
        names = Path(file.removeprefix(self._top)).parts
        is_tools = "node_modules" in names or any(map(LEFTOVER.search, names))
        return not is_tools and not file.startswith(self._busy)


def _busy_places() -> list[str]:
    """How the paths begin that change during a build, which would then never be left to end.

    The project's folder holds them if it is the home folder, say.
    """
    home, scratch = Path.home().resolve(), Path(gettempdir()).resolve()
    folders = [cache_folder(), home / "AppData", home / "Library"]
    ours = [scratch / "labpress-", scratch / "tmp"]
    return [*(f"{folder}{os.sep}" for folder in folders), *map(str, ours)]
