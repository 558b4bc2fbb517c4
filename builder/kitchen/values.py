"""Run the prose's hidden Python, and work out its values and claims."""

import ast
import json
import re
from math import isfinite
from numbers import Real
from traceback import extract_tb
from typing import Any

import numpy as np

from builder.cache import fingerprint, remember
from lab_core.cells.checks import Record
from lab_core.kit.display.numbers import SUPERSCRIPTS, rounded
from lab_core.kit.lab import finish
from lab_core.kit.protocol import respond
from lab_core.kit.replies.canonical import canonical
from lab_core.kit.replies.frames import Message


def evaluate(request: Message) -> Message:
    def run(lab: str, /, **state: object) -> Any:
        text = canonical({"op": "run", "lab": lab, "state": state})
        key = fingerprint(request["lab_keys"].get(lab) or canonical(request["lab_keys"]), text)
        reply = remember("results", key, lambda: finish(respond(text)).encode())
        answer = json.loads(reply, object_hook=Record)
        if "error" in answer:
            raise ValueError(answer.error)
        return answer.result

    names = {"np": np, "run": run}
    return {"answers": [_answer(kind, code, names) for kind, code in request["pieces"]]}


def _answer(kind: str, code: str, names: dict[str, Any]) -> Message:
    try:
        if kind == "setup":
            exec(compile(code, "<setup>", "exec"), names)
            return {}
        if kind == "eval":
            return {"text": _formatted(code, names)}
        holds = eval(f"({code})", names)
        if not isinstance(holds, bool | np.bool_):
            return {"error": f"a claim must be True or False, and {code} is {holds!r}", "line": 1}
        if holds:
            return {}
        return {"error": f"this claim does not hold: {code}{_operands(code, names)}", "line": 1}
    except SyntaxError as error:
        return {"error": f"SyntaxError: {error.msg}", "line": error.lineno or 1}
    except Exception as error:
        frames = [frame for frame in extract_tb(error.__traceback__) if frame.filename == "<setup>"]
        line = frames[0].lineno if frames and kind == "setup" else 1
        return {"error": f"{type(error).__name__}: {error}", "line": line}


def _operands(code: str, names: dict[str, Any]) -> str:
    """The values on each side of a failed comparison."""
    match ast.parse(f"({code})", mode="eval").body:
        case ast.Compare(left, _, others):
            sides = [ast.unparse(s) for s in (left, *others) if not isinstance(s, ast.Constant)]
            return "".join(f"; {side} is {eval(side, names)!s:.60}" for side in sides)
    return ""


def _formatted(field: str, names: dict[str, Any]) -> str:
    try:
        expression, spec = compile(f"({field})", "<eval>", "eval"), ""
    except SyntaxError:
        code, _, spec = field.rpartition(":")
        expression = compile(f"({code or field})", "<eval>", "eval")
    value = eval(expression, names)
    if value is None or (isinstance(value, Real) and not isfinite(value)):
        raise ValueError(f"{field} is {value}, which is no value to print")
    if not isinstance(value, Real):
        return format(value, spec)
    if not spec and isinstance(value, float):
        return rounded(value)
    text = re.sub(
        r"e([-+]\d+)$",
        lambda power: "×10" + str(int(power[1])).translate(SUPERSCRIPTS),
        format(value, spec),
    )
    return text.replace("-", "−")
