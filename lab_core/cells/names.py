"""Which cells belong together, judged by the names that they read and write.

A doubt is settled by joining cells: that can cost time, but never gives a wrong output.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from symtable import SymbolTable, symtable

# State that cells share without naming it gets a name that no variable can have.
EVERYTHING = "<settings>"
RANDOM = "<random>"
SETTINGS = re.compile(r"\b(set_printoptions|seterr|filterwarnings|simplefilter|sys\.path|chdir)\b")
GLOBAL_RANDOM = re.compile(r"\brandom(\.(?!default_rng)[a-z]| import (?!default_rng)[a-z])")
FILE_NAME = re.compile(r"[\w/-]+\.[a-z]{2,7}")


@dataclass
class Names:
    reads: set[str] = field(default_factory=set)  # before the cell itself has set them
    writes: set[str] = field(default_factory=set)
    shares: set[str] = field(default_factory=set)  # files and the like, both read and written


@lru_cache(maxsize=512)
def names_in(code: str) -> Names:
    names = Names()
    try:
        tree = _Scoped().visit(ast.parse(code))
        _follow(tree.body, names, set())
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Names()  # running the cell will report it
    for node in ast.walk(tree):
        match node:
            case ast.Constant(str(text)) if len(text) < 200 and FILE_NAME.fullmatch(text):
                names.shares.add(text)
            case ast.alias("*"):
                names.shares.add(EVERYTHING)
    names.shares |= {RANDOM} if GLOBAL_RANDOM.search(code) else set()
    names.shares |= {EVERYTHING} if SETTINGS.search(code) else set()
    return names


def needed(earlier: Sequence[str], code: str) -> list[int]:
    """The places of the earlier cells that must run first, for `code` to act as in a notebook."""
    waiting = dict(enumerate(map(names_in, earlier)))
    own = names_in(code)
    reads, writes = {EVERYTHING, *own.reads, *own.shares}, set[str]()
    # A cell that only reads what a needed cell made is needed too: it may change it in place.
    while joining := [
        place
        for place, names in waiting.items()
        if (names.writes | names.shares) & reads or names.reads & writes
    ]:
        for names in map(waiting.pop, joining):
            reads |= names.reads | names.shares
            writes |= names.writes
    return [place for place in range(len(earlier)) if place not in waiting]


class _Scoped(ast.NodeTransformer):
    """Python merges a comprehension's variables into the table around it, but not a generator's."""

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp) -> ast.AST:
        return self.generic_visit(ast.GeneratorExp(node.elt, node.generators))

    visit_SetComp = visit_ListComp

    def visit_DictComp(self, node: ast.DictComp) -> ast.AST:
        pair = ast.Tuple([node.key, node.value], ast.Load())
        return self.generic_visit(ast.GeneratorExp(pair, node.generators))


def _follow(statements: Sequence[ast.stmt], names: Names, known: set[str]) -> None:
    """`known` holds the names that the cell has surely set by this point."""
    for statement in statements:
        match statement:
            case ast.For(target, values, body, otherwise):
                _follow([ast.Assign([target], values, lineno=0), *body], names, set(known))
                _follow(otherwise, names, set(known))
            case ast.With(items, body):
                _note(ast.With(items, [ast.Pass()], lineno=0), names, known)
                _follow(body, names, known)
            case ast.If(test, body, otherwise) | ast.While(test, body, otherwise):
                _note(ast.Expr(test), names, known)
                _follow(body, names, first := set(known))
                _follow(otherwise, names, second := set(known))
                known |= first & second
            case ast.Try() | ast.TryStar() | ast.Match() | ast.AnnAssign(value=None):
                _note(statement, names, set(known))
            case _:
                _note(statement, names, known)


def _note(statement: ast.stmt, names: Names, known: set[str]) -> None:
    table = symtable(ast.unparse(statement), "<cell>", "exec")
    writes = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    reads = {s.get_name() for s in table.get_symbols() if s.is_referenced()}
    if isinstance(statement, ast.AugAssign | ast.Delete):
        reads |= writes
    for inner in _inner_tables(table):
        reads |= {s.get_name() for s in inner.get_symbols() if s.is_global()}
        names.writes |= {s.get_name() for s in inner.get_symbols() if s.is_declared_global()}
    names.reads |= reads - known
    names.writes |= writes
    known |= writes


def _inner_tables(table: SymbolTable) -> Iterator[SymbolTable]:
    for child in table.get_children():
        yield child
        yield from _inner_tables(child)
