"""All that one page publishes, before it is given the form of a folder or of one file."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from builder.assets import Asset, script_json
from builder.directives.outcome import Outcome
from builder.goldens import python_in
from builder.project.contents import FRONT_PAGE, Entry
from builder.publish.download import source_download
from builder.publish.styles import style_sheets
from builder.read.page import Page
from builder.render import Heading, Rendered
from builder.render.fonts import all_fonts
from builder.runtime import Runtime, page_notices
from builder.toolchain import bundle, lab_core_files
from lab_core.kit.words import all_words

LENGTHY = 200_000  # characters of HTML past which one layout would stall the page
NOTICES = "third-party-notices.txt"
ENDING = b"</body>\n</html>\n"  # page.html stops short of it, so that a single file can add Python
SENT_WORDS = ("page.", "runtime.", "cell.", "checkpoint.")  # those that the page's scripts say
TEXT_SHEETS = ("theme", "layout", "prose", "formulas", "figures", "code", "work")
EMBED_SHEETS = (
    "plot",
    "panels",
    "controls",
    "lab",
    "lab-phone",
    "lab-print",
    "lab-alone",
    "lab-bare",
    "outputs",
    "cell",
    "interact",
    "checkpoint",
)
BOOK_SHEETS = ("book", "rail", "search", "preview")


class WebPage(NamedTuple):
    values: Mapping[str, Any]  # for the template page.html, which hosted.py or single.py fills
    script: Asset
    media: list[Asset]  # what the text and its styles name
    late: list[Asset]  # what the script loads when it needs to
    downloads: Mapping[str, Asset]  # by the word for their link
    goldens: list[Asset]  # which only `verify` reads
    allowed: Mapping[str, Collection[str]]  # by the author, as {"img-src": ["https://a.example"]}
    cells: Sequence[bool] = ()  # whether each code cell is live
    entry: Entry = Entry("index.md", FRONT_PAGE)
    python: Mapping[str, str] | None = None  # the author's own, if the page runs any
    files: Collection[str] = ()  # the author's, that it publishes
    notes: Sequence[str] = ()  # for the author

    @property
    def linked(self) -> list[Asset]:
        """All that a reader of the page may load."""
        return [self.script, *self.media, *self.late, *self.downloads.values()]


def assemble(
    page: Page,
    rendered: Rendered,
    outcome: Outcome,
    runtime: Runtime | None,
    files: Collection[str],
    in_book: bool,
) -> WebPage:
    config: dict[str, Any] = {
        "words": {key: word for key, word in all_words().items() if key.startswith(SENT_WORDS)}
    }
    config |= outcome.config
    interactive = bool(runtime or outcome.config)
    media = [*rendered.assets, *outcome.media]
    late, downloads, python = list(dict.fromkeys(outcome.assets)), {}, None
    if runtime:
        config["runtime"] = runtime.config
        late += runtime.assets
        own = {path: data for path, data in runtime.sources.items() if path not in lab_core_files()}
        python = python_in(own)
        # Each notebook of a course would otherwise bring a copy of lab_core that it has no use for.
        if not (in_book and "notebook" in config and "labs" not in config):
            downloads["page.source"] = source_download({**runtime.sources, **outcome.scripts})
    notices = (page_notices() + (runtime.notices if runtime else "")).encode()
    downloads["page.notices"] = Asset.of(NOTICES, notices) if in_book else Asset(NOTICES, notices)
    settings = page.settings
    values: dict[str, Any] = {
        "page": rendered._replace(pictures={}),
        "settings": settings,
        "description": settings.get("description") or rendered.subtitle or rendered.title,
        "byline": [p for p in (", ".join(settings.get("authors", [])), settings.get("date")) if p],
        "contents": _contents(rendered.headings),
        "lengthy": len(rendered.body) > LENGTHY,
        "interactive": interactive,
        "css": "".join([rendered.font_css, *outcome.styles]),
    }
    if in_book:
        config |= {"root": root_from(page.url), "url": page.url}
        sheet, script, *fonts = _shared()
        media += [sheet, script, *fonts]
        values |= {"book_sheet": sheet.path, "book_script": script.path}
    else:
        values["css"] += style_sheets(
            *TEXT_SHEETS, *(EMBED_SHEETS if outcome.drawings else ()), "print"
        )
    return WebPage(
        values=values | {"config": script_json(config)},
        script=_script("main.js", "main.js" if interactive else "plain.js"),
        media=media,
        late=late,
        downloads=downloads,
        goldens=[*outcome.goldens] if runtime else [],
        allowed=rendered.allowed,
        cells=outcome.cells,
        entry=page.entry,
        python=python,
        files=files,
        notes=outcome.notes,
    )


def root_from(url: str) -> str:
    """The way from a page to the book's top folder."""
    return "../" * url.count("/")


@cache
def _shared() -> list[Asset]:
    """The style sheet, script and fonts of every book."""
    fonts = all_fonts()
    beside = fonts.css.replace("url(assets/", "url(")
    css = beside + style_sheets(*TEXT_SHEETS, *EMBED_SHEETS, *BOOK_SHEETS, "print")
    return [Asset.of("book.css", css.encode()), _script("book.js", "book.js"), *fonts.assets]


@cache
def _script(name: str, entry: str) -> Asset:
    return Asset.of(name, bundle(entry))


def _contents(headings: list[Heading]) -> list[tuple[Heading, int]]:
    """The two highest levels of heading, each with its depth."""
    levels = sorted({heading.level for heading in headings})[:2]
    return [(h, levels.index(h.level) + 1) for h in headings if h.level in levels]
