"""The wheels that a project names, with those that they need from the index."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from builder.runtime.downloads import Pin, pinned_wheels

if TYPE_CHECKING:
    from builder.runtime.wheel import Wheel


class Named(NamedTuple):
    """What the `packages` setting comes to."""

    pins: Sequence[Pin] = ()
    own: Mapping[str, Path] = {}  # the project's own wheels, by hash
    needed: Sequence[str] = ()  # of Pyodide's packages

    def wheels(self) -> "list[Wheel]":
        from builder.runtime.wheel import Wheel

        fetched = iter(pinned_wheels([pin for pin in self.pins if pin.sha256 not in self.own]))
        return [
            Wheel(
                file.read_bytes() if (file := self.own.get(pin.sha256)) else next(fetched), pin.name
            )
            for pin in self.pins
        ]
