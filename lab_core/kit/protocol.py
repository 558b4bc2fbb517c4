"""The one door into `lab_core`: a JSON request in, canonical replies out.

The builder calls it in CPython and the page calls it in Pyodide, which is why they can be compared.
"""

import dis
import json
from collections.abc import Generator, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from lab_core.kit.lab import Steps
from lab_core.kit.replies.canonical import BadResult, canonical
from lab_core.kit.state.fields import Refused
from lab_core.kit.state.private import NotKept
from lab_core.kit.words import SHIPPED_OVERRIDES, say, use_words

# Each takes the request and returns the reply, or is a generator of partial replies that does.
OPERATIONS = {
    "run": "lab_core.kit.replies.frames:run",
    "show": "lab_core.kit.replies.frames:show",
    "download": "lab_core.kit.replies.frames:download",
    "probe": "lab_core.kit.replies.frames:probe",
    "compare": "lab_core.kit.protocol:compare",
    "cell": "lab_core.cells.running:respond",
    "task": "lab_core.cells.tasks:task",
}

if Path(SHIPPED_OVERRIDES).exists():
    use_words(json.loads(Path(SHIPPED_OVERRIDES).read_bytes()))


def respond(request_text: str) -> Generator[str, None, str]:
    """Yield partial replies ("" is only a chance to give way), then return the final one."""
    request: Any = {}
    try:
        request = json.loads(request_text)
        module, function = OPERATIONS[request["op"]].split(":")
        steps = Steps(getattr(import_module(module), function)(request))
        for partial in steps:
            yield canonical(partial) if partial else ""
        return canonical(steps.result)
    except NotKept:
        return canonical({"resend": True})
    except Refused as refusal:
        return canonical({"error": str(refusal)})
    except (Exception, SystemExit) as error:
        return canonical(crash_report(error, _origin(error, request)))


def compare(request: dict[str, Any]) -> dict[str, Any]:
    from lab_core.kit.replies.causes import cause_of
    from lab_core.kit.replies.compare import first_difference

    found = first_difference(request["expected"], request["actual"], request["tolerance"])
    cause = found and say(f"cause.{cause_of(found.expected, found.actual)}")
    return {"difference": found, "cause": cause}


def _origin(error: BaseException, request: Any) -> list[tuple[str, int]]:
    """A fault in what a lab gave shows only after its function has returned, so name that one."""
    from lab_core.kit.catalog import find_lab

    with suppress(Exception):  # there may be no such lab, or it may be what failed
        lab = find_lab(request.get("subject") or request["lab"])
        makers = {"probe": [each for each in lab.probes if each.__name__ == request.get("name")]}
        [maker] = makers.get(request["op"], [lab.compute])
        code = (maker if isinstance(error, BadResult) else lab.view).__code__
        steps = dis.get_instructions(code)
        ends = {step.line_number for step in steps if step.opname == "RETURN_VALUE"}
        return [(code.co_filename, (len(ends) == 1 and ends.pop()) or code.co_firstlineno)]
    return []


def crash_report(error: BaseException, origin: Sequence[tuple[str, int]] = ()) -> dict[str, Any]:
    """The error, and the last line of the project's own labs that it passed through."""
    places = [*origin]
    trace = error.__traceback__
    while trace:
        places.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno))
        trace = trace.tb_next
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno or 1))
    folder = Path("labs").absolute()
    own = [
        [Path(file).absolute().relative_to(folder.parent).as_posix(), line]
        for file, line in places
        if Path(file).absolute().is_relative_to(folder)
    ]
    cause = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
    cause = cause.removeprefix(f"{BadResult.__name__}: ")
    return {"error": say("lab.crashed", cause=cause), "crash": own[-1] if own else None}
