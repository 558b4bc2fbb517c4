"""What a page cannot do. An error of this kind says so in a sentence, with what to do instead."""

from lab_core.kit.words import say

NETWORK = ("connect", "bind", "sendto", "getaddrinfo", "gethostbyname")
PROGRAMS = ("subprocess.Popen", "os.system", "os.exec", "os.fork", "os.posix_spawn", "os.spawn")
REFUSALS = {f"socket.{action}": "cell.no_network" for action in NETWORK}
REFUSALS |= dict.fromkeys([*PROGRAMS, "os.forkpty", "webbrowser.open"], "cell.no_shell")


class Obstacle(Exception):
    pass


class NoKeyboard(Obstacle, EOFError):
    pass


class Unavailable(Obstacle, OSError):
    pass


def no_input(prompt: object = "", /) -> str:
    raise NoKeyboard(say("cell.no_input"))


def refuse(event: str, _values: object) -> None:
    """An audit hook, so that a cell fails at build time where it would in the page. No sandbox."""
    if event in REFUSALS:
        raise Unavailable(say(REFUSALS[event]))
