"""What a page cannot do. An error of this kind says so in a sentence, with what to do instead."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any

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


def step_around(code: str, line: int, names: dict[str, Any]) -> None:
    """Make the best of a cell that got no further than this line, for the cells below it.

    Notebooks import NumPy beside a plotting library, so the imports that work still happen. What
    the rest would have set or changed is forgotten: a later cell must fail, not use an old value.
    Code that cannot run can only be read, so this is the one place that reads it.
    """
    for statement in ast.parse(code).body:
        if (statement.end_lineno or line) < line:
            continue
        for name in list(_changed_by(statement, names)):
            names.pop(name, None)
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names[:]:
                statement.names = [alias]
                with suppress(Exception):
                    exec(ast.unparse(statement), names)


def _changed_by(node: ast.AST, names: dict[str, Any]) -> Iterator[str]:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield node.name
        case ast.alias(name, nickname):
            yield nickname or name.partition(".")[0]
        case ast.Name(name, ast.Store() | ast.Del()):
            yield name
        case (
            ast.Attribute(owner, ctx=ast.Store() | ast.Del())
            | ast.Subscript(owner, ctx=ast.Store() | ast.Del())
            | ast.Expr(ast.Call(ast.Attribute(owner)))
        ):
            while isinstance(owner, ast.Attribute | ast.Subscript):
                owner = owner.value
            if isinstance(owner, ast.Name) and not isinstance(names.get(owner.id), ModuleType):
                yield owner.id
        case ast.comprehension() | ast.Lambda():
            pass  # their names are their own
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _changed_by(child, names)
