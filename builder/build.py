"""The build, from top to bottom: parse, bake, render, pack, write."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from builder.document import parse, render
from builder.document.embed import Embed
from builder.embeds import Baked, cells, checkpoints, labs, values
from builder.oven import Oven
from builder.page import assemble
from builder.problems import Problem, Problems
from builder.project import Project, open_project
from builder.runtime import host_packages, pack_runtime
from builder.site import Site, write_site
from builder.sources import Sources, gather_sources, project_words
from lab_core.kit.words import use_words

EMBEDS = (labs, values, cells, checkpoints)


class Built(NamedTuple):
    page: Path
    warnings: list[Problem]


def build(path: Path, output: Path, *, single_file: bool = False, strict: bool = False) -> Built:
    problems = Problems(strict)
    site = make_site(open_project(path), problems)
    return Built(write_site(site, output, single_file), sorted(problems.found))


def make_site(project: Project, problems: Problems) -> Site:
    words = project_words(project.root)
    use_words(words)
    document = parse(project, [kind for module in EMBEDS for kind in module.KINDS], problems)
    sources = gather_sources(project, words, document.embeds)
    baked = bake(project, sources, document.embeds, problems)
    rendered = render(document, baked.draw, problems)
    problems.stop_on_errors()
    runtime = pack_runtime(sources, project.names("packages"), project.root) if baked.live else None
    return assemble(project, rendered, baked, runtime, sources)


def bake(project: Project, sources: Sources, embeds: list[Embed], problems: Problems) -> Baked:
    baked = Baked()
    packages = host_packages(project.names("packages"), project.root) if embeds else []
    with closing(Oven(project, sources, packages)) as oven:
        for module in EMBEDS:
            kinds = {kind.name for kind in module.KINDS}
            if any(embed.kind in kinds for embed in embeds):
                read = kinds | getattr(module, "READS", set())
                baked.add(module.bake([e for e in embeds if e.kind in read], oven, problems))
    return baked
