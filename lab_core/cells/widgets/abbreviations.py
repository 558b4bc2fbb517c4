"""The control that `interact` makes of each short form, such as (0, 10) or ["sin", "cos"]."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from enum import EnumType
from inspect import Parameter, signature
from numbers import Integral, Real
from typing import Any

from lab_core.cells.widgets.controls import (
    Checkbox,
    Control,
    Dropdown,
    FloatSlider,
    FloatText,
    IntSlider,
    IntText,
    Text,
    fixed,
)

NONE = Parameter.empty
OF_TYPE = {str: Text, bool: Checkbox, int: IntText, Integral: IntText, float: FloatText}
OF_TYPE |= {Real: FloatText}


def arguments_of(function: Callable[..., Any], given: dict[str, Any]) -> dict[str, Control | fixed]:
    """In the function's order. As in ipywidgets, a name that it does not take is passed over."""
    try:
        parameters = signature(function).parameters.values()
    except (TypeError, ValueError):  # some built-in functions do not tell
        return {name: _argument(name, short, short) for name, short in given.items()}
    found: dict[str, Control | fixed] = {}
    for each in parameters:
        if each.kind == each.VAR_KEYWORD:
            found |= {n: _argument(n, short, NONE) for n, short in given.items() if n not in found}
        elif each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            unsaid = each.annotation if each.default is NONE else each.default
            found[each.name] = _argument(each.name, given.get(each.name, unsaid), each.default)
    return found


def _argument(name: str, short: Any, default: object) -> Control | fixed:
    if isinstance(short, fixed):
        return short
    if short is NONE:
        raise ValueError(f"interact needs a range, a list or a default for {name}")
    control = short if isinstance(short, Control) else _of_one(short) or _of_many(short, default)
    if not control:
        advice = f"give a range, a list, or fixed(...) for a constant, not {short!r:.80}"
        raise ValueError(f"interact can make no control for {name}: {advice}")
    control.description = control.description or name
    return control


def _of_one(short: Any) -> Control | None:
    if isinstance(short, EnumType):
        return Dropdown(options={member.name: member for member in list[Any](short)})
    if isinstance(short, type):
        return OF_TYPE[short]() if short in OF_TYPE else None
    if isinstance(short, str | bool):
        return Text(str(short)) if isinstance(short, str) else Checkbox(short)
    return _around(short) if isinstance(short, Real) else None


def _around(number: Any) -> Control:
    low, high = sorted([-number, 3 * number]) if number else (0, 1)
    return _slider(number)(number, min=low, max=high)


def _of_many(short: Any, default: object) -> Control | None:
    if isinstance(short, tuple):
        is_range = len(short) in (2, 3) and all(isinstance(each, Real) for each in short)
        control = _of_range(*short) if is_range else None
    else:
        control = Dropdown(options=short) if isinstance(short, Iterable | Mapping) else None
    if control and default is not NONE:
        with suppress(Exception):  # a default that does not fit is passed over
            control.value = default
    return control


def _of_range(low: Any, high: Any, step: Any = None) -> Control:
    """It starts in the middle, or at the last step before that."""
    span = high - low
    middle = low + span / 2
    if not isinstance(middle, type(span)):
        middle = low + span // 2
    if low > high or (step is not None and step <= 0):
        raise ValueError("a range is (low, high) or (low, high, step), with a step above 0")
    if step is None:
        return _slider(low, high)(middle, min=low, max=high)
    middle = low + int((middle - low) / step) * step
    return _slider(low, high, step)(middle, min=low, max=high, step=step)


def _slider(*numbers: object) -> type[FloatSlider]:
    return IntSlider if all(isinstance(each, Integral) for each in numbers) else FloatSlider
