"""What a page cannot do. An error of this kind says so in a sentence, with what to do instead."""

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


def refuse(event: str, _values: object) -> None:
    """An audit hook, so that a cell fails at build time where it would in the page. No sandbox."""
    if event in REFUSALS:
        raise Unavailable(say(REFUSALS[event]))
    if event.startswith("_thread.start_"):
        raise NoThreads(say("cell.no_threads"))
