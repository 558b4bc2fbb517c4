"""A state's controls, as native HTML inputs."""

from bisect import bisect_left
from functools import lru_cache
from typing import Any

from lab_core.kit.display.markup import (
    UNREMEMBERED,
    button,
    escape,
    event,
    label_html,
    options,
    tag,
)
from lab_core.kit.display.tex import has_formula, vouched
from lab_core.kit.lab import Lab
from lab_core.kit.state.fields import Choice, Field, File, Number, Seed, Text, Toggle, write_number
from lab_core.kit.words import say

type Offered = tuple[Any, ...] | None

SLIDER_STEPS = 100


@vouched()  # only what the lab declares is drawn as a label here
def draw_controls[S](lab: Lab[S], state: S) -> str:
    shown: list[str] = []
    folded: list[str] = []
    for field in lab.schema.fields.values():
        if not field.common.get("hidden") and field.common.get("when", bool)(state):
            control = _control(field, *_showing(field, state))
            (folded if field.common.get("folded") else shown).append(control)
    if folded:
        summary = tag("summary", escape(say("lab.more")))
        shown.append(tag("details", summary + "".join(folded), data_key="(more)"))
    return "".join(shown) + _actions(lab, state) + _replay(lab, state)


def _showing(field: Field, state: Any) -> tuple[Any, Offered]:
    """All that a control takes from the state: its value, and its stops or its options."""
    value = getattr(state, field.name)
    match field:
        case File():
            return field.name_in and getattr(state, field.name_in), None
        case Number() if field.stops:
            return value, tuple(field.stops(state))
        case Text() if field.options:
            return value, tuple(dict(field.options(state)).items())
    return value, None


@lru_cache(maxsize=128)  # an edit leaves most controls as they were
def _control(field: Field, value: Any, offered: Offered) -> str:
    help_line = field.common.get("help")
    html = _inputs(field, value, offered) + (
        tag("small", label_html(help_line)) if help_line else ""
    )
    return tag("div", html, class_="control", data_key=field.name)


def _inputs(field: Field, value: Any, offered: Offered) -> str:
    sends = {"data_field": field.name, "data_event": event("set", field.name), **UNREMEMBERED}
    label = tag("span", label_html(field.label))
    if has_formula(field.label):  # browsers differ in the name that they make of MathML
        sends["aria_label"] = field.plain_label
    match field:
        case Number():
            box = tag(
                "input", type="text", inputmode=_keypad(field), value=field.write(value), **sends
            )
            if isinstance(field, Seed):
                return tag("label", label + box, class_="seed") + _reseed(field, value)
            slider = _slider(field, value, offered, sends)
            return tag("label", label + box, class_="slides") + slider + _player(field)
        case Toggle():
            return tag(
                "label",
                tag("input", type="checkbox", checked=value, **sends) + label,
                class_="toggle",
            )
        case Choice():
            return tag("label", label + tag("select", options(field.options, value), **sends))
        case File():
            return _file(field, value, label, sends)
        case Text() if offered is not None:
            return tag("label", label + tag("select", options(dict(offered), value), **sends))
    return tag("label", label + tag("input", type="text", value=field.write(value), **sends))


def _keypad(field: Number) -> str | None:
    """A phone's number pads have no minus sign, and may have a comma for a point."""
    return "numeric" if field.whole and field.low >= 0 else None


def _slider(field: Number, value: float, offered: Offered, sends: dict[str, str]) -> str:
    shared = {"type": "range", "aria_label": field.plain_label, **sends}
    if offered is None:
        step = field.step or f"{(field.high - field.low) / SLIDER_STEPS:.12g}"
        return tag(
            "input", min=field.low, max=field.high, step=step, value=field.write(value), **shared
        )
    stops = sorted(set(offered))
    return tag(
        "input",
        min=0,
        max=len(stops) - 1,
        value=min(bisect_left(stops, value), len(stops) - 1),
        aria_valuetext=field.write(value),
        data_stops=" ".join(map(write_number, stops)),
        **shared,
    )


def _player(field: Number) -> str:
    if not field.play:
        return ""
    back, forward = (
        button(sign, data_step=by, aria_label=say(f"field.{way}", label=field.plain_label))
        for sign, by, way in (("‹", "-1", "step_back"), ("›", "1", "step_forward"))
    )
    words = "".join(tag("span", escape(say(f"field.{word}"))) for word in ("play", "pause"))
    words += tag("span", escape(field.plain_label), class_="spoken")
    play = tag("button", words, type="button", data_play=field.play, data_seconds=field.seconds)
    return tag("div", back + play + forward, class_="player")


def _reseed(field: Seed, seed: int) -> str:
    # Far from the last seed, since simple generators start alike from neighbouring ones.
    another = (seed * 747796405 + 2891336453) & 0xFFFFFFFF
    return button(
        say("field.reseed"),
        aria_label=say("field.reseed_label", label=field.plain_label),
        data_event=event("set", field.name, str(another)),
    )


def _file(field: File, file_name: str, label: str, sends: dict[str, str]) -> str:
    picker = tag("input", type="file", data_event=event("file", field.name), data_limit=field.limit)
    hint = say("field.paste")
    paste = tag(
        "textarea",
        "",
        rows=2,
        placeholder=hint,
        **sends | {"aria_label": f"{field.plain_label}: {hint}"},
    )
    named = file_name and tag("small", escape(file_name), class_="file-name")
    return tag("label", label + picker) + paste + named


def _actions[S](lab: Lab[S], state: S) -> str:
    buttons = "".join(
        button(
            action.label,
            data_action=action.name,
            data_event=event("do", action.name),
            disabled=not action.when(state),
        )
        for action in lab.actions
        if action.label
    )
    return buttons and tag("div", buttons, class_="actions", data_key="(actions)")


def _replay[S](lab: Lab[S], state: S) -> str:
    steps = "".join(
        button(
            label,
            data_event=event("step", label),
            aria_current="step" if lab.schema.holds(state, changes) else None,
        )
        for label, changes in lab.replay.items()
    )
    play = button(say("lab.replay"), data_action="replay")
    group = {"role": "group", "aria_label": say("lab.replay"), "data_key": "(replay)"}
    return steps and tag("div", play + steps, class_="replay", **group)
