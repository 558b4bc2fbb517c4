"""The page around the text, and the files that go with it."""

import re

from builder.assets import Asset, script_json
from builder.document import Heading, Rendered
from builder.embeds import Baked
from builder.goldens import INDEX_FILE, golden_index
from builder.project import Project
from builder.publish import Site
from builder.publish.download import source_download
from builder.runtime import Runtime, page_notices
from builder.sources import Sources
from builder.templates import fill_once
from builder.toolchain import SITE_ASSETS, bundle
from lab_core.kit.words import all_words

BODY_MARK = "<!--labpress:body-->"
LENGTHY = 200_000  # characters of HTML past which one layout would stall the page
NOTICES = "third-party-notices.txt"
SENT_WORDS = ("page.", "runtime.", "cell.", "checkpoint.")  # those that the page's scripts say
TEXT_SHEETS = ("theme", "layout", "prose", "code")
EMBED_SHEETS = ("plot", "panels", "controls", "lab", "lab-phone", "lab-print", "cell", "checkpoint")


def assemble(
    project: Project,
    page: Rendered,
    baked: Baked,
    runtime: Runtime | None,
    sources: Sources,
    preview: bool,
) -> Site:
    settings = project.settings
    config = {"words": {k: word for k, word in all_words().items() if k.startswith(SENT_WORDS)}}
    config |= baked.config
    interactive = bool(runtime or baked.config)
    script = Asset.of("main.js", bundle("main.js" if interactive else "plain.js"))
    assets = [*page.assets, *baked.assets, script]
    files = {NOTICES: (page_notices() + (runtime.notices if runtime else "")).encode()}
    source, goldens = None, []
    if runtime:
        config["runtime"] = runtime.config
        source, goldens = source_download(sources | baked.scripts), baked.goldens
        assets += [*runtime.assets, source]
        files[INDEX_FILE] = golden_index(goldens, sources, assets)
    sheets = [*TEXT_SHEETS, *(EMBED_SHEETS if baked.drawers else ()), "print"]
    # The body goes in afterwards, so that the frame outlasts an edit to the prose.
    frame = fill_once(
        "page.html",
        page=page._replace(body=BODY_MARK, assets=[], allowed={}),
        settings=settings,
        description=settings.get("description") or settings.get("subtitle") or page.title,
        byline=[p for p in (", ".join(settings.get("authors", [])), settings.get("date")) if p],
        contents=_contents(page.headings),
        config=script_json(config),
        script=script.path,
        lengthy=len(page.body) > LENGTHY and not preview,  # a patch would never be laid out
        interactive=interactive,
        css=page.font_css + "".join(map(_sheet, sheets)),
        source=source and source.path,
        notices=NOTICES,
    )
    before, _, after = frame.rpartition(BODY_MARK)
    html = b"".join([before.encode(), page.body.encode(), after.encode()])
    return Site(html, assets, files, goldens, page.allowed)


def _contents(headings: list[Heading]) -> list[tuple[Heading, int]]:
    """The two highest levels of heading, each with its depth."""
    levels = sorted({heading.level for heading in headings})[:2]
    return [(h, levels.index(h.level) + 1) for h in headings if h.level in levels]


def _sheet(name: str) -> str:
    css = (SITE_ASSETS / "css" / f"{name}.css").read_text(encoding="utf-8")
    return re.sub(r"(?<=[{};])\s+", "", re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL))
