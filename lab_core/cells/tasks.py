"""The "task" request: an author's assertions, held against the state of a lab."""

import json
from typing import Any

from lab_core.cells.checks import Record, first_failure
from lab_core.kit.catalog import find_lab
from lab_core.kit.replies.canonical import canonical, restored
from lab_core.kit.replies.frames import Message, Work, lab_and_state, result_of
from lab_core.kit.state.fields import Choice, Field, Toggle
from lab_core.kit.words import say


def task(request: Message) -> Work:
    """Whether a lab's state, given as a link or as values, passes the tests."""
    lab, state = lab_and_state(request | {"lab": request["subject"]})
    result = yield from result_of(lab.compute(state))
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
    return say("checkpoint.setting", label=field.plain_label, value=shown)


def _run(lab: str, /, **state: object) -> Any:
    return _record(find_lab(lab).run(**json.loads(canonical(state))))


def _record(result: object) -> Any:
    return restored(canonical(result), Record)
