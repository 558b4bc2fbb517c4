"""Run a page's hidden Python once, in reading order, and work out its values and claims."""

import ast
import json
import re
from collections.abc import Iterator
from math import isfinite
from numbers import Real
from traceback import extract_tb
from typing import Any

import numpy as np

from builder.execute.tasks.requests import ask
from lab_core.cells.checks import Record
from lab_core.kit.display.numbers import SUPERSCRIPTS, rounded
from lab_core.kit.replies.canonical import canonical, restored
from lab_core.kit.replies.frames import Message


def evaluate(snippets: list[tuple[str, str]]) -> Iterator[Message]:
    """An answer for each kind and code. It lists the `runs` that the code made: lab and state."""
    runs: list[tuple[str, Message]] = []

    def run(lab: str, /, **values: object) -> Any:
        state = json.loads(canonical(values))
        answer = restored(ask({"op": "run", "lab": lab, "state": state}), Record)
        if "error" in answer:
            place = "{}:{}: ".format(*answer.crash) if answer.get("crash") else ""
            raise ValueError(place + answer.error)
        runs.append((lab, state))
        return answer.result

    names = {"np": np, "run": run}
    for kind, code in snippets:
        yield _answer(kind, code, names) | {"runs": runs}
        runs = []


def _answer(kind: str, code: str, names: dict[str, Any]) -> Message:
    try:
        if kind == "setup":
            exec(compile(code, "<setup>", "exec"), names)
            return {}
        if kind == "eval":
            return {"text": _formatted(code, names)}
        value = eval(f"({code})", names)
        if kind == "number":
            value = np.asarray(value).item()
            fit = type(value) in (int, float) and abs(value) < 1e300
            return {"number": value} if fit else {"error": f"it is {value!r}"}
        if not isinstance(value, bool | np.bool_):
            return {"error": f"a claim must be True or False, and {code} is {value!r}"}
        if value:
            return {}
        return {"error": f"this claim does not hold: {code}{_operands(code, names)}"}
    except SyntaxError as error:
        return {"error": f"SyntaxError: {error.msg}", "line": error.lineno}
    except (Exception, SystemExit) as error:
        lines = [f.lineno for f in extract_tb(error.__traceback__) if f.filename == "<setup>"]
        return {"error": f"{type(error).__name__}: {error}", "line": next(iter(lines), 1)}


def _operands(code: str, names: dict[str, Any]) -> str:
    """The values on each side of a failed comparison."""
    match ast.parse(f"({code})", mode="eval").body:
        case ast.Compare(left, _, others):
            sides = [ast.unparse(s) for s in (left, *others) if not isinstance(s, ast.Constant)]
            return "".join(f"; {side} is {eval(side, names)!s:.60}" for side in sides)
    return ""


def _formatted(field: str, names: dict[str, Any]) -> str:
    string: Any = ast.parse(f"f'''{{ {field}}}'''", mode="eval").body
    parsed = string.values[-1]
    value, spec = (
        eval(ast.unparse(part), names) if part else ""
        for part in (parsed.value, parsed.format_spec)
    )
    if parsed.conversion != -1:
        value = {"r": repr, "s": str, "a": ascii}[chr(parsed.conversion)](value)
    if isinstance(value, np.ndarray | np.number) and value.ndim == 0:
        value = value.item()
    if value is None or callable(value) or (isinstance(value, Real) and not isfinite(value)):
        raise ValueError(f"{field} is {value}, which is no value to print")
    if not spec and isinstance(value, float | complex):
        return rounded(value)
    if not isinstance(value, Real):
        return format(value, spec).encode(errors="replace").decode()
    text = re.sub(
        r"e([-+]\d+)$",
        lambda power: "×10" + str(int(power[1])).translate(SUPERSCRIPTS),
        format(value, spec),
    )
    return text.replace("-", "−")
