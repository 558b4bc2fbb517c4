"""What a page cannot do. An error of this kind says so in a sentence, with what to do instead."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from inspect import getsource, isclass, isfunction, isroutine
from textwrap import dedent
from types import ModuleType, NoneType
from typing import Any

from lab_core.kit.words import say

NETWORK = ("connect", "bind", "sendto", "getaddrinfo", "gethostbyname")
PROGRAMS = ("subprocess.Popen", "os.system", "os.exec", "os.fork", "os.posix_spawn", "os.spawn")
REFUSALS = {f"socket.{action}": "cell.no_network" for action in NETWORK}
REFUSALS |= dict.fromkeys([*PROGRAMS, "os.forkpty", "webbrowser.open"], "cell.no_shell")
IN_PLACE = ("shuffle", "heappush", "heappop", "heapify", "insort", "setattr", "fill_diagonal")
GENERATORS = ("random", "random._generator", "random.mtrand")  # the modules of their classes
UNCHANGING = (ModuleType, NoneType, int, float, complex, str, bytes, range, frozenset)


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


def no_input(*_: object, **__: object) -> str:
    raise NoKeyboard(say("cell.no_input"))


def refuse(event: str, _values: object) -> None:
    """An audit hook, so that a cell fails at build time where it would in the page. No sandbox."""
    if event in REFUSALS:
        raise Unavailable(say(REFUSALS[event]))
    if event.startswith("_thread.start_"):
        raise NoThreads(say("cell.no_threads"))


def step_around(code: str, line: int, names: dict[str, Any]) -> None:
    """Make the best of a cell that got no further than this line, for the cells below it.

    Notebooks import NumPy beside a plotting library, so the imports that work still happen. What
    the rest would have set or changed is forgotten: a later cell must fail, not use an old value.
    Code that cannot run can only be read, so this is the one place that reads it.
    """
    for statement in ast.parse(code).body:
        if (statement.end_lineno or line) < line:
            continue
        changes = _Changes(names, set())
        changes.visit(statement)
        for name in changes.rebound | {n for n in names if id(names[n]) in changes.altered}:
            names.pop(name, None)
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names[:]:
                statement.names = [alias]
                with suppress(Exception):
                    exec(ast.unparse(statement), names)


class _Changes(ast.NodeVisitor):
    """What some code would do to these names, itself or through the functions of the cells."""

    def __init__(self, names: dict[str, Any], entered: set[object]) -> None:
        self.rebound: set[str] = set()
        self.altered: set[int] = set()  # the objects' ids, since one may have several names
        self._names, self._entered = names, entered

    def visit(self, node: ast.AST) -> None:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self.rebound.add(node.name)
                return
            case ast.alias(name, nickname):
                self.rebound.add(nickname or name.partition(".")[0])
            case ast.comprehension(_, source):  # its names are its own
                node = ast.Expr(source)
            case ast.Name(name, ast.Store() | ast.Del()):
                self.rebound.add(name)
            case ast.Name(name):
                self._use(self._names.get(name))
            case (
                ast.Attribute(owner, ctx=ast.Store() | ast.Del())
                | ast.Subscript(owner, ctx=ast.Store() | ast.Del())
                | ast.AugAssign(owner)
                | ast.Call(ast.Attribute(owner, "pop" | "popleft" | "popitem" | "setdefault"))
            ):
                self._alter(owner)
            case ast.Expr(ast.Call(ast.Attribute(_, "run_cell_magic"), [*_, ast.Constant(body)])):
                with suppress(SyntaxError):  # as under %%time
                    self.visit(ast.parse(str(body)))
            case ast.Expr(ast.Call(function, arguments)):  # it is called for its effect
                self._alter(function)
                if ast.unparse(function).endswith(IN_PLACE):
                    self._alter(*arguments[:1])
        if isinstance(node, ast.Call) and _is_of_a_cell(self._value(node.func), self._names):
            self._alter(*node.args, *(keyword.value for keyword in node.keywords))
        self.generic_visit(node)

    def _use(self, value: Any) -> None:
        if isinstance(value, Iterator) or type(value).__module__.endswith(GENERATORS):
            self.altered.add(id(value))
        elif _is_of_a_cell(value, self._names) and value not in self._entered:
            self._entered.add(value)
            inner = _Changes(self._names, self._entered)
            with suppress(OSError, SyntaxError):
                inner.generic_visit(ast.parse(dedent(getsource(value))).body[0])
                self.rebound |= inner.rebound - set(value.__code__.co_varnames)
                self.altered |= inner.altered

    def _alter(self, *nodes: ast.expr) -> None:
        for value in map(self._value, nodes):
            if not (isinstance(value, UNCHANGING) or isroutine(value) or isclass(value)):
                self.altered.add(id(value))

    def _value(self, node: ast.expr) -> Any:
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        return self._names.get(node.id) if isinstance(node, ast.Name) else None


def _is_of_a_cell(function: object, names: dict[str, Any]) -> bool:
    return isfunction(function) and function.__globals__ is names
