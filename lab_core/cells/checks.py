"""Running an author's assertions, and saying which one failed."""

import ast
from dataclasses import dataclass
from typing import Any

import numpy as np

from lab_core.kit.words import say

TESTS_FILE = "<tests>"


class Record(dict[str, Any]):
    """A result's dict, whose keys are also attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"the result has no {name!r}, only {', '.join(self)}")
        return self[name]


@dataclass(frozen=True)
class Failure:
    message: str
    line: int
    crash: Exception | None  # unless an assertion merely did not hold


def first_failure(tests: str, names: dict[str, Any]) -> Failure | None:
    names = names | {"np": np}
    try:
        statements = ast.parse(tests, TESTS_FILE).body
    except SyntaxError as error:
        return Failure(f"SyntaxError: {error.msg}", error.lineno or 1, error)
    for statement in statements:
        try:
            exec(compile(ast.Module([statement], []), TESTS_FILE, "exec"), names)
        except MemoryError:
            raise
        except Exception as error:
            return _failure(error, statement)
    return None


def _failure(error: Exception, statement: ast.stmt) -> Failure:
    line, trace, in_tests = statement.lineno, error.__traceback__, False
    while trace:
        in_tests = trace.tb_frame.f_code.co_filename == TESTS_FILE
        line, trace = trace.tb_lineno if in_tests else line, trace.tb_next
    at_fault = [
        node
        for node in ast.walk(statement)
        if isinstance(node, ast.Assert | ast.Assign | ast.Expr)
        and node.lineno <= line <= (node.end_lineno or line)
    ]
    node = at_fault[-1] if at_fault else statement
    asserted = isinstance(error, AssertionError) and in_tests
    if asserted and str(error):
        return Failure(str(error), line, None)
    source = ast.unparse(node.test if isinstance(node, ast.Assert) else node)
    if asserted:
        return Failure(say("checkpoint.untrue", check=source), line, None)
    return Failure(say("checkpoint.crashed", check=source), line, error)
