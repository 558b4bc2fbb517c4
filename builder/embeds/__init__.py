"""The directives and roles that need Python.

Each module that `kinds` names has `bake(embeds, oven, problems) -> Baked`, which gets the embeds of
its own kinds, and of any others that it reads, in reading order.
"""

from dataclasses import dataclass, field
from typing import Any

from builder.assets import Asset
from builder.document.embed import Draw, Embed


@dataclass
class Baked:
    drawers: dict[str, Draw] = field(default_factory=dict)  # by kind of embed
    live: bool = False  # whether the page needs the Python runtime for these embeds
    assets: list[Asset] = field(default_factory=list)  # that the page may load
    goldens: list[Asset] = field(default_factory=list)  # each made by `golden_file`
    config: dict[str, Any] = field(default_factory=dict)  # joins the page's settings
    scripts: dict[str, bytes] = field(default_factory=dict)  # join the download of the source

    def draw(self, embed: Embed, body: str) -> str:
        return self.drawers[embed.kind](embed, body)

    def add(self, other: "Baked") -> None:
        self.drawers |= other.drawers
        self.live |= other.live
        self.assets += other.assets
        self.goldens += other.goldens
        self.config |= other.config
        self.scripts |= other.scripts
