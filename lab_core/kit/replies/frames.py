"""The lab requests of the protocol. A frame is all that the page shows of one state."""

from binascii import b2a_base64, crc32
from collections.abc import Callable, Generator
from time import monotonic
from typing import Any

from lab_core.kit.catalog import find_lab
from lab_core.kit.display.panels import Download, Note, Panel
from lab_core.kit.lab import Lab, Steps
from lab_core.kit.replies.authorship import labels_of
from lab_core.kit.replies.contents import by_content
from lab_core.kit.replies.controls import draw_controls
from lab_core.kit.replies.events import Unread, apply_event
from lab_core.kit.replies.plotted import plotted
from lab_core.kit.replies.views import panels_of, point_events
from lab_core.kit.state.fields import Unusable
from lab_core.kit.state.private import private_values

type Message = dict[str, Any]
type Work = Generator[Message | None, None, Message]

REDRAW_SECONDS = 0.15  # between drawings of a partial result, which take time from the work


def run(request: Message) -> Work:
    lab, state = lab_and_state(request)
    result = yield from result_of(lab.compute(state))
    return {"result": result}


def show(request: Message) -> Work:
    lab, before = lab_and_state(request)
    state, unread = before, ""
    try:
        for event in request.get("events", []):
            state = apply_event(lab, state, event)
    except Unread as refusal:
        state, unread = refusal.state, str(refusal)
    frame: Message = {"link": lab.schema.link(state), "controls": draw_controls(lab, state)}
    if changed := [n for n in lab.schema.private if getattr(state, n) != getattr(before, n)]:
        frame["private"] = {name: getattr(state, name) for name in changed}
    if unread:
        return frame | _draw(lab, state, _instead(Unusable(unread)))
    try:
        unwatched = "files_but" in request  # a check, whose course must not depend on the clock
        work = result_of(lab.compute(state)) if unwatched else _with_progress(lab, state, frame)
        result = yield from work
    except Unusable as reason:
        shown = _instead(reason)
        return frame | (yield from by_content(_draw(lab, state, shown), shown, request))
    shown = panels_of(lab, state, result)
    if request.get("baking"):  # apart from the reply, which must be the one that the page gets
        with labels_of(lab, state):
            stills = [[panel.name, panel.still()] for panel in shown]
        yield {
            "stills": stills,
            "points": point_events(shown),
            "downloads": any(isinstance(panel, Download) for panel in shown),
        }
    frame |= yield from by_content(_draw(lab, state, shown), shown, request)
    frame |= {"result": result} if request.get("result") else {}
    if request.get("result") and lab.compared_within:
        frame["plotted"] = plotted(shown, request.get("every_value", False))
    if "files_but" in request:  # `verify` wants the downloads too, but a plot's own only once
        with labels_of(lab, state):
            frame["files"] = {
                name: _to_compare(name, make, panel.name in frame.get("plotted", ()))
                for panel in shown
                for name, make in panel.files().items()
                if not (panel.is_drawing and name in request["files_but"])
            }
    return frame


def download(request: Message) -> Work:
    lab, state = lab_and_state(request)
    result = yield from result_of(lab.compute(state))
    shown = panels_of(lab, state, result)
    files = {name: make for panel in shown for name, make in panel.files().items()}
    with labels_of(lab, state):
        file = _made(request["name"], files[request["name"]])
    if isinstance(file, str):
        return {"text": file}
    return {"base64": b2a_base64(file, newline=False).decode()}


def _made(name: str, make: Callable[[], object]) -> str | bytes:
    file = make()
    if not isinstance(file, str | bytes | bytearray | memoryview):
        raise TypeError(f"the download {name} must be text or bytes, not a {type(file).__name__}")
    return file if isinstance(file, str) else bytes(file)


def _to_compare(name: str, make: Callable[[], object], by_content: bool) -> object:
    file = _made(name, make)
    if by_content and not name.endswith(".csv"):  # it is the drawing again, in another form
        return None
    return file if isinstance(file, str) else {"bytes": len(file), "checksum": crc32(file)}


def probe(request: Message) -> Message:
    probes = {probe.__name__: probe for probe in find_lab(request["lab"]).probes}
    return {"result": probes[request["name"]]()}


def lab_and_state(request: Message) -> tuple[Lab[Any], Any]:
    lab = find_lab(request["lab"])
    if "link" in request:
        return lab, lab.schema.open(request["link"], private_values(request))
    return lab, lab.schema.make(request.get("state", {}))


def _draw[S](lab: Lab[S], state: S, shown: list[Panel]) -> Message:
    with labels_of(lab, state):
        return {
            "panels": [[panel.name, panel.html()] for panel in shown],
            "summary": " ".join(filter(None, (panel.announcement() for panel in shown))),
        }


def _instead(reason: Unusable) -> list[Panel]:
    return [*reason.panels] or [Note(str(reason), "warning")]


def result_of(outcome: object) -> Generator[None, None, object]:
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
            shown = [panel.unfinished() for panel in panels_of(lab, state, step.result)]
            yield {"progress": step.fraction} | _draw(lab, state, shown)
            drawn = monotonic()
    return steps.result
