"""What a page cannot do. An error of this kind says so in a sentence, with what to do instead."""

import os
import sys
from pathlib import Path
from typing import Any

from lab_core.kit.words import say

NETWORK = ("connect", "bind", "sendto", "getaddrinfo", "gethostbyname")
PROGRAMS = ("subprocess.Popen", "os.system", "os.exec", "os.fork", "os.posix_spawn", "os.spawn")
REFUSALS = {f"socket.{action}": "cell.no_network" for action in NETWORK}
REFUSALS |= dict.fromkeys([*PROGRAMS, "os.forkpty", "webbrowser.open"], "cell.no_shell")


class Obstacle(Exception):
    def __init_subclass__(cls) -> None:
        """To the code that catches and prints one, it is the error of Python's own."""
        cls.__name__ = cls.__qualname__ = cls.__bases__[-1].__name__
        cls.__module__ = "builtins"


class NoKeyboard(Obstacle, EOFError):
    pass


class Unavailable(Obstacle, OSError):
    pass


class NoThreads(Obstacle, RuntimeError):
    pass


class NoWidget(Obstacle, RuntimeError):
    @classmethod
    def named(cls, name: str) -> "NoWidget":
        return cls(say("cell.no_widget", name=name))


class Unreadable(Obstacle, ValueError):
    """What a reader typed into a control."""


def no_input(*_: object, **__: object) -> str:
    raise NoKeyboard(say("cell.no_input"))


def stand_in(paths: list[str]) -> None:
    """Make these exist. A file stays empty, so it cannot be read until code has written it."""
    for path in paths:
        Path(path.rpartition("/")[0]).mkdir(parents=True, exist_ok=True)
    hollow = {Path(path).absolute() for path in paths if not Path(path).exists()}
    for file in hollow:
        file.touch()

    def guard(event: str, values: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(values[0], str | Path) and not values[2] & os.O_CREAT:
            file = Path(os.path.abspath(values[0]))  # noqa: PTH100 - it also drops each ".."
            if file in hollow and not file.stat().st_size:
                raise Unavailable(say("cell.unpublished", file=values[0]))

    sys.addaudithook(guard)


def refuse(event: str, _values: object) -> None:
    """An audit hook, so that a cell fails at build time where it would in the page. No sandbox."""
    if event in REFUSALS:
        raise Unavailable(say(REFUSALS[event]))
    if event.startswith("_thread.start_"):
        raise NoThreads(say("cell.no_threads"))
