"""The one text of a result: sorted keys, shortest round-trip floats, no NaN or infinity."""

import json
from dataclasses import fields, is_dataclass
from math import isfinite
from typing import Any


def canonical(value: object) -> str:
    try:
        return json.dumps(
            value, sort_keys=True, separators=(",", ":"), allow_nan=False, default=_plain
        )
    except ValueError:
        place = _first_non_finite(json.loads(json.dumps(value, default=_plain)), "").lstrip(".")
        raise ValueError(f"{place} is not finite; give None and a reason instead") from None


def _plain(value: Any) -> object:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        return value.tolist()
    raise TypeError(
        f"a result cannot hold a {type(value).__name__}; "
        "use real numbers, text, None, arrays, lists, dicts or dataclasses"
    )


def children(value: object, path: str) -> dict[str, object]:
    """The parts of a JSON value, by their paths."""
    if isinstance(value, dict):
        return {f"{path}.{key}": part for key, part in value.items()}
    if isinstance(value, list):
        return {f"{path}[{index}]": part for index, part in enumerate(value)}
    return {}


def _first_non_finite(value: object, path: str) -> str:
    if isinstance(value, float) and not isfinite(value):
        return path
    places = (_first_non_finite(part, place) for place, part in children(value, path).items())
    return next(filter(None, places), "")
