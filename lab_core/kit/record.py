"""Frozen dataclasses that cost less to define, since the kit defines twenty while the reader waits.

`dataclass` compiles an initialiser, a repr, an equality and a hash for each class. These are
shared instead. A wrong keyword gets a list of the right ones.
"""

from collections.abc import Callable
from dataclasses import MISSING, dataclass, field, fields
from typing import Any, dataclass_transform

from lab_core.kit.options import only_options


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record[T](cls: type[T]) -> type[T]:
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would inspect its signature
    dataclass(frozen=True, init=False, repr=False, eq=False)(cls)
    methods = {"__repr__": _describe, "__eq__": _equals, "__hash__": _hash}
    for name, method in {"__init__": _initialiser(cls), **methods}.items():
        setattr(cls, name, method)
    return cls


def _initialiser(cls: Any) -> Callable[..., object]:
    parts, title = fields(cls), cls.__name__
    names = dict.fromkeys(part.name for part in parts)
    in_order = [part.name for part in parts if not part.kw_only]
    defaults = {part.name: part.default for part in parts if part.default is not MISSING}
    makers = {p.name: p.default_factory for p in parts if p.default_factory is not MISSING}

    def initialise(self: object, /, *values: object, **options: object) -> None:
        given = dict(zip(in_order, values, strict=False), **options)
        whole = defaults | {name: make() for name, make in makers.items()} | given
        if len(given) != len(values) + len(options):
            order = ", ".join(in_order) or "nothing"
            raise TypeError(f"{title} takes {order} without a name, and each value only once")
        if whole.keys() != names.keys():
            only_options(names, title, options)
            raise TypeError(f"{title} needs {', '.join(n for n in names if n not in whole)}")
        vars(self).update(whole)
        if hasattr(self, "__post_init__"):
            self.__post_init__()

    return initialise


def _values(self: Any) -> dict[str, object]:
    return {part.name: getattr(self, part.name) for part in fields(self)}


def _describe(self: object) -> str:
    values = ", ".join(f"{name}={value!r}" for name, value in _values(self).items())
    return f"{type(self).__name__}({values})"


def _equals(self: object, other: object) -> bool:
    return type(self) is type(other) and _values(self) == _values(other)


def _hash(self: object) -> int:
    return hash(tuple(_values(self).values()))
