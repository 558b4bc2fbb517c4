"""Baking all of a document's embeds, unless the last build's work still holds."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path

from builder.cache import fingerprint, folder_fingerprint
from builder.document.embed import Embed
from builder.embeds import Baked
from builder.embeds.kinds import BAKERS
from builder.embeds.replay import Replay
from builder.oven import Oven
from builder.problems import Problems
from builder.project import Project
from builder.runtime import host_packages
from builder.sources import Sources
from builder.templates import templates_version
from builder.toolchain import scripts_fingerprint
from builder.versions import code_version

# Code outside this folder that shapes what is baked: a change to it must end the replay.
USED_CODE = (
    *("builder.assets", "builder.goldens", "builder.document.highlighting"),
    *("builder.document.tree", "pygments"),
)


@contextmanager
def baking(
    project: Project, sources: Sources, embeds: list[Embed], problems: Problems
) -> Iterator[Baked]:
    """What the embeds come to. Draw them within the block, and the next build can reuse that."""
    if not embeds:
        yield Baked()
        return
    oven = Oven(project, sources, host_packages(project.names("packages"), project.root))
    replay = Replay(_key(embeds, oven), embeds, partial(_bake, embeds, oven, problems), problems)
    yield replay.baked()
    replay.save()


def _bake(embeds: list[Embed], oven: Oven, problems: Problems) -> Baked:
    baked = Baked()
    with closing(oven):
        for baker in BAKERS:
            kinds = {kind.name for kind in baker.kinds}
            if any(embed.kind in kinds for embed in embeds):
                given = [e for e in embeds if e.kind in kinds or e.kind in baker.reads]
                baked.add(import_module(baker.module).bake(given, oven, problems))
    return baked


def _key(embeds: list[Embed], oven: Oven) -> str:
    """All that baking depends on, but for line numbers, which only problems tell."""
    order = {embed: index for index, embed in enumerate(embeds)}
    written = [
        vars(embed)
        | {"location": embed.location.file, "text_line": None, "parent": None}
        | {"children": [order[child] for child in embed.children]}
        for embed in embeds
    ]
    return fingerprint(
        json.dumps([written, oven.project.settings, oven.project.for_another_tool]),
        oven.key,
        folder_fingerprint(Path(__file__).parent),
        code_version(*USED_CODE),
        templates_version(),
        scripts_fingerprint(),
    )
