"""An author's assertions, held against a reader's code or against the state of a lab."""

import ast
import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from lab_core.kit.canonical import canonical
from lab_core.kit.catalog import find_lab
from lab_core.kit.fields import Choice, Field, Toggle
from lab_core.kit.frames import Message, Work, lab_and_state, quietly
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


def task(request: Message) -> Work:
    """Whether a lab's state, given as a link or as values, passes the tests."""
    lab, state = lab_and_state(request | {"lab": request["subject"]})
    result = yield from quietly(lab.compute(state))
    names = {"state": state, "result": _record(result), "run": _run}
    failure = first_failure(request["tests"], names)
    if request.get("compare"):
        return {"passed": failure is None}
    reply: Message = {"link": lab.schema.link(state), "passed": failure is None}
    reply["settings"] = [_setting(lab.schema.field(n), state) for n in request.get("describe", ())]
    if failure and failure.crash:
        cause = f"{type(failure.crash).__name__}: {failure.crash}"
        return reply | {"verdict": f"{failure.message} ({cause})", "test_line": failure.line}
    return reply | {"verdict": failure.message if failure else ""}


def _setting(field: Field, state: object) -> str:
    """A field and its value, in the words of its control."""
    value = getattr(state, field.name)
    if isinstance(field, Toggle):
        shown = say("checkpoint.on" if value else "checkpoint.off")
    else:
        shown = field.options[value] if isinstance(field, Choice) else field.write(value)
    return say("checkpoint.setting", label=field.label, value=shown)


def _run(lab: str, /, **state: object) -> Any:
    return _record(find_lab(lab).run(**json.loads(canonical(state))))


def _record(result: object) -> Any:
    return json.loads(canonical(result), object_hook=Record)
