"""All that is published, before it is given the form of a folder or of one file."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from builder.assets import Asset, script_json
from builder.directives.outcome import Outcome
from builder.goldens import golden_index
from builder.publish.download import source_download
from builder.render import Heading, Rendered
from builder.runtime import Runtime, page_notices
from builder.toolchain import SITE_ASSETS, bundle
from lab_core.kit.words import all_words

LENGTHY = 200_000  # characters of HTML past which one layout would stall the page
NOTICES = "third-party-notices.txt"
ENDING = b"</body>\n</html>\n"  # page.html stops short of it, so that a single file can add Python
SENT_WORDS = ("page.", "runtime.", "cell.", "checkpoint.")  # those that the page's scripts say
TEXT_SHEETS = ("theme", "layout", "prose", "code")
EMBED_SHEETS = ("plot", "panels", "controls", "lab", "lab-phone", "lab-print", "cell", "checkpoint")


class Site(NamedTuple):
    values: Mapping[str, Any]  # for page.html, which each form of the site fills for itself
    script: Asset
    media: list[Asset]  # what the text and its styles name
    late: list[Asset]  # what the script loads when it needs to
    downloads: Mapping[str, Asset]  # by the word for their link
    goldens: list[Asset]  # which only `verify` reads; the first is the index of the others
    allowed: Mapping[str, Collection[str]]  # by the author, as {"img-src": ["https://a.example"]}
    cells: Sequence[bool] = ()  # whether each code cell is live


def assemble(
    settings: Mapping[str, Any], page: Rendered, outcome: Outcome, runtime: Runtime | None
) -> Site:
    config = {"words": {k: word for k, word in all_words().items() if k.startswith(SENT_WORDS)}}
    config |= outcome.config
    interactive = bool(runtime or outcome.config)
    script = Asset.of("main.js", bundle("main.js" if interactive else "plain.js"))
    media = [*page.assets, *outcome.media]
    late, downloads, goldens = list(dict.fromkeys(outcome.assets)), {}, []
    if runtime:
        config["runtime"] = runtime.config
        late += runtime.assets
        downloads["page.source"] = source_download({**runtime.sources, **outcome.scripts})
        assets = [*media, script, *late, *downloads.values()]
        goldens = [golden_index(outcome.goldens, runtime.sources, assets), *outcome.goldens]
    notices = page_notices() + (runtime.notices if runtime else "")
    downloads["page.notices"] = Asset(NOTICES, notices.encode())
    sheets = [*TEXT_SHEETS, *(EMBED_SHEETS if outcome.drawings else ()), "print"]
    values = {
        "page": page,
        "settings": settings,
        "description": settings.get("description") or page.subtitle or page.title,
        "byline": [p for p in (", ".join(settings.get("authors", [])), settings.get("date")) if p],
        "contents": _contents(page.headings),
        "config": script_json(config),
        "lengthy": len(page.body) > LENGTHY,
        "interactive": interactive,
        "css": "".join([page.font_css, *outcome.styles, *map(_sheet, sheets)]),
    }
    return Site(values, script, media, late, downloads, goldens, page.allowed, outcome.cells)


def _contents(headings: list[Heading]) -> list[tuple[Heading, int]]:
    """The two highest levels of heading, each with its depth."""
    levels = sorted({heading.level for heading in headings})[:2]
    return [(h, levels.index(h.level) + 1) for h in headings if h.level in levels]


def _sheet(name: str) -> str:
    css = (SITE_ASSETS / "css" / f"{name}.css").read_text(encoding="utf-8")
    return re.sub(r"(?<=[{};])\s+", "", re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL))
