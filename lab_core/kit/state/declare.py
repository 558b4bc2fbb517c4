"""How a lab declares its state: `degree: int = integer(2, 0, 8, label="Degree")`."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any, Unpack

from lab_core.kit.options import only_options
from lab_core.kit.state import fields
from lab_core.kit.state.fields import Common, Labels, Playable, plain

type Stops = Callable[[Any], Sequence[float]]

# The preferred numbers of each decade: even on a log scale, and short to read.
DECADE = ("1", "1.2", "1.5", "2", "2.5", "3", "4", "5", "6", "8")


def _checked[**P](shared: type) -> Callable[[Callable[P, Any]], Callable[P, Any]]:
    """Refuse an option that is neither the function's own nor among the shared ones."""

    def decorate(declare: Callable[P, Any]) -> Callable[P, Any]:
        code = declare.__code__
        own = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]

        @wraps(declare)
        def checked(*values: P.args, **options: P.kwargs) -> Any:
            only_options([*own, *shared.__annotations__], declare.__name__, options)
            return declare(*values, **options)

        return checked

    return decorate


def _declare(default: object, field: fields.Field) -> Any:
    if field.convert(plain(default)) is None:
        raise ValueError(f"the default must be {field.accepts()}, not {default!r}")
    return dataclasses.field(
        default_factory=lambda: field.check(default), metadata={"field": field}
    )


@_checked(Playable)
def number(
    default: float,
    low: float,
    high: float,
    *,
    step: float | None = None,
    stops: Stops | None = None,
    **common: Unpack[Playable],
) -> Any:
    """A slider with a number box. `stops(state)` lists the slider's positions, if uneven."""
    return _declare(default, fields.Number(low, high, False, step, stops, **common))


@_checked(Playable)
def integer(
    default: int, low: int, high: int, *, stops: Stops | None = None, **common: Unpack[Playable]
) -> Any:
    return _declare(default, fields.Number(low, high, True, 1, stops, **common))


def log_stops(low: float, high: float) -> list[float]:
    first, last = (int(f"{end:e}".split("e")[1]) for end in (low, high))
    values = (float(f"{lead}e{power}") for power in range(first, last + 1) for lead in DECADE)
    return [low, *(value for value in values if low < value < high), high]


@_checked(Playable)
def log_number(default: float, low: float, high: float, **common: Unpack[Playable]) -> Any:
    """A positive number on a logarithmic slider."""
    if low <= 0:
        raise ValueError("a log_number's range must be positive")
    return number(default, low, high, stops=lambda _: log_stops(low, high), **common)


@_checked(Common)
def seed(default: int, **common: Unpack[Common]) -> Any:
    """An unsigned 32-bit seed, with a button for another."""
    return _declare(default, fields.Seed(**common))


@_checked(Common)
def choice(default: str, options: Labels | Sequence[str], **common: Unpack[Common]) -> Any:
    """One of a few names; a mapping gives each its label."""
    labels = options if isinstance(options, Mapping) else {name: name for name in options}
    if not all(isinstance(name, str) for name in labels):
        raise TypeError('the options of a choice are texts, such as ["1", "2"]')
    return _declare(default, fields.Choice(labels, **common))


@_checked(Common)
def toggle(default: bool = False, **common: Unpack[Common]) -> Any:
    return _declare(default, fields.Toggle(**common))


@_checked(Common)
def text(
    default: str = "",
    *,
    limit: int = 1000,
    options: Callable[[Any], Labels] | None = None,
    **common: Unpack[Common],
) -> Any:
    return _declare(default, fields.Text(limit, options, **common))


@_checked(Common)
def file(
    *,
    limit: int = 20_000_000,
    decode: Callable[[bytes], str] = lambda data: data.decode("utf-8-sig"),
    name_in: str = "",
    **common: Unpack[Common],
) -> Any:
    """The text of the reader's own file; empty until they give one.

    `name_in` names a private text field that gets the file's name, or "" for pasted text.
    """
    return _declare("", fields.File(limit, decode, name_in, **common))


@_checked(Common)
def assignment(keys: Sequence[str], values: Sequence[str], **common: Unpack[Common]) -> Any:
    return _declare({}, fields.Assignment(keys, values, **common))


@_checked(Common)
def points(
    default: Sequence[tuple[float, float]],
    *,
    x: tuple[float, float],
    y: tuple[float, float],
    **common: Unpack[Common],
) -> Any:
    return _declare(default, fields.Points(x, y, **common))
