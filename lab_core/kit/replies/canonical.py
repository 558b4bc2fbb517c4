"""The one text of a result: sorted keys, shortest round-trip floats, no NaN or infinity."""

import json
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from math import isfinite
from typing import Any

COMPLEX = "complex"  # 1 + 2j is written {"complex": [1.0, 2.0]}


class BadResult(ValueError):
    """A value that has no canonical text."""


def canonical(value: object) -> str:
    try:
        return json.dumps(
            value, sort_keys=True, separators=(",", ":"), allow_nan=False, default=_plain
        )
    except (TypeError, ValueError) as error:
        raise BadResult(next(_faults(value, "", ()), str(error)).lstrip(".")) from None


def restored(text: str, record: Callable[[dict[str, Any]], Any]) -> Any:
    """The value of a canonical text, with `record` for each dict."""

    def restore(parts: dict[str, Any]) -> Any:
        match parts:
            case {"complex": [float(real), float(imaginary)]} if len(parts) == 1:
                return complex(real, imaginary)
        return record(parts)

    return json.loads(text, object_hook=restore)


def _plain(value: Any) -> object:
    if isinstance(value, complex):
        return {COMPLEX: [value.real, value.imag]}
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    if hasattr(value, "tolist") and type(plain := value.tolist()) is not type(value):
        return plain  # of NumPy's arrays and scalars
    raise TypeError(type(value).__name__)


def children(value: object, path: str) -> dict[str, object]:
    """The parts of a JSON value, by their paths."""
    if isinstance(value, dict):
        return {f"{path}.{key}": part for key, part in value.items()}
    if isinstance(value, list | tuple):
        return {f"{path}[{index}]": part for index, part in enumerate(value)}
    return {}


def _faults(value: object, path: str, holders: tuple[int, ...]) -> Iterator[str]:
    if id(value) in holders:
        yield f"{path} holds itself"
    elif isinstance(value, float | complex):
        if not (isfinite(value.real) and isfinite(value.imag)):
            yield f"{path} is not finite; give None and a reason instead"
    elif isinstance(value, dict) and not _can_be_keys([*value]):
        yield f"the keys of {path.lstrip('.')} must all be texts, or all Python's numbers"
    elif isinstance(value, dict | list | tuple):
        for place, part in children(value, path).items():
            yield from _faults(part, place, (*holders, id(value)))
    elif not isinstance(value, str | int | None):
        try:
            yield from _faults(_plain(value), path, (*holders, id(value)))
        except TypeError:
            yield (
                f"{path} is a {type(value).__name__}, which a result cannot hold; "
                "use numbers, text, None, arrays, lists, dicts or dataclasses"
            )


def _can_be_keys(keys: list[object]) -> bool:
    return any(all(isinstance(key, kind) for key in keys) for kind in (str, int | float))
