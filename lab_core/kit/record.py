"""Frozen dataclasses that cost less to define, since the kit defines twenty while the reader waits.

`dataclass` compiles a repr, an equality and a hash for each class. These are shared instead.
A wrong keyword gets a list of the right ones.
"""

from dataclasses import dataclass, field, fields
from functools import wraps
from typing import Any, dataclass_transform

from lab_core.kit.options import only_options


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record[T](cls: type[T]) -> type[T]:
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would inspect its signature
    for name, method in {"__repr__": _describe, "__eq__": _equals, "__hash__": _hash}.items():
        setattr(cls, name, method)
    made: Any = dataclass(frozen=True, repr=False, eq=False)(cls)
    initialise = made.__init__

    @wraps(initialise)
    def with_known_options(self: Any, /, *values: object, **options: object) -> None:
        try:
            initialise(self, *values, **options)
        except TypeError:
            only_options([part.name for part in fields(self)], cls.__name__, options)
            raise

    made.__init__ = with_known_options
    return cls


def _values(self: Any) -> dict[str, object]:
    return {part.name: getattr(self, part.name) for part in fields(self)}


def _describe(self: object) -> str:
    values = ", ".join(f"{name}={value!r}" for name, value in _values(self).items())
    return f"{type(self).__name__}({values})"


def _equals(self: object, other: object) -> bool:
    return type(self) is type(other) and _values(self) == _values(other)


def _hash(self: object) -> int:
    return hash(tuple(_values(self).values()))
