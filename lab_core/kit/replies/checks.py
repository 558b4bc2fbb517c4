"""What the build asks of a lab in CPython, for `verify` to ask again in the browser."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from types import CodeType
from typing import Any

from lab_core.kit.catalog import find_lab
from lab_core.kit.replies.frames import Message
from lab_core.kit.state.reachable import reachable_states

NUMERICS = str(Path(__file__).parents[2] / "numerics")


def show(name: str, **state: object) -> Message:
    return {"op": "show", "lab": name, "result": True, **state}


def subject(request: Message) -> str:
    """What a request is about, for a person."""
    about = request.get("link") or request.get("name") or json.dumps(request["state"])
    return f"{request['lab']} {about[:500]}"


def planned_checks(name: str, prose: Sequence[Message] | None) -> list[tuple[str, Message]]:
    """Requests, each with who chose it: the prose if it has states, or else the lab and the build.

    A state of the prose that has private values loses them, since they must not be published.
    """
    if prose is None:
        chosen = {"lab": _declared(name), "build": _reachable(name)}
        return [(source, request) for source in chosen for request in chosen[source]]
    private = find_lab(name).schema.private
    public = [{key: state[key] for key in state if key not in private} for state in prose]
    return [
        ("prose" if kept == state else "private", show(name, state=kept))
        for kept, state in zip(public, prose, strict=True)
    ]


def _declared(name: str) -> list[Message]:
    """What the lab itself wants compared, and what every lab must refuse."""
    lab = find_lab(name)
    mistyped = [{field: [None]} for field in lab.schema.fields]
    return [
        {"op": "run", "lab": name, "state": {}},
        *(show(name, state=state) for state in [*lab.goldens, *mistyped, {"?": 0}]),
        show(name, link="v0"),
        *({"op": "probe", "lab": name, "name": probe.__name__} for probe in lab.probes),
    ]


def _reachable(name: str) -> list[Message]:
    """The opening state and others that a reader can reach, each once."""
    schema = find_lab(name).schema
    distinct: dict[str, Message] = {}
    for values in [{}, *reachable_states(schema)]:
        whole = values
        with suppress(Exception):  # asking for it will tell why it cannot be made
            whole = schema.values(schema.make(values))
        distinct.setdefault(repr(whole), values)
    return [show(name, state=values) for values in distinct.values()]


class OutOfSteps(BaseException):
    """Passes the handlers of a lab's own errors."""


@contextmanager
def at_most(steps: int) -> Iterator[None]:
    """End work after so many steps of `lab_core.numerics`, which are the same on any machine.

    A lab's own steps will not do, since it may yield by the clock.
    """
    monitoring, tool = sys.monitoring, sys.monitoring.PROFILER_ID

    def on_yield(code: CodeType, _: int, share: Any) -> object:
        nonlocal steps
        if not code.co_filename.startswith(NUMERICS) or code.co_name == "<genexpr>":
            return monitoring.DISABLE
        steps -= share is not None
        if steps < 0:
            raise OutOfSteps
        return None

    monitoring.use_tool_id(tool, "labpress")
    monitoring.register_callback(tool, monitoring.events.PY_YIELD, on_yield)
    monitoring.set_events(tool, monitoring.events.PY_YIELD)
    try:
        yield
    finally:
        monitoring.set_events(tool, 0)
        monitoring.free_tool_id(tool)
