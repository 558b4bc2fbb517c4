"""What code cells and coding exercises have in common: editable code, and a run in the oven."""

import json
from dataclasses import dataclass, field
from typing import Any

from builder.assets import Asset, content_hash
from builder.document.embed import Embed
from builder.document.highlighting import highlight
from builder.goldens import Golden
from builder.oven import Oven, Request
from builder.problems import LabpressError, Location, Problems
from builder.templates import fill
from builder.toolchain import bundle
from lab_core.cells.comparing import comparable

type Reply = dict[str, Any]

SECONDS = 15.0  # that a reader's run may take, unless the author says otherwise
LONGEST_SECONDS = 600


@dataclass
class Cell:
    """The values of cell.html."""

    name: str
    code: str
    key: str  # under which the page keeps a reader's edit
    label: str | None = None
    seconds: float = SECONDS
    tests: str | None = None
    tags: frozenset[str] = frozenset()
    caption: str = ""
    note: str = ""
    outputs: list[dict[str, str]] = field(default_factory=list)

    def html(self) -> str:
        numbers = "\n".join(str(n + 1) for n in range(self.code.count("\n") + 1))
        return fill("cell.html", cell=self, code=highlight(self.code, "python"), numbers=numbers)


def code_of(embed: Embed) -> str:
    return embed.text.rstrip()


def line_in(embed: Embed, line: int | None) -> Location:
    return Location(embed.location.file, embed.text_line + line - 1) if line else embed.location


def unique_key(text: str, label: str | None, taken: set[str]) -> str:
    """A key that follows the content, so it holds when cells are added or moved."""
    key = content_hash("\n".join(map(str.rstrip, text.splitlines())).encode())
    while key in taken:
        key = content_hash(f"{key} {label}".encode())
    taken.add(key)
    return key


def seconds_of(embed: Embed, problems: Problems) -> float:
    text = embed.options.get("timeout", str(SECONDS))
    try:
        if 0 < float(text) <= LONGEST_SECONDS:
            return float(text)
    except ValueError:
        pass
    problems.error(embed.location, f":timeout: is seconds, up to {LONGEST_SECONDS}, not {text!r}")
    return SECONDS


def ask(oven: Oven, request: Request, embed: Embed, problems: Problems) -> Reply:
    try:
        reply: Reply = json.loads(oven.ask(request))
    except LabpressError:  # nothing more can be baked
        problems.error(embed.location, "Python ended or got stuck while it ran this code")
        problems.stop_on_errors()
        raise
    return reply


def golden(name: str, request: Request, reply: Reply, depth: str) -> Golden:
    text = json.dumps(comparable(reply, depth), sort_keys=True, separators=(",", ":"))
    return Golden(name, request | {"compare": depth}, text)


def complaint(reply: Reply) -> str:
    """Why a run did not come to its end."""
    if reply.get("ending") == "flood":
        return "it prints more than a page can show (100,000 characters or 2,000 lines)"
    return str(reply["fault"]["summary"] if "fault" in reply else reply["error"])


def editor_script() -> Asset:
    return Asset.of("editor.js", bundle("cells/editor.js"))
