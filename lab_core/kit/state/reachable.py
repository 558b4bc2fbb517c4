"""States that a reader can reach, for the build to try: ends, choices, corners and random ones."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from lab_core.kit.state.fields import Assignment, Choice, Field, Number, Points, Text, Toggle
from lab_core.kit.state.schema import Schema

type Values = dict[str, Any]

RANDOM_STATES = 6


def reachable_states(schema: Schema[Any]) -> Iterator[Values]:
    """Always the same ones. A lab may refuse some, since it may tie its fields together."""
    changes = [{name: end} for name in schema.fields for end in _ends_at(schema, name, {})]
    # Choices come first, while there is time: they are what leads to other files and modules.
    for name in sorted(schema.fields, key=lambda name: isinstance(schema.fields[name], Number)):
        start = _where_shown(schema, name, changes)
        yield from (start | {name: end} for end in _ends_at(schema, name, start))
    yield _combined(schema, lambda field, state: _ends(field, state)[:1])
    yield _combined(schema, lambda field, state: _ends(field, state)[-1:])
    random = Random(0)
    for _ in range(RANDOM_STATES):
        yield _combined(schema, lambda field, state: _at_random(field, state, random))


def _state(schema: Schema[Any], values: Values) -> Any:
    """The opening state stands in for one that cannot be made. Trying that one will tell why."""
    try:
        return schema.make(values)
    except Exception:
        return schema.make({})


def _where_shown(schema: Schema[Any], name: str, changes: list[Values]) -> Values:
    """A field with `when` may have no effect until another is changed."""
    shown = schema.fields[name].common.get("when", bool)
    return next((start for start in [{}, *changes] if _ask(shown, _state(schema, start))), {})


def _ask(question: Callable[[Any], Any] | None, state: Any) -> Any:
    """The lab's own `when`, `stops` or `options`. If that fails, so will drawing the state."""
    try:
        return question(state) if question else ()
    except Exception:
        return ()


def _combined(schema: Schema[Any], pick: Callable[[Field, Any], list[Any]]) -> Values:
    values: Values = {}
    for name, field in schema.fields.items():
        for value in pick(field, _state(schema, values)):
            values[name] = value
    return values


def _ends_at(schema: Schema[Any], name: str, start: Values) -> list[Any]:
    return _ends(schema.fields[name], _state(schema, start))


def _ends(field: Field, state: Any) -> list[Any]:
    match field:
        case Number():
            return [field.low, field.high]
        case Toggle():
            return [False, True]
        case Choice():
            return list(field.options)
        case Text():
            return list(_ask(field.options, state)) or [""]
        case Assignment():
            return [dict.fromkeys(field.keys, value) for value in field.values]
        case Points():
            others = [list(point) for point in getattr(state, field.name)[1:]]
            return [[[x, y], *others] for x in field.x for y in field.y]
    return []


def _at_random(field: Field, state: Any, random: Random) -> list[Any]:
    """One value that the field's control offers, or none."""
    match field:
        case Number() if stops := list(_ask(field.stops, state)):
            return [field.read(field.write(random.choice(stops)))]
        case Number() if field.whole:
            return [random.randint(int(field.low), int(field.high))]
        case Number():
            step = field.step or (field.high - field.low) / 100 or 1
            value = field.low + step * random.randint(0, int((field.high - field.low) / step))
            return [min(max(float(f"{value:.12g}"), field.low), field.high)]
        case Assignment():
            return [
                {key: random.choice(field.values) for key in field.keys if random.random() < 0.3}
            ]
        case Points():
            points = getattr(state, field.name)
            return [[[random.uniform(*field.x), random.uniform(*field.y)] for _ in points]]
        case Text() if not field.options:
            return []
    return random.sample(ends := _ends(field, state), min(1, len(ends)))
