"""Baking one lab: the frames that the page shows without Python, and the goldens."""

import html
import json
import re
from functools import cache
from typing import Any, NamedTuple

from builder.assets import Asset, cached_asset, packed_script
from builder.cache import fingerprint, remember
from builder.goldens import Golden, golden_file
from builder.oven import Oven, Request
from builder.versions import code_version

type Frame = dict[str, Any]

BUTTON_EVENT = re.compile(r'<button [^>]*data-event="([^"]*)"')


class Use(NamedTuple):
    """A state that the prose asks for: a lab's opening, a static figure, or a link to try."""

    kind: str
    state: dict[str, Any]


class BakedLab(NamedTuple):
    title: str
    tolerance: float | None
    frames: list[Frame]  # one for each use; it may hold an error instead
    script: Asset
    goldens: Asset


class LabFailure(Exception):
    """The lab could not be baked at all. Its one argument is the reply that says why."""


def bake_lab(name: str, uses: list[Use], oven: Oven) -> BakedLab:
    def show(link: str) -> Request:
        return {"op": "show", "lab": name, "link": link, "result": True}

    @cache
    def plan() -> Frame:
        reply = oven.ask({"op": "plan", "lab": name, "states": [use.state for use in uses]})
        return _sound(json.loads(reply))

    def links(*kinds: str) -> list[str]:
        pairs = zip(uses, plan()["asked"], strict=True)
        return [asked["link"] for use, asked in pairs if use.kind in kinds and "link" in asked]

    @cache
    def replies() -> dict[str, str]:
        wanted = dict.fromkeys([*links("lab", "lab-figure", "try"), *plan()["baked"]])
        return {link: oven.ask(show(link)) for link in wanted}

    def make_summary() -> bytes:
        frames = [
            json.loads(replies()[asked["link"]]) if "link" in asked else asked
            for asked in plan()["asked"]
        ]
        for use, frame in zip(uses, frames, strict=True):
            for part in ("result", "panels", "controls") if use.kind == "try" else ("result",):
                frame.pop(part, None)
        return json.dumps([plan()["title"], plan()["tolerance"], frames]).encode()

    def make_script() -> Asset:
        reachable = dict.fromkeys([*links("lab", "try"), *plan()["baked"]])
        frames = [json.loads(replies()[link]) for link in reachable]
        payload = _frame_table(name, [frame for frame in frames if "error" not in frame], oven)
        payload["references"] = {link: replies()[link] for link in links("lab")}
        return packed_script(f"frames-{name}", payload)

    def make_goldens() -> Asset:
        requests = [*map(show, replies()), *plan()["checks"]]
        goldens = [
            Golden(f"{name} {_subject(request)}", request, oven.ask(request), plan()["tolerance"])
            for request in requests
        ]
        for golden in goldens:
            if "crash" in (reply := json.loads(golden.reply)):
                raise LabFailure(reply | {"error": f"{reply['error']} (in {golden.name})"})
        return golden_file(name, goldens)

    code = code_version(__name__, "builder.assets", "builder.goldens")
    key = fingerprint(oven.key_of(name), name, json.dumps(uses, sort_keys=True), code)
    title, tolerance, frames = json.loads(remember("labs", key, make_summary))
    goldens = cached_asset(fingerprint(key, "goldens"), make_goldens)
    return BakedLab(title, tolerance, frames, cached_asset(key, make_script), goldens)


def _sound(reply: Frame) -> Frame:
    if "error" in reply:
        raise LabFailure(reply)
    return reply


def _subject(request: Request) -> str:
    subject = request.get("link") or request.get("name") or json.dumps(request["state"])
    return str(subject)[:200]


def _frame_table(name: str, frames: list[Frame], oven: Oven) -> dict[str, Any]:
    """Frames whose pieces of HTML stand once each, with the events that lead between them."""
    buttons = [
        [html.unescape(event) for part in _parts(frame) for event in BUTTON_EVENT.findall(part)]
        for frame in frames
    ]
    links = [frame["link"] for frame in frames]
    reply = oven.ask({"op": "transitions", "lab": name, "links": links, "buttons": buttons})
    # Panels of one name stand together, where compression finds how alike they are.
    named = [("", frame["controls"]) for frame in frames]
    named += [(panel, part) for frame in frames for panel, part in frame["panels"]]
    pieces = list(dict.fromkeys(part for _, part in sorted(named, key=lambda pair: pair[0])))
    place = {piece: index for index, piece in enumerate(pieces)}
    table = [
        {
            "link": frame["link"],
            "summary": frame["summary"],
            "controls": place[frame["controls"]],
            "panels": [[panel, place[part]] for panel, part in frame["panels"]],
            "leads": leads,
        }
        for frame, leads in zip(frames, _sound(json.loads(reply))["transitions"], strict=True)
    ]
    return {"pieces": pieces, "frames": table}


def _parts(frame: Frame) -> list[str]:
    return [frame["controls"], *(part for _, part in frame["panels"])]
