"""The build, from top to bottom: parse, bake, render, pack, write."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from builder.cache import StaleCache
from builder.document import parse, render
from builder.embeds.baking import baking
from builder.embeds.kinds import KINDS
from builder.page import assemble
from builder.problems import Problem, Problems
from builder.project import Project, open_project
from builder.publish import Site, write_site
from builder.runtime import pack_runtime
from builder.sources import gather_sources
from builder.words import project_words
from lab_core.kit.words import use_words

RETRIES = 3  # each mends one stale entry of the cache, and more than one is rare


class Built(NamedTuple):
    page: Path
    warnings: list[Problem]


def build(path: Path, output: Path, *, single_file: bool = False, strict: bool = False) -> Built:
    def attempt() -> Built:
        problems = Problems(strict)
        site = make_site(open_project(path), problems)
        return Built(write_site(site, output, single_file), sorted(problems.found))

    for _ in range(RETRIES):
        with suppress(StaleCache):
            return attempt()
    return attempt()


def make_site(project: Project, problems: Problems, *, preview: bool = False) -> Site:
    words = project_words(project.root, problems)
    use_words(words)
    document = parse(project, KINDS, problems)
    sources = gather_sources(project, words, document.embeds)
    with baking(project, sources, document.embeds, problems) as baked:
        rendered = render(document, baked.draw, problems)
    problems.stop_on_errors()
    runtime = pack_runtime(sources, project.names("packages"), project.root) if baked.live else None
    return assemble(project, rendered, baked, runtime, sources, preview)
