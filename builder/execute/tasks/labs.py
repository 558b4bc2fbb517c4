"""Baking one lab: the frames that the page shows without Python, and the goldens.

The last answer is the outcome, or the reply that tells why there is none. The others are signs of
life, each of which renews the worker's time.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from builder.assets import packed_script
from builder.execute.tasks.checks import lab_golden
from builder.execute.tasks.requests import ask
from builder.goldens import golden_file
from lab_core.kit.catalog import find_lab
from lab_core.kit.display.markup import formulas_in, label_html
from lab_core.kit.display.tex import label_text, vouched
from lab_core.kit.lab import Lab, Steps
from lab_core.kit.protocol import crash_report, respond
from lab_core.kit.replies.authorship import written_formulas
from lab_core.kit.replies.checks import show
from lab_core.kit.replies.events import apply_event, jump
from lab_core.kit.replies.frames import Message
from lab_core.kit.replies.plotted import SERIES
from lab_core.kit.state.fields import Refused

IMPURE = (
    "this lab gives two results for one state. It must not change a value outside `compute`, "
    "such as with `x *= 2`, read the clock, or draw random numbers without a seed from its state"
)


def frames(request: Message) -> Iterator[Message | None]:
    """`uses` has the kind and state of each place where the page shows the lab or links to it."""
    try:
        yield from _frames(request["lab"], request["uses"])
    except Refused as refusal:
        yield {"error": str(refusal)}
    except Exception as error:
        yield crash_report(error)


def _frames(name: str, uses: list[tuple[str, Message]]) -> Iterator[Message | None]:
    lab = find_lab(name)
    asked = [(kind, _linked(lab, state)) for kind, state in uses]
    baked = [("bake", _linked(lab, dict(state))) for state in lab.bake]
    for _, state in baked:
        if "error" in state:
            raise Refused(f"a state in the lab's `bake` list is refused: {state['error']}")
    links = [(kind, state["link"]) for kind, state in asked + baked if "link" in state]
    # A lab that remembers may reach a further state when one link in the text follows another.
    tried = [lab.schema.open(link, {}) for kind, link in links if kind == "try" and lab.on_jump]
    links += [("bake", lab.schema.link(jump(lab, one, other))) for one in tried for other in tried]
    goldens, drawn, replies = {}, {}, {}
    for link in dict.fromkeys(link for _, link in links):
        steps = Steps(respond(json.dumps(show(name, link=link, baking=True))))
        extras = {key: part for step in steps for key, part in json.loads(step or "{}").items()}
        replies[link] = steps.result
        goldens[link] = lab_golden(show(name, link=link), steps.result)
        drawn[link] = reply = extras | json.loads(steps.result)
        if "pictured" in reply:
            reply["panels"] = reply["pictured"]
        if "crash" in reply:
            yield reply | {"error": f"{reply['error']} (in {goldens[link].name})"}
            return
        yield None
    if any(ask(show(name, link=link)) != replies[link] for _, link in links[:1]):
        raise Refused(IMPURE)
    reachable = {link: drawn[link] for kind, link in links if kind != "lab-figure"}
    table = _frame_table(lab, [frame for frame in reachable.values() if "error" not in frame])
    table["references"] = {
        link: _reference(name, link, replies[link]) for kind, link in links if kind == "lab"
    }
    with_files = [link for link in drawn if drawn[link].get("downloads") or ("lab", link) in links]
    with vouched():
        title, title_html = label_text(lab.title), label_html(lab.title)
    stills = [html for frame in drawn.values() for _, html in frame.get("panels", ())]
    formulas = sorted({*formulas_in("".join([title_html, *table["pieces"], *stills]))})
    yield {
        "labels": {"title": title, "title_html": title_html, "formulas": formulas},
        "typesets": bool(
            formulas or written_formulas(lab)
        ),  # a state that is not baked may have one
        "settings": {"tolerance": lab.compared_within, "remembers": bool(lab.on_jump)},
        "frames": [_for_page(kind, drawn.get(state.get("link"), state)) for kind, state in asked],
        "with_files": [link for link in with_files if link != _linked(lab, {}).get("link")],
        "script": packed_script(f"frames-{name}", table),
        "goldens": golden_file(name, goldens.values()),
    }


def _reference(name: str, link: str, reply: str) -> str:
    """What the page checks itself against. Readers download it, so it has long plots in outline."""
    return ask(show(name, link=link, every_value=False)) if SERIES in reply else reply


def _linked(lab: Lab[Any], values: Message) -> Message:
    try:
        state = lab.schema.make(values)
        if private := [field for field in lab.schema.private if field in values]:
            raise Refused(f"{private[0]} is private, so only the reader can set it")
    except Refused as refusal:
        return {"error": str(refusal)}
    return {"link": lab.schema.link(state)}


def _for_page(kind: str, frame: Message) -> Message:
    if "error" in frame:
        return frame
    if kind == "lab-figure":
        return {"link": frame["link"], "panels": frame.get("stills", frame["panels"])}
    parts = ("link", "controls", "panels") if kind == "lab" else ("link",)
    return {part: frame[part] for part in parts}


def _frame_table(lab: Lab[Any], frames: list[Message]) -> Message:
    """Frames whose pieces of HTML stand once each, with the events that lead between them."""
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
        for frame, leads in zip(frames, _leads(lab, frames), strict=True)
    ]
    return {"pieces": pieces, "frames": table}


def _leads(lab: Lab[Any], frames: list[Message]) -> Iterator[list[tuple[Any, int | None]]]:
    """For each frame, the events that give another one, with that one's index.

    Links are listed only if they lead elsewhere than they say, with None if that is not baked.
    """
    schema = lab.schema
    states = [schema.open(frame["link"], {}) for frame in frames]
    places = {frame["link"]: index for index, frame in enumerate(frames)}
    edits = {
        ("set", name, field.write(getattr(state, name)))
        for name, field in schema.fields.items()
        for state in states
        if not field.common.get("hidden")
    }
    for state, frame in zip(states, frames, strict=True):
        buttons = [("do", each.name) for each in lab.actions if each.label and each.when(state)]
        leads: list[tuple[Any, int | None]] = [
            (("open", link), places.get(schema.link(after)))
            for link, place in places.items()
            if (after := jump(lab, state, states[place])) != states[place]
        ]
        steps = [("step", label) for label in lab.replay]
        for event in [*sorted(edits), *buttons, *steps, *frame.get("points", ())]:
            with suppress(Refused):
                after = apply_event(lab, state, event)
                kept = all(getattr(after, name) == getattr(state, name) for name in schema.private)
                if kept and (link := schema.link(after)) in places:
                    leads.append((event, places[link]))
        yield leads
