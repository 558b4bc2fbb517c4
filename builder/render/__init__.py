"""A page's tree and results to HTML, with the pictures and fonts that it needs."""

import os
import re
from collections.abc import Mapping
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from builder.assets import Asset
from builder.directives.outcome import Drawing
from builder.problems import Problems
from builder.read.page import Page
from builder.read.tree import Node, Parts, nodes_in, plain_text, rewrite, walk
from builder.render.fonts import Fonts, fonts_for
from builder.render.formula_text import title_formula_text
from builder.render.formulas import typeset_formulas
from builder.render.labels import label_formulas, macros_script, with_labels
from builder.render.lookup import Lookup, lookup_of
from builder.render.media import Media
from builder.render.writer import Writer
from builder.resolve.embeds import Embed
from builder.resolve.index import quoted
from builder.resolve.macros import expanded, macros_of

RIGHT_TO_LEFT = ("ar", "he", "fa", "ur", "ps", "yi", "dv", "ckb", "sd", "ug")
RIGHT_TO_LEFT_LETTER = re.compile("[\u0590-\u08ff]")
BOXES = ("callout", "embed", "figure", "unknown", "footnote")  # their headings are not sections


class Heading(NamedTuple):
    level: int
    id: str
    html: str  # without links, so that it can be one


class Rendered(NamedTuple):
    body: str  # without the title
    title: str  # with its formulas in TeX. Saved work knows the page by it
    title_text: str  # with them as plain text
    title_html: str
    subtitle: str
    subtitle_html: str
    direction: str  # for <html dir>
    headings: list[Heading]
    assets: list[Asset]  # pictures and fonts
    pictures: dict[Node, Asset | str]  # the asset or address of each image that is shown
    files: list[str]  # the author's, among those assets
    font_css: str  # with KaTeX's rules; its addresses are relative to the page
    allowed: dict[str, set[str]]  # sources that `allow` adds, by Content-Security-Policy directive
    title_as_link: str  # HTML. This and the next are only for a book
    lookup: Lookup


def render(
    page: Page, drawings: Mapping[Embed, Drawing], problems: Problems, in_book: bool = False
) -> Rendered:
    nodes, report = walk(page.tree), partial(page.report, problems)
    values = {embed.node: text for embed, text in drawings.items() if isinstance(text, str)}

    def as_text(parts: Parts) -> str:
        filled = rewrite(parts, lambda node: (values[node],) if node in values else None)
        return " ".join(plain_text(filled).split())

    headings = nodes_in(nodes, "heading")
    titles = nodes_in(page.tree, "title") + [h for h in headings if h.attrs["level"] == "1"]
    stem = PurePosixPath(page.source).stem
    title = next((node.children for node in titles if as_text(node.children)), (stem,))
    subtitle = next((node.children for node in nodes_in(page.tree, "subtitle")), ())
    masthead: Node | None = None  # a first heading that only says the title
    if headings and headings[0] in titles and as_text(headings[0].children) == as_text(title):
        masthead, title = headings[0], headings[0].children

    maths, labels = nodes_in(nodes, "math"), label_formulas(drawings)
    formulas, glyphs = typeset_formulas(maths + labels, page, report)
    macros = macros_of(page.settings.get("math", {}), nodes)

    def spell(node: Node) -> Parts | None:
        return (title_formula_text(expanded(node.text, macros)),) if node.kind == "math" else None

    media = Media(page, report)
    words = [p for node in nodes for p in node.caption + node.children if isinstance(p, str)]
    text = "".join([*words, str(page.settings), stem, *(n.text for n in nodes_in(nodes, "html"))])
    right_to_left = _is_right_to_left(page.settings.get("language", ""), as_text(title))
    mixed = right_to_left or bool(RIGHT_TO_LEFT_LETTER.search(text))
    writer = Writer(nodes, drawings, formulas, media, mixed, masthead)
    sections = nodes_in(walk(page.tree, skip=BOXES), "heading")
    fonts = Fonts("", []) if in_book else fonts_for(text, glyphs)  # a book shares its own
    return Rendered(
        body=with_labels(writer.html(page.tree) + writer.end_matter(), labels, formulas)
        + macros_script(page, maths, drawings),
        title=as_text(title),
        title_text=as_text(rewrite(title, spell)),
        title_html=writer.html(title).strip(),
        subtitle=as_text(subtitle),
        subtitle_html=writer.html(subtitle),
        direction="rtl" if right_to_left else "ltr",
        headings=[
            Heading(int(node.attrs["level"]), node.label, html)
            for node in sections
            if node is not masthead and (html := writer.html(quoted(node.children)).strip())
        ],
        assets=[*media.assets.values(), *fonts.assets],
        pictures=media.pictures,
        files=[os.path.relpath(file, page.root) for file in media.assets],
        font_css=fonts.css,
        allowed=dict(media.allowed),
        title_as_link=writer.html(quoted(title)).strip() if in_book else "",
        lookup=lookup_of(page.tree, writer) if in_book else Lookup(b"", None),
    )


def _is_right_to_left(language: str, title: str) -> bool:
    """By the language, or with none named, by the title's first letter."""
    if language:
        return language.partition("-")[0].lower() in RIGHT_TO_LEFT
    return bool(RIGHT_TO_LEFT_LETTER.match(next(filter(str.isalpha, title), "")))
