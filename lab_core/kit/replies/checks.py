"""What the build asks of a lab in CPython, for `verify` to ask again in the browser."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

from lab_core.kit.catalog import find_lab
from lab_core.kit.replies.frames import Message
from lab_core.kit.state.reachable import reachable_states

NUMERICS = Path(__file__).parents[2] / "numerics"


def show(name: str, **state: object) -> Message:
    return {"op": "show", "lab": name, "result": True, "every_value": True, **state}


def subject(request: Message) -> str:
    """What a request is about, for a person."""
    about = request.get("events") or request.get("state", request.get("link", request.get("name")))
    return f"{request['lab']} {(about if isinstance(about, str) else json.dumps(about))[:500]}"


def planned_checks(name: str, page: Sequence[Message | str] | None) -> list[tuple[str, Message]]:
    """Requests, each with who chose it: the page if it has states or links, or the lab and build.

    A state of the page that has private values loses them, since they must not be published.
    """
    if page is None:
        chosen = {"lab": _declared(name), "build": _reachable(name) + _pressed(name)}
        return [(source, request) for source in chosen for request in chosen[source]]
    return [_of_page(name, place) for place in page]


def _of_page(name: str, place: Message | str) -> tuple[str, Message]:
    if isinstance(place, str):
        return "page", show(name, link=place)
    public = {key: place[key] for key in place if key not in find_lab(name).schema.private}
    return "page" if public == place else "private", show(name, state=public)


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


def _pressed(name: str) -> list[Message]:
    """Where each button leads from the opening state, and the steps of a replay in turn."""
    lab = find_lab(name)
    opening = lab.schema.make({})
    buttons = [[["do", each.name]] for each in lab.actions if each.label and each.when(opening)]
    steps = [["step", label] for label in lab.replay]
    played = [steps[: last + 1] for last in range(len(steps))]
    return [show(name, state={}, events=events) for events in buttons + played]


class OutOfSteps(BaseException):
    """Passes the handlers of a lab's own errors."""


@cache
def _takes_steps(code: CodeType) -> bool:
    """Generator expressions and sources of data yield values, which are no measure of work."""
    folders = Path(code.co_filename).parents
    return NUMERICS in folders and NUMERICS / "data" not in folders and code.co_name != "<genexpr>"


@contextmanager
def at_most(steps: int) -> Iterator[None]:
    """End work after so many steps of `lab_core.numerics`, which are the same on any machine.

    A lab's own steps will not do, since it may yield by the clock.
    """
    monitoring, tool = sys.monitoring, sys.monitoring.PROFILER_ID

    def on_yield(code: CodeType, _: int, share: Any) -> object:
        nonlocal steps
        if not _takes_steps(code):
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
