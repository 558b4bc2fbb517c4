"""What to bake for a lab, and which gestures lead from one baked state to another."""

import json
from typing import Any

from lab_core.kit.catalog import find_lab
from lab_core.kit.replies.events import apply_event
from lab_core.kit.replies.frames import Message
from lab_core.kit.state.fields import Refused


def plan(request: Message) -> Message:
    """The links of the states that the prose asks for, and all else that the lab wants checked."""
    name = request["lab"]
    lab = find_lab(name)
    schema = lab.schema

    def linked(values: Any) -> Message:
        try:
            state = schema.make(values)
            if private := [field for field in schema.private if field in values]:
                raise Refused(f"{private[0]} is private, so only the reader can set it")
        except Refused as refusal:
            return {"error": str(refusal)}
        return {"link": schema.link(state)}

    baked = [linked(dict(values)) for values in lab.bake]
    for state in baked:
        if "error" in state:
            raise Refused(f"a state in the lab's `bake` list is refused: {state['error']}")
    mistyped = [{field: [None]} for field in schema.fields]
    show = {"op": "show", "lab": name, "result": True}
    return {
        "title": lab.title,
        "tolerance": lab.tolerance,
        "asked": [linked(values) for values in request["states"]],
        "baked": [state["link"] for state in baked],
        "checks": [
            {"op": "run", "lab": name, "state": {}},
            *({**show, "state": state} for state in [*lab.goldens, *mistyped, {"?": 0}]),
            {**show, "link": "v0"},
            *({"op": "probe", "lab": name, "name": probe.__name__} for probe in lab.probes),
        ],
    }


def transitions(request: Message) -> Message:
    """For each baked link, the events that give another one, with that one's index."""
    lab = find_lab(request["lab"])
    schema, links = lab.schema, request["links"]
    states = [schema.open(link, {}) for link in links]
    places = {link: index for index, link in enumerate(links)}
    edits = {
        json.dumps(["set", name, field.write(getattr(state, name))])
        for name, field in schema.fields.items()
        for state in states
        if not field.common.get("hidden")
    }
    table = []
    for state, buttons in zip(states, request["buttons"], strict=True):
        leads = []
        for event in map(json.loads, sorted(edits | set(buttons))):
            try:
                after = apply_event(lab, state, event)
            except Refused:
                continue
            if all(getattr(after, name) == getattr(state, name) for name in schema.private):
                leads.append([event, places.get(schema.link(after))])
        table.append([lead for lead in leads if lead[1] is not None])
    return {"transitions": table}
