"""The lab requests of the protocol. A frame is all that the page shows of one state."""

from collections import Counter
from collections.abc import Generator, Iterable
from dataclasses import replace
from time import monotonic
from typing import Any

from lab_core.kit.catalog import find_lab
from lab_core.kit.controls import draw_controls
from lab_core.kit.events import apply_event
from lab_core.kit.fields import Points, Unusable
from lab_core.kit.lab import Lab, Steps
from lab_core.kit.panels import Note, Panel
from lab_core.kit.plot.figure import Plot
from lab_core.kit.plot.handles import Buttons, Draggable, Pick
from lab_core.kit.private import private_values

type Message = dict[str, Any]
type Work = Generator[Message | None, None, Message]

REDRAW_SECONDS = 0.15  # between drawings of a partial result, which take time from the work


def run(request: Message) -> Work:
    lab, state = lab_and_state(request)
    result = yield from quietly(lab.compute(state))
    return {"result": result}


def show(request: Message) -> Work:
    lab, before = lab_and_state(request)
    state = before
    for event in request.get("events", []):
        state = apply_event(lab, state, event)
    frame: Message = {"link": lab.schema.link(state), "controls": draw_controls(lab, state)}
    if changed := [n for n in lab.schema.private if getattr(state, n) != getattr(before, n)]:
        frame["private"] = {name: getattr(state, name) for name in changed}
    try:
        result = yield from _with_progress(lab, state, frame)
    except Unusable as reason:
        return frame | {
            "panels": [["", Note(str(reason), "warning").html()]],
            "summary": str(reason),
        }
    return frame | _draw(lab, state, result) | ({"result": result} if request.get("result") else {})


def download(request: Message) -> Work:
    lab, state = lab_and_state(request)
    result = yield from quietly(lab.compute(state))
    files = {name: make for p in panels(lab, state, result) for name, make in p.files().items()}
    return {"text": files[request["name"]]()}


def probe(request: Message) -> Message:
    probes = {probe.__name__: probe for probe in find_lab(request["lab"]).probes}
    return {"result": probes[request["name"]]()}


def panels[S](lab: Lab[S], state: S, result: object) -> list[Panel]:
    view = lab.view(state, result)
    shown: list[Panel] = []
    plots: Counter[str] = Counter()
    for panel in view if isinstance(view, Iterable) else [view]:
        if isinstance(panel, Plot):
            _check_handles(lab, panel)
            plots[panel.name] += 1
            if plots[panel.name] > 1:  # its files go by its name
                panel = replace(panel, name=f"{panel.name}-{plots[panel.name]}")
        if isinstance(panel, Panel):
            shown.append(panel)
        elif panel is not None or view is None:
            raise TypeError(
                f"view gave a {type(panel).__name__}, but must return or yield panels "
                "such as Plot([Line(x, y)]) and Note(text)"
            )
    return shown


def _check_handles[S](lab: Lab[S], plot: Plot) -> None:
    """Otherwise a wrong name would show only under a reader's hand."""
    for mark in plot.marks:
        if isinstance(mark, Draggable | Pick):
            field = lab.schema.field(mark.field)
            if isinstance(mark, Draggable) and not isinstance(field, Points):
                raise TypeError(f"Draggable needs a points() field, and {mark.field} is not one")
        elif isinstance(mark, Buttons):
            name = mark.action.__name__
            if all(action.name != name for action in lab.actions):
                raise ValueError(f"Buttons needs Action({name}) among the lab's actions")


def lab_and_state(request: Message) -> tuple[Lab[Any], Any]:
    lab = find_lab(request["lab"])
    if "link" in request:
        return lab, lab.schema.open(request["link"], private_values(request))
    return lab, lab.schema.make(request.get("state", {}))


def _draw[S](lab: Lab[S], state: S, result: object) -> Message:
    shown = panels(lab, state, result)
    return {
        "panels": [[panel.name, panel.html()] for panel in shown],
        "summary": " ".join(filter(None, (panel.announcement() for panel in shown))),
    }


def quietly(outcome: object) -> Generator[None, None, object]:
    """The result of a `compute`, with a chance to give way at each of its steps."""
    steps = Steps(outcome)
    for _ in steps:
        yield None
    return steps.result


def _with_progress[S](
    lab: Lab[S], state: S, frame: Message
) -> Generator[Message | None, None, object]:
    steps, drawn = Steps(lab.compute(state)), monotonic()
    for count, step in enumerate(steps):
        if count == 0:  # work that ends without a step needs no trip to the page
            yield frame | {"progress": 0}  # from here on, newer input can take over
        if step is None:
            yield None
        elif step.result is None or monotonic() - drawn < REDRAW_SECONDS:
            yield {"progress": step.fraction}
        else:
            yield {"progress": step.fraction} | _draw(lab, state, step.result)
            drawn = monotonic()
    return steps.result
