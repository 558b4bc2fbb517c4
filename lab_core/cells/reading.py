"""What can be told of code that has not run, and of the values that it names. See skipping.py."""

import ast
import gc
from collections.abc import Iterator
from numbers import Number
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, ModuleType

# Libraries whose functions and methods leave their arguments alone, with few exceptions.
GENTLE = {"builtins", "math", "numpy", "scipy", "pandas", "sklearn", "sympy", "statsmodels", "json"}
GENTLE |= {"IPython", "matplotlib", "mpl_toolkits", "seaborn", "plotly", "altair", "bokeh"}
CONSTANT = (Number, str, bytes, range, type(None))
CODE = (ModuleType, type, FunctionType, BuiltinFunctionType)


def running(node: ast.AST) -> Iterator[ast.AST]:
    """All of it but the bodies of the functions that it defines."""
    yield node
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        for child in ast.iter_child_nodes(node):
            yield from running(child)


def bound_by(node: ast.AST) -> Iterator[str]:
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
                yield from bound_by(child)


def origins(statement: ast.stmt) -> Iterator[tuple[str, ast.AST]]:
    """Each name that it sets, with the expression or definition that gives its value."""
    for node in running(statement):
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield node.name, node
            case ast.Assign(targets, value):
                yield from ((name, value) for target in targets for name in bound_by(target))
            case (
                ast.For(target, value)
                | ast.comprehension(target, value)
                | ast.NamedExpr(target, value)
                | ast.AnnAssign(target, _, ast.expr() as value)
                | ast.withitem(value, ast.expr() as target)
            ):
                yield from ((name, value) for name in bound_by(target))


def root_of(node: ast.AST) -> str:
    """The `a` of `a.b[0].c`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Starred):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def verb_of(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def gentle_imports(statement: ast.stmt) -> dict[str, str]:
    """The names that it takes from such libraries, each with the library."""
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return {}
    module = getattr(statement, "module", None)
    libraries = {each: (module or each.name).split(".")[0] for each in statement.names}
    return {
        name: top for each, top in libraries.items() if top in GENTLE for name in bound_by(each)
    }


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        yield from nested(constant) if isinstance(constant, CodeType) else ()


def assigned_by(code: CodeType) -> list[str]:
    from dis import get_instructions

    return [step.argval for step in get_instructions(code) if step.opname == "STORE_GLOBAL"]


def module_of(value: object) -> str:
    """The name of a module, or of the one that defines a function."""
    if isinstance(value, ModuleType):
        return value.__name__
    return str(value.__module__) if type(value) is FunctionType else ""


def library_of(value: object) -> str:
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0]
    kind = value if isinstance(value, CODE) else type(value)
    return "" if value is None else str(kind.__module__).partition(".")[0]


def parts(value: object, depth: int = 2) -> Iterator[object]:
    """The value and what it holds or is a view of, as far as those can change."""
    if type(value) is FunctionType and value.__module__ == "__main__":
        for cell in (value.__closure__ or ()) if depth else ():
            yield from parts(cell, depth)
    elif type(value) is BuiltinFunctionType and isinstance(value.__self__, list | dict | set):
        yield from parts(value.__self__, depth)
    if isinstance(value, (*CONSTANT, *CODE)):
        return
    if library_of(value) not in GENTLE or isinstance(value, list | tuple | dict | set | CellType):
        for held in gc.get_referents(value) if depth else ():
            yield from parts(held, depth - 1)
    elif type(value).__name__ == "ndarray":
        yield from parts(getattr(value, "base", None), 0)
    if not isinstance(value, tuple):
        yield value
