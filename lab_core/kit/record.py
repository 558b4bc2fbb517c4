"""Dataclasses that cost little to define, since the kit defines twenty while the reader waits."""

from dataclasses import dataclass, field, fields
from typing import Any, dataclass_transform


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record[T](cls: type[T]) -> type[T]:
    """A dataclass for which only `__init__` is compiled. The type checker keeps it frozen."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would inspect its signature
    cls.__repr__ = _describe  # type: ignore[method-assign]
    return dataclass(repr=False, eq=False)(cls)


def _describe(self: Any) -> str:
    values = (f"{part.name}={getattr(self, part.name)!r}" for part in fields(self))
    return f"{type(self).__name__}({', '.join(values)})"
