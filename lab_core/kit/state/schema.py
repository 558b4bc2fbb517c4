"""A state's declared fields, and the state as JSON values and as a link."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from lab_core.kit.state.fields import Field, Refused, quoted
from lab_core.kit.state.link import read_link, write_link
from lab_core.kit.words import say


class Schema[S]:
    def __init__(self, state: type[S]) -> None:
        self.state = state
        self.fields: dict[str, Field] = {}
        for declared in dataclasses.fields(state):  # type: ignore[arg-type]
            if "field" not in declared.metadata:
                raise TypeError(f"declare {declared.name} with number(), choice() or the like")
            self.fields[declared.name] = declared.metadata["field"]
            self.fields[declared.name].name = declared.name
        self.private = [name for name, field in self.fields.items() if field.common.get("private")]

    def field(self, name: str) -> Field:
        if name not in self.fields:
            raise Refused(say("state.unknown", name=quoted(name), fields=", ".join(self.fields)))
        return self.fields[name]

    def make(self, values: object) -> S:
        """The state with these JSON values. Omitted fields take their defaults."""
        if not isinstance(values, dict):
            raise Refused(say("state.not_object", value=quoted(values)))
        return self.state(**{name: self.field(name).check(values[name]) for name in sorted(values)})

    def change(self, state: S, changes: Mapping[str, object]) -> S:
        checked = {name: self.field(name).check(value) for name, value in changes.items()}
        return self.state(**self.values(state) | checked)

    def values(self, state: S) -> dict[str, Any]:
        return {name: getattr(state, name) for name in self.fields}

    def holds(self, state: S, values: Mapping[str, object]) -> bool:
        """Whether the state has these JSON values already."""
        return all(self.field(name).check(values[name]) == getattr(state, name) for name in values)

    def link(self, state: S) -> str:
        """Every public field, so that a link keeps its meaning if a default changes."""
        public = {
            name: field.write(getattr(state, name))
            for name, field in self.fields.items()
            if name not in self.private
        }
        return write_link(public)

    def open(self, link: str, private: Mapping[str, object]) -> S:
        texts = read_link(link)
        # A link may be older than a field's being private.
        values = {n: self.field(n).read(text) for n, text in texts.items() if n not in self.private}
        return self.make({**values, **private})
