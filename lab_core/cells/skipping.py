"""Going on below a cell that could not run to its end.

What the rest of it might have changed is forgotten: a later cell must fail, not use an old value.
Code that cannot run can only be read, so this is the one place that reads it.
"""

import ast
import builtins
import gc
import random
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from numbers import Number
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from lab_core.cells.obstacles import Obstacle

# Libraries whose functions and methods leave their arguments alone, but for those named below.
GENTLE = {"builtins", "math", "numpy", "scipy", "pandas", "sklearn", "sympy", "statsmodels", "json"}
GENTLE |= {"IPython", "matplotlib", "mpl_toolkits", "seaborn", "plotly", "altair", "bokeh"}
IN_PLACE = {"shuffle", "put", "putmask", "place", "copyto", "fill_diagonal", "at", "next", "sort"}
IN_PLACE |= {"setattr", "delattr", "fill", "resize", "partition", "insert", "pop", "update"}
LOOKING = {"keys", "values", "items", "get", "copy", "index", "count", "predict", "score"}
SETTING = re.compile(
    r"[\w.]+\.(seed|set_printoptions|set_option|set_config|rc|rcParams\.update|style\.use)\("
    r"|[\w.]+\.(rcParams\[.*\]|options\.[\w.]+) = |getcontext\(\)\.\w+ = "
    r"|get_ipython\(\)\.run_line_magic\('(precision|config)'"
)
WRITING = re.compile(
    r"(save\w*|to_\w+|write\w*|remove|unlink|rename)\(|open\(.*, (mode=)?'[wa]"
    r"|system\((?!.*(curl|wget)).*(>|\b(rm|mv|cp|sed) )"
)
WRAPPERS = ("time", "timeit", "capture", "prun")  # magics whose argument is Python
CONSTANT = (Number, str, bytes, range, type(None))
CODE = (ModuleType, type, FunctionType, BuiltinFunctionType)


class Skipped(Obstacle, RuntimeError):
    """A cell ran, but on random numbers that a cell above it should have drawn."""


class Gaps:
    def __init__(self, names: dict[str, Any], to_python: Callable[[str], str]) -> None:
        self._names, self._to_python, self._project = names, to_python, Path.cwd()
        self._gentle = set[str]()  # names from such a library, which the page may lack
        self._undrawn: object = None  # where the shared generators stood when draws were skipped

    def step_around(self, code: str, line: int, seeded: bool) -> list[str]:
        """Returns the names that are forgotten. Imports and libraries' settings still happen."""
        forgotten = set[str]()
        for statement in self._statements(code, line):
            self._gentle |= _gentle_imports(statement)
            text = ast.unparse(statement)
            if SETTING.match(text) and self._attempt(text):
                self._undrawn = None if "seed(" in text else self._undrawn
                continue
            if seeded and any(map(self._draws, ast.walk(statement))):
                self._undrawn = _generators()
            if WRITING.search(text):
                self._remove_files(text)
            forgotten |= self._forget(statement)
            if isinstance(statement, ast.Import | ast.ImportFrom):
                for alias in statement.names[:]:
                    statement.names = [alias]
                    self._attempt(ast.unparse(statement))
        forgotten -= self._names.keys()
        if hidden := forgotten & vars(builtins).keys():  # or `sum` would be the built-in one again
            known = self._names["__builtins__"]
            known = known if isinstance(known, dict) else vars(known)
            self._names["__builtins__"] = {name: known[name] for name in known.keys() - hidden}
        return sorted(forgotten)

    def drew_out_of_turn(self, code: str) -> bool:
        """Whether the cell that has just run took numbers that were meant for a skipped one."""
        if self._undrawn is None or self._undrawn == _generators():
            return False
        self._undrawn = None if "seed(" in code else _generators()
        return self._undrawn is not None

    def _statements(self, code: str, line: int = 0) -> Iterator[ast.stmt]:
        try:
            statements = ast.parse(self._to_python(code)).body
        except (SyntaxError, ValueError):  # such as Python 2, of which most lines can be read
            for text in code.splitlines() if "\n" in code else ():
                yield from self._statements(re.sub(r":$", ": pass", text.strip()))
            return
        for statement in statements:
            if (statement.end_lineno or line) >= line:
                match statement:
                    case ast.Expr(ast.Call(_, [ast.Constant(magic), *_, ast.Constant(str(body))])):
                        yield from self._statements(body) if magic in WRAPPERS else ()
                yield statement

    def _attempt(self, code: str) -> bool:
        with suppress(Exception):
            exec(code, self._names)
            return True
        return False

    def _forget(self, statement: ast.stmt) -> set[str]:
        lost = set(_bound_by(statement))
        touched = [self._names.get(name) for name in self._touched_by(statement)]
        changed = {id(part) for value in touched for part in _parts(value)}
        for name, value in self._names.items() if changed else ():
            own = not name.startswith("_") and name not in ("In", "Out", "get_ipython")
            if own and any(id(part) in changed for part in _parts(value)):
                lost.add(name)
        lost |= {name for call in self._own_functions(statement) for name in _assigned_by(call)}
        helpers = {*self._helpers_changed_by(statement)}
        lost |= {name for name, value in self._names.items() if _module_of(value) in helpers}
        for name in lost:
            self._names.pop(name, None)
        return lost

    def _touched_by(self, statement: ast.stmt) -> Iterator[str]:
        """The names of the objects that it might change in place."""
        for function in self._own_functions(statement):
            yield from function.__code__.co_names
        for node in _running(statement):
            match node:
                case ast.Attribute(ctx=ast.Store() | ast.Del()):
                    yield _root(node)
                case ast.Subscript(ctx=ast.Store() | ast.Del()):
                    yield _root(node)
                case ast.AugAssign(target):
                    yield _root(target)
                case ast.For(iter=ast.Name(name)) if hasattr(self._names.get(name), "__next__"):
                    yield name
                case ast.Call(callee, values, keywords):
                    root, verb = _root(callee), ast.unparse(callee).rpartition(".")[2]
                    owner = self._names.get(root, vars(builtins).get(root))
                    forced = any(keyword.arg in ("out", "inplace") for keyword in keywords)
                    harsh = forced or verb in IN_PLACE
                    if harsh or not (hasattr(owner, "shape") or verb in LOOKING):
                        yield root
                    if harsh or not (root in self._gentle or _library_of(owner) in GENTLE):
                        yield from map(_root, [*values, *(each.value for each in keywords)])

    def _helpers_changed_by(self, statement: ast.stmt) -> Iterator[str]:
        """The project's modules whose variables it would set, itself or through their functions."""
        for node in _running(statement):
            if not isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
                continue
            value = self._names.get(_root(node))
            variables = getattr(sys.modules.get(module := _module_of(value)), "__dict__", {})
            if str(variables.get("__file__")).startswith(str(self._project)):
                used = variables.get(node.attr) if isinstance(node, ast.Attribute) else value
                own = used.__code__.co_names if type(used) is FunctionType else ()
                stateful = any(isinstance(variables.get(name), list | dict | set) for name in own)
                if stateful or (own and _assigned_by(used)) or isinstance(node.ctx, ast.Store):
                    yield module

    def _own_functions(self, statement: ast.stmt) -> list[FunctionType]:
        """The cells' functions that it names, and those that they name."""
        queue = [node.id for node in _running(statement) if isinstance(node, ast.Name)]
        found: list[FunctionType] = []
        for name in queue:
            value = self._names.get(name)
            if type(value) is FunctionType and value.__globals__ is self._names:
                queue += [] if value in found else value.__code__.co_names
                found.append(value)
        return found

    def _draws(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.Call):
            return False
        text, value = ast.unparse(node.func), self._names.get(_root(node.func))
        shared = isinstance(getattr(value, "__self__", None), random.Random)
        named = re.search(r"\brandom\.(?!default_rng|RandomState)|\.(rvs|sample)$", text)
        return shared or bool(named) or "random" in str(getattr(value, "__module__", ""))

    def _remove_files(self, text: str) -> None:
        """The working folder is a copy, both in the build and in the page."""
        for word in re.findall(r"[\w./-]+\.\w+", text):
            with suppress(OSError):
                if (file := Path(word).resolve()).is_relative_to(self._project):
                    file.unlink()


def _running(node: ast.AST) -> Iterator[ast.AST]:
    """All of it but the bodies of the functions that it defines."""
    yield node
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        for child in ast.iter_child_nodes(node):
            yield from _running(child)


def _bound_by(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield node.name
        case ast.alias(name, nickname):
            yield nickname or name.partition(".")[0]
        case ast.Name(name, ast.Store() | ast.Del()):
            yield name
        case ast.comprehension() | ast.Lambda():
            pass  # their names are their own
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _bound_by(child)


def _assigned_by(function: Any) -> list[str]:
    from dis import get_instructions

    return [step.argval for step in get_instructions(function) if step.opname == "STORE_GLOBAL"]


def _gentle_imports(statement: ast.stmt) -> set[str]:
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return set()
    module = getattr(statement, "module", None)
    aliases = [each for each in statement.names if (module or each.name).split(".")[0] in GENTLE]
    return {name for alias in aliases for name in _bound_by(alias)}


def _root(node: ast.AST) -> str:
    """The `a` of `a.b[0].c`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Starred):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _module_of(value: object) -> str:
    """The name of a module, or of the one that defines a function."""
    if isinstance(value, ModuleType):
        return value.__name__
    return str(value.__module__) if type(value) is FunctionType else ""


def _library_of(value: object) -> str:
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0]
    kind = value if isinstance(value, CODE) else type(value)
    return "" if value is None else str(kind.__module__).partition(".")[0]


def _parts(value: object, depth: int = 2) -> Iterator[object]:
    """The value and what it holds or is a view of, as far as those can change."""
    if isinstance(value, (*CONSTANT, *CODE)):
        return
    if _library_of(value) not in GENTLE or isinstance(value, list | tuple | dict | set):
        for held in gc.get_referents(value) if depth else ():
            yield from _parts(held, depth - 1)
    elif type(value).__name__ == "ndarray":
        yield from _parts(getattr(value, "base", None), 0)
    if not isinstance(value, tuple):
        yield value


def _generators() -> object:
    numpy = sys.modules.get("numpy.random")
    state = numpy.get_state() if numpy else (0, [0], 0)
    return random.getstate(), state[1][0], state[2]
