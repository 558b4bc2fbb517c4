"""A Document to HTML, with the pictures and fonts that it needs."""

import os
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from builder.assets import Asset
from builder.directives.outcome import Drawing
from builder.document.embed import Embed
from builder.document.model import Document, Judge
from builder.document.tree import escape, plain_text
from builder.document.writer import Heading, Writer
from builder.fonts import fonts_for
from builder.problems import Problems

RIGHT_TO_LEFT = ("ar", "he", "fa", "ur", "ps", "yi", "dv", "ckb", "sd", "ug")


class Rendered(NamedTuple):
    body: str  # without the title
    title: str
    title_html: str
    direction: str  # for <html dir>
    headings: list[Heading]
    assets: list[Asset]  # pictures and fonts
    files: list[str]  # the author's, among those assets
    font_css: str  # with KaTeX's rules; its addresses are relative to the page
    allowed: dict[str, set[str]]  # sources that `allow` adds, by Content-Security-Policy directive


def render(document: Document, drawings: Mapping[Embed, Drawing], problems: Problems) -> Rendered:
    settings = document.project.settings
    writer = Writer(document, drawings, Judge(problems, document.native, document.excerpt))
    headings = document.of_kind("heading")
    first = next((node for node in headings if node.attrs["level"] == "1"), None)
    written = " ".join(plain_text(first.children).split()) if first else ""
    title = settings.get("title") or written or PurePosixPath(document.project.file).stem
    title_html = escape(title)
    if first and title == written and first is headings[0]:
        title_html = writer.html(first.children).strip()
        first.kind = "target"  # the masthead shows it; links to it still land
    for node in document.of_kind("title"):
        title_html = writer.html(node.children).strip()
    body = writer.body()
    if first:
        first.kind = "heading"
    prose = [part for node in document.nodes for part in node.caption + node.children]
    words = [part for part in document.parts + prose if isinstance(part, str)]
    words += [str(settings), *(document.works[key].html for key in writer.citations.years)]
    fonts = fonts_for("".join([title, *words]), writer.formulas.glyphs)
    return Rendered(
        body=body,
        title=title,
        title_html=title_html,
        direction=_direction(settings.get("language", ""), title),
        headings=writer.headings,
        assets=[*writer.media.assets.values(), *fonts.assets],
        files=[os.path.relpath(file, document.project.root) for file in writer.media.assets],
        font_css=fonts.css,
        allowed=dict(writer.media.allowed),
    )


def _direction(language: str, title: str) -> str:
    """That of the language, or with none named, that of the title's first letter."""
    if language:
        return "rtl" if language.partition("-")[0].lower() in RIGHT_TO_LEFT else "ltr"
    return "rtl" if "\u0590" <= next(filter(str.isalpha, title), "a") <= "\u08ff" else "ltr"
