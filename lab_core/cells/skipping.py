"""Going on below a cell that could not run to its end.

What the rest of it might have changed is forgotten: a later cell must fail, not use an old value.
Code that cannot run can only be read, so this is the one place that reads it.
"""

import ast
import builtins
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from lab_core.cells import reading as read
from lab_core.cells.obstacles import Obstacle

# The gentle libraries' verbs that change what they are given, those that change nothing, and those
# that hand it on, or a part or a view of it.
IN_PLACE = {"shuffle", "put", "putmask", "place", "copyto", "fill_diagonal", "at", "next", "sort"}
IN_PLACE |= {"setattr", "delattr", "fill", "resize", "partition", "insert", "pop", "update"}
LOOKING = {"keys", "values", "items", "get", "copy", "index", "count", "predict", "score"}
HANDING = {"values", "items", "get", "setdefault", "zip", "enumerate", "reversed", "sorted", "iter"}
HANDING |= {"list", "tuple", "dict", "reshape", "ravel", "view", "asarray", "transpose", "getattr"}
# Libraries that draw random numbers only by names like these.
PREDICTABLE = {"builtins", "math", "numpy", "pandas", "json", "IPython", "matplotlib", "sympy"}
DRAWING = re.compile(r"\brandom\b(?!\.(default_rng|RandomState))|\b(rvs|sample)\(")
SETTING = re.compile(
    r"([\w.]+\.)?(seed|set_printoptions|set_option|set_config|rc|rcParams\.update|style\.use|chdir)\("
    r"|([\w.]+\.)?((rcParams|environ)\[.*\]|options\.[\w.]+) = |getcontext\(\)\.\w+ = "
    r"|sys\.path\.|get_ipython\(\)\.run_line_magic\('(precision|config|cd|env)'"
)
WRITING = re.compile(
    r"(save\w*|to_\w+|write\w*|remove|unlink|rename|copy(file|2)|shutil\.\w+)\("
    r"|open\((.*, )?(mode=)?'([wa]|r\+)[bt+]*'"
    r"|(system\(|_magic\('(ba)?sh')(?!.*(curl|wget)).*(>|\b(rm|mv|cp|sed) )"
)
ENDINGS = (".npy", ".npz", ".mat", ".png")  # that libraries add to a name by themselves
WRAPPERS = ("time", "timeit", "capture", "prun")  # magics whose argument is Python
ANY_NAME = "*"  # among the forgotten: the code might have set names that it does not spell


class Skipped(Obstacle, RuntimeError):
    """A cell is too slow to run, or drew random numbers that were meant for one above it."""


class Gaps:
    def __init__(self, names: dict[str, Any], to_python: Callable[[str], str]) -> None:
        self._names, self._to_python, self._project = names, to_python, Path.cwd()
        self._gentle: dict[str, str] = {}  # names from such a library, which the page may lack
        self._origins: dict[str, list[ast.AST]] = {}  # of the names that skipped code would set
        self.forgotten = set[str]()
        self.on_draw: Callable[[bool], None] = lambda seeding: None

    def step_around(self, code: str, line: int) -> list[str]:
        """Returns the names that are forgotten. Imports and libraries' settings still happen."""
        forgotten = set[str]()
        self._origins = {n: nodes for n, nodes in self._origins.items() if n not in self._names}
        for statement in self._statements(code, line):
            if SETTING.match(text := ast.unparse(statement)) and self._attempt(text):
                continue
            self._gentle |= read.gentle_imports(statement)
            for name, origin in read.origins(statement):
                self._origins.setdefault(name, []).append(origin)
            if isinstance(statement, ast.Import | ast.ImportFrom):
                forgotten |= self._import(statement)
                continue
            if self._draws(statement):
                self.on_draw("seed(" in text)
            self._remove_files(statement)
            forgotten |= self._forget(self._changed_by(statement))
        forgotten |= self._forget({"_", "__", "___"})  # the last values that cells showed
        forgotten -= self._names.keys()
        if hidden := forgotten & vars(builtins).keys():  # or `sum` would be the built-in one again
            known = self._names["__builtins__"]
            known = known if isinstance(known, dict) else vars(known)
            self._names["__builtins__"] = {name: known[name] for name in known.keys() - hidden}
        self.forgotten |= forgotten
        return sorted(forgotten)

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
                        if magic == "run":  # it sets what a script sets, or a notebook
                            yield from self._statements(_script(body))
                yield statement

    def _attempt(self, code: str) -> bool:
        with suppress(Exception):
            exec(code, self._names)
            return True
        return False

    def _import(self, statement: ast.Import | ast.ImportFrom) -> set[str]:
        lost = self._forget(set(read.bound_by(statement)))
        for alias in statement.names[:]:
            statement.names = [alias]
            if self._attempt(ast.unparse(statement)):
                lost.discard(ANY_NAME)
            elif alias.name == ANY_NAME:  # one library's `sin` might have replaced another's
                foreign = [n for n, v in self._names.items() if callable(v) and not _is_own(v)]
                lost |= self._forget(set(foreign) - {"get_ipython", "exit", "quit"})
        return lost

    def _forget(self, names: set[str]) -> set[str]:
        for name in names:
            self._names.pop(name, None)
        return names

    def _changed_by(self, statement: ast.stmt) -> set[str]:
        lost = set(read.bound_by(statement))
        touched = [self._names.get(name) for name in self._touched_by(statement)]
        changed = {id(part) for value in touched for part in read.parts(value)}
        for name, value in self._names.items() if changed else ():
            own = not name.startswith("_") and name not in ("In", "Out", "get_ipython")
            if own and any(id(part) in changed for part in read.parts(value)):
                lost.add(name)
        lost |= {name for code in self._called_by(statement) for name in read.assigned_by(code)}
        for node in self._reached(statement):
            match node:
                case ast.Global(names):
                    lost.update(names)
                case ast.Attribute(ast.Name(name), _, ast.Store()) if _is_own(
                    self._names.get(name)
                ):
                    owner = self._names[name]  # perhaps a class, whose instances change with it
                    lost |= {n for n, v in self._names.items() if v is owner or type(v) is owner}
                case ast.Call(ast.Name("exec" | "globals")):
                    lost.add(ANY_NAME)
        helpers = {*self._helpers_changed_by(statement)}
        return lost | {name for name, v in self._names.items() if read.module_of(v) in helpers}

    def _touched_by(self, statement: ast.stmt) -> Iterator[str]:
        """The names of the objects that it might change in place."""
        for code in self._called_by(statement):
            yield from code.co_names
        for node in self._reached(statement):
            match node:
                case ast.Attribute(ctx=ast.Store() | ast.Del()):
                    yield from self._holders(node)
                case ast.Subscript(ctx=ast.Store() | ast.Del()):
                    yield from self._holders(node)
                case ast.AugAssign(target):
                    yield from self._holders(target)
                case ast.For(iter=source) | ast.comprehension(iter=source):
                    names = self._holders(source)
                    yield from (n for n in names if hasattr(self._names.get(n), "__next__"))
                case ast.Call(callee, values, keywords):
                    verb, given = read.verb_of(node), [*values, *(each.value for each in keywords)]
                    forced = any(keyword.arg in ("out", "inplace") for keyword in keywords)
                    harsh = forced or verb in IN_PLACE
                    for name in self._holders(callee):
                        if harsh or not (
                            hasattr(self._names.get(name), "shape") or verb in LOOKING
                        ):
                            yield name
                    gentle = self._library_of(callee) in read.GENTLE
                    for name in (name for value in given for name in self._holders(value)):
                        if harsh or not gentle or hasattr(self._names.get(name), "__next__"):
                            yield name

    def _holders(self, node: ast.AST, seen: set[str] | None = None) -> set[str]:
        """The names whose objects its value may be, hold or be a part of."""
        seen, inner = set() if seen is None else seen, list[ast.AST]()
        match node:
            case ast.Name(name) if name not in seen:
                seen.add(name)
                inner = self._origins.get(name, [])
            case ast.Attribute(value) | ast.Subscript(value):
                inner = [value]
            case ast.Call(callee, values, keywords) if read.verb_of(node) in HANDING:
                inner = [callee, *values, *keywords]
            case ast.Call() | ast.BinOp() | ast.Compare() | ast.JoinedStr() | ast.stmt():
                pass  # a new value
            case _:
                inner = [*ast.iter_child_nodes(node)]
        for each in inner:
            self._holders(each, seen)
        return seen

    def _library_of(self, callee: ast.AST) -> str:
        """What a library's call returns is taken to be of that library, as with `plt.gca()`."""
        seen = set[str]()
        while (name := read.root_of(callee)) not in seen or not name:
            seen.add(name)
            if name in self._origins and name not in self._names:
                callee = self._origins[name][-1]
            elif name:
                value = self._names.get(name, vars(builtins).get(name))
                return self._gentle.get(name) or read.library_of(value)
            elif isinstance(callee, ast.Attribute | ast.Subscript | ast.Call):
                callee = callee.func if isinstance(callee, ast.Call) else callee.value
            else:
                return "builtins" if isinstance(callee, ast.Constant | ast.JoinedStr) else ""
        return ""

    def _reached(self, statement: ast.stmt) -> list[ast.AST]:
        """Its nodes, and those of the skipped definitions that it names."""
        nodes, seen = [*read.running(statement)], set[str]()
        for node in nodes:
            if isinstance(node, ast.Name) and node.id not in seen:
                seen.add(node.id)
                for origin in self._origins.get(node.id, ()):
                    nodes += ast.walk(origin) if isinstance(origin, ast.stmt | ast.Lambda) else ()
        return nodes

    def _helpers_changed_by(self, statement: ast.stmt) -> Iterator[str]:
        """The project's modules whose variables it would set, itself or through their functions."""
        for node in self._reached(statement):
            if not isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
                continue
            value = self._names.get(read.root_of(node))
            variables = getattr(sys.modules.get(module := read.module_of(value)), "__dict__", {})
            if str(variables.get("__file__")).startswith(str(self._project)):
                used = variables.get(node.attr) if isinstance(node, ast.Attribute) else value
                code = used.__code__ if type(used) is FunctionType else None
                held = [used, *map(variables.get, code.co_names if code else ())]
                stateful = any(isinstance(each, list | dict | set) for each in held)
                if stateful or (code and read.assigned_by(code)) or isinstance(node.ctx, ast.Store):
                    yield module

    def _called_by(self, statement: ast.stmt) -> list[CodeType]:
        """The code of the cells' functions and classes that it names, and of those they name."""
        queue = [node.id for node in self._reached(statement) if isinstance(node, ast.Name)]
        found: list[CodeType] = []
        for name in queue:
            value = self._names.get(name)
            kinds = (value if isinstance(value, type) else type(value)).__mro__
            members = [each for kind in kinds if _is_own(kind) for each in vars(kind).values()]
            for each in (value, *members):
                if type(each) is FunctionType and _is_own(each) and each.__code__ not in found:
                    found += (codes := [*read.nested(each.__code__)])
                    queue += [name for code in codes for name in code.co_names]
        return found

    def _draws(self, statement: ast.stmt) -> bool:
        """Whether it might take numbers from a generator that all code shares."""
        names = [name for code in self._called_by(statement) for name in code.co_names]
        if DRAWING.search("(".join([*names, ""])):
            return True
        calls = [node.func for node in self._reached(statement) if isinstance(node, ast.Call)]
        calls += [ast.Name(name) for name in names if name in self._names or name in self.forgotten]
        for callee in calls:
            value = self._names.get(read.root_of(callee))
            owner = type(getattr(value, "__self__", None)).__module__
            if DRAWING.search(f"{ast.unparse(callee)}( {owner} {read.module_of(value)}"):
                return True
            if self._library_of(callee) not in (*PREDICTABLE, "__main__"):
                return True
        return False

    def _remove_files(self, statement: ast.stmt) -> None:
        """Those that it names, if it writes. Both the build and the page work in a copy."""
        codes, nodes = self._called_by(statement), self._reached(statement)
        texts = [ast.unparse(node) for node in nodes if isinstance(node, ast.Call)]
        texts += [f"{'('.join(code.co_names)}({code.co_consts})" for code in codes]
        if not any(map(WRITING.search, texts)):
            return
        names = {node.id for node in nodes if isinstance(node, ast.Name)}
        names |= {name for code in codes for name in code.co_names}
        texts += [ast.unparse(node) for name in names for node in self._origins.get(name, ())]
        texts += [repr(str(v)) for v in map(self._names.get, names) if isinstance(v, str | Path)]
        text = "\n".join(texts)
        words = {*re.findall(r"[\w./-]+\.\w+", text), *re.findall(r"[^'\n]+\.\w+(?=')", text)}
        words |= {stem + end for stem in re.findall(r"'([\w./ -]+)'", text) for end in ENDINGS}
        for word in words:
            with suppress(OSError, ValueError):
                # A bare name may have been joined to a folder's.
                for file in [Path(word), *(each / word for each in Path().iterdir())]:
                    if file.is_file() and file.resolve().is_relative_to(self._project):
                        file.unlink()


def _is_own(value: object) -> bool:
    """Whether it is a function or a class that a cell defined."""
    return isinstance(value, type | FunctionType) and value.__module__ == "__main__"


def _script(arguments: str) -> str:
    """The text of what `%run` was given. Of any but a script, nothing is known."""
    with suppress(OSError, ValueError, StopIteration):
        name = next(word for word in arguments.split() if word.endswith(".py"))
        return Path(name).read_text(encoding="utf-8").replace("%run", "#")  # or it might not end
    return "exec('')"
