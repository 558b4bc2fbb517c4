"""What code cells and coding exercises have in common: editable code."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from builder.assets import content_hash
from builder.execute.executor import Job
from builder.goldens import Golden
from builder.problems import Problems
from builder.read.cell_options import REMOVED_BY
from builder.resolve.embeds import Embed
from builder.runtime.interpreter import page_modules
from lab_core.cells.comparing import comparable

type Reply = dict[str, Any]

SECONDS = 15.0  # that a reader's run may take, unless the author says otherwise
IMPORT_SECONDS = 30.0  # more for a cell that is the first to import a package
LONGEST_SECONDS = 600


@dataclass
class Cell:
    """The values of cell.html."""

    name: str
    code: str
    key: str  # under which the page keeps a reader's edit
    number: int = 0  # among the page's cells, from 0
    label: str | None = None
    seconds: float = SECONDS
    tests: str | None = None
    tags: frozenset[str] = frozenset()
    caption: str = ""
    alt: str = ""  # for its pictures
    note: str = ""
    outputs: list[Reply] = field(default_factory=list)
    stored: bool = False  # it cannot run in a page
    too_slow: bool = False  # nor may the page try it for the sake of those below
    steady: bool = False  # the page should give the very outputs that were baked
    clues: list[str] = field(default_factory=list)  # to why it might not

    @property
    def removed(self) -> list[str]:
        """The kinds of output of which its tags leave some out. No golden may hold these."""
        return [kind for kind, tags in REMOVED_BY.items() if self.tags & tags]


def cell_job(requests: list[Reply], watch: bool = False) -> Job:
    return Job("cells:run", {"cells": requests, "modules": page_modules(), "watch": watch})


def code_of(embed: Embed) -> str:
    return embed.text.rstrip()


def unique_key(text: str, label: str | None, taken: set[str]) -> str:
    """A key that follows the content, so it holds when cells are added or moved."""
    key = content_hash("\n".join(map(str.rstrip, text.splitlines())).encode())
    while key in taken:
        key = content_hash(f"{key} {label}".encode())
    taken.add(key)
    return key


def seconds_of(embed: Embed, problems: Problems) -> float:
    text = embed.options.get("timeout", str(SECONDS))
    with suppress(ValueError):
        if 0 < float(text) <= LONGEST_SECONDS:
            return float(text)
    problems.error(embed.location, f":timeout: is seconds, up to {LONGEST_SECONDS}, not {text!r}")
    return SECONDS


def golden(name: str, request: Reply, reply: Reply, depth: str) -> Golden:
    kept = comparable(reply, depth, request.get("removed", ()))
    text = json.dumps(kept, sort_keys=True, separators=(",", ":"))
    return Golden(name, request | {"compare": depth}, text)


def complaint(reply: Reply) -> str:
    """Why a run did not come to its end."""
    if reply.get("ending") == "flood":
        return "it prints more than a page can show (100,000 characters or 2,000 lines)"
    return str(reply["fault"]["summary"] if "fault" in reply else reply["error"])
