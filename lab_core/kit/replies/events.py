"""What each of a reader's gestures does to a state."""

from binascii import a2b_base64
from collections.abc import Sequence
from typing import Any

from lab_core.kit.lab import Lab
from lab_core.kit.plot.scales import Scale
from lab_core.kit.state.fields import File, Points, Refused, quoted
from lab_core.kit.words import say


class Unread(Refused):
    """A refused file. The one before it goes too, or its results would pass for the new one's."""

    def __init__(self, message: str, state: Any) -> None:
        super().__init__(message)
        self.state = state


def apply_event[S](lab: Lab[S], state: S, event: Sequence[Any]) -> S:
    schema = lab.schema
    match event:
        case ["open", str(link)]:
            return _open(lab, state, link, {})
        case ["open", str(link), dict(restored)]:
            return _open(lab, state, link, restored)
        case ["set", str(name), str(text)] if isinstance(field := schema.field(name), File):
            edited = schema.change(state, field.changes(text))
        case ["set", str(name), str(text)]:
            edited = schema.change(state, {name: schema.field(name).read(text)})
        case ["file", str(name), str(encoded), str(file_name)] if isinstance(
            field := schema.field(name), File
        ):
            try:
                text = field.load(a2b_base64(encoded))
            except (Refused, UnicodeError) as cause:
                emptied = lab.on_edit(state, schema.change(state, field.changes("", file_name)))
                raise Unread(say("field.unread", file=file_name, cause=cause), emptied) from None
            edited = schema.change(state, field.changes(text, file_name))
        case ["step", str(label)] if label in lab.replay:
            edited = schema.change(state, lab.replay[label])
        case ["do", name, *texts] if found := [a for a in lab.actions if a.name == name]:
            edited = found[0].apply(state, *texts)
        case ["drag", str(name), int(index), x_scale, y_scale, across, up] if isinstance(
            box := schema.field(name), Points
        ):
            points = list(getattr(state, name))
            x, y = Scale(*x_scale).value_at(across), Scale(*y_scale).value_at(up)
            points[index] = _clamp(x, *box.x), _clamp(y, *box.y)
            edited = schema.change(state, {name: points})
        case _:
            raise Refused(say("lab.unknown_event", event=quoted(event)))
    followed = lab.on_edit(state, edited)
    return schema.make(schema.values(followed))  # what an action made is checked too


def jump[S](lab: Lab[S], before: S, after: S) -> S:
    """Where a link or an Undo that names `after` really leads."""
    followed = lab.on_jump(before, after) if lab.on_jump else after
    return after if followed == after else lab.schema.make(lab.schema.values(followed))


def _open[S](lab: Lab[S], state: S, link: str, restored: dict[str, object]) -> S:
    """A link leaves private fields be. An Undo restores them, and None stands for a default."""
    private = {name: getattr(state, name) for name in lab.schema.private} | restored
    given = {name: value for name, value in private.items() if value is not None}
    return jump(lab, state, lab.schema.open(link, given))


def _clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
