"""Which lab each embed means, in which state, and under which id."""

import json
import re
from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple

from builder.problems import Problems
from builder.resolve.embeds import Embed

TRY = re.compile(r".+?\s<(?P<target>[^\s{>]+)\s*(?P<state>\{.*)?>", re.DOTALL)


class Placed(NamedTuple):
    lab: str
    state: dict[str, Any]
    id: str  # of the lab's element; for a link, of the lab that it sets


class Placement:
    """The labs and figures among some embeds, and the links to them."""

    def __init__(self, embeds: list[Embed], problems: Problems) -> None:
        self.problems = problems
        self.placed: dict[Embed, Placed] = {}
        self._order = {embed: index for index, embed in enumerate(embeds)}
        seen = Counter[str]()
        for embed in embeds:
            if embed.kind in ("lab", "lab-figure"):
                stem = f"{embed.kind}-{embed.argument}"
                seen[stem] += 1
                name = embed.label or (stem if seen[stem] == 1 else f"{stem}-{seen[stem]}")
                state = read_state(embed.options.get("state"), embed, problems)
                self.placed[embed] = Placed(embed.argument, state, name)
        self._labs = {embed: lab for embed, lab in self.placed.items() if embed.kind == "lab"}
        for embed in embeds:
            if embed.kind == "try":
                self._place_link(embed)

    def find(self, name: str, asker: Embed) -> Placed | None:
        """The lab with this id, or else the nearest of this name."""
        found = [embed for embed, lab in self._labs.items() if lab.id == name]
        found = found or [embed for embed, lab in self._labs.items() if lab.lab == name]
        if not found:
            self.problems.error(asker.location, f"no lab in the chapter is called {name!r}")
            return None
        here = self._order[asker]
        return self._labs[min(found, key=lambda embed: abs(self._order[embed] - here))]

    def _place_link(self, embed: Embed) -> None:
        if not (link := TRY.fullmatch(embed.text.strip())):
            message = 'write this as {try}`words <lab {"field": value}>`'
            self.problems.error(embed.location, message)
        elif lab := self.find(link["target"], embed):
            changes = read_state(link["state"], embed, self.problems)
            self.placed[embed] = Placed(lab.lab, lab.state | changes, lab.id)


def read_state(text: str | None, embed: Embed, problems: Problems) -> dict[str, Any]:
    with suppress(json.JSONDecodeError):
        if isinstance(state := json.loads(text or "{}"), dict):
            return state
    problems.error(embed.location, f'a state is a JSON object such as {{"degree": 2}}, not {text}')
    return {}
