"""The names and settings that cells share."""

import ast
import builtins
import random
import sys
import warnings
from contextlib import ExitStack, chdir
from contextvars import Context
from types import ModuleType
from typing import Any

import numpy as np

from lab_core.cells.outputs import display
from lab_core.cells.tracebacks import file_of


class Notebook:
    """Cells that have run in order. It is kept, so that the next cell need not repeat them."""

    def __init__(self, seeded: bool) -> None:
        self.seeded = seeded
        self.cells: dict[str, str] = {}
        self.failed: dict[str, str] = {}
        self.module = ModuleType("__main__")
        self.names: dict[str, Any] = vars(self.module)
        self.names["__builtins__"] = vars(builtins) | {"display": display}
        self.context = Context()  # where NumPy and decimal keep their settings
        self._randomness_set = False
        self._settings = ExitStack()
        self._settings.enter_context(warnings.catch_warnings())
        self._settings.enter_context(chdir("."))
        self._settings.callback(setattr, sys, "path", list(sys.path))
        warnings.simplefilter("default")

    def leads_to(self, cells: dict[str, str], seeded: bool) -> bool:
        done = list(self.cells.items())
        return seeded == self.seeded and done == list(cells.items())[: len(done)]

    def close(self) -> None:
        self._settings.close()
        self.names.clear()

    def run(self, name: str, code: str) -> None:
        self.cells[name] = code
        self.set_randomness(code)
        body = ast.parse(code, file_of(name)).body
        last = body.pop() if body and _is_shown(body[-1], code) else None
        exec(compile(ast.Module(body, []), file_of(name), "exec"), self.names)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), file_of(name), "eval"), self.names)
            if value is not None:
                display(value)

    def set_randomness(self, code: str) -> None:
        """Only for code that asks: numpy.random is a download of its own in the page."""
        if self._randomness_set or "random" not in code:
            return
        self._randomness_set = True
        seed = 0 if self.seeded else None
        random.seed(seed)
        np.random.seed(seed)
        if self.seeded:  # where `default_rng()` gets its entropy
            module = vars(np.random.bit_generator)
            self._settings.callback(module.update, randbits=module["randbits"])
            module["randbits"] = random.Random(0).getrandbits


def _is_shown(statement: ast.stmt, code: str) -> bool:
    if not isinstance(statement, ast.Expr):
        return False
    line = code.split("\n")[(statement.end_lineno or 1) - 1].encode()
    return not line[statement.end_col_offset :].lstrip().startswith(b";")
