"""The page as a notebook for readers to take away. Their browser puts their edits in."""

import json
import re
from base64 import b64encode
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath
from typing import Any

from builder.assets import Asset, payload_script
from builder.directives.outcome import Outcome
from builder.directives.shipping import used_by
from builder.publish.download import zipped
from builder.read.book import Book, Page
from builder.read.tree import nodes_in
from builder.render import Rendered
from builder.render.markdown import Block, Code, MarkdownWriter

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
ABOUT = {"metadata": {"kernelspec": KERNEL}, "nbformat": 4, "nbformat_minor": 4}
RUNS_CELLS = "lab_core/cells/running.py"
PIECE = 10_000_000  # characters, so that no file is too large for a host


def notebook_download(
    book: Book,
    page: Page,
    rendered: Rendered,
    outcome: Outcome,
    sources: Mapping[str, bytes],
    listed: Collection[str],
) -> Outcome:
    """`sources` are all that the site publishes for Python, and `listed` those under `files`."""
    if not any(embed.kind == "code-cell" for embed in outcome.drawings):
        return Outcome()
    language = book.settings.get("kernelspec", "python")
    writer = MarkdownWriter(page.tree, outcome.drawings, rendered.pictures, language)
    body = writer.blocks(page.tree) + writer.end_matter()
    if not (code := [block for block in body if isinstance(block, Code)]):
        return Outcome()
    cells = _cells([*_head(book, page, body, writer), *body], writer.attachments)
    notebook = {"cells": cells, **ABOUT}
    files = _needed(code, outcome, sources, listed)
    archive = b64encode(zipped(files)).decode() if files else ""
    text, packed = _pieces("notebook", json.dumps(notebook)), _pieces("notebook-files", archive)
    config = {"text": [piece.path for piece in text], "files": [piece.path for piece in packed]}
    name = PurePosixPath(page.source).stem
    if name == "index":
        name = re.sub(r"\W+", "-", rendered.title).strip("-")[:60] or name
    return Outcome(assets=[*text, *packed], config={"notebook": {"name": name, **config}})


def _head(book: Book, page: Page, body: list[Block], writer: MarkdownWriter) -> list[Block]:
    """What the front matter gives: the title, who made it and on what terms, and the macros."""
    titles = [f"# {writer.inline(title.children)}" for title in nodes_in(page.tree, "title")]
    head: list[Block] = [title for title in titles if title not in body[:2]]
    credit = [", ".join(book.settings.get("authors", ())), book.settings.get("license", "")]
    head.append(writer.inline((" · ".join(filter(None, credit)),)))
    macros = ""
    for name, tex in book.settings.get("math", {}).items():
        count = max(map(int, re.findall(r"#(\d)", tex)), default=0)
        macros += f"\\def{name}{''.join(f'#{n + 1}' for n in range(count))}{{{tex}}}"
    return [block for block in [*head, macros and f"${macros}$"] if block]


def _cells(blocks: list[Block], attachments: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A heading starts a Markdown cell. The page's script takes each "key" out."""
    cells: list[dict[str, Any]] = []
    is_folded = 0
    for block in blocks:
        if isinstance(block, Code):
            empty: dict[str, Any] = {"outputs": [], "execution_count": None}
            cells.append({"cell_type": "code", **block._asdict(), **empty})
            continue
        if not cells or cells[-1]["cell_type"] == "code" or (block[0] == "#" and not is_folded):
            cells.append({"cell_type": "markdown", "metadata": {}, "source": block})
        else:
            cells[-1]["source"] += f"\n\n{block}"
        is_folded += block.count("<details") - block.count("</details")
        for name in sorted(attachments.keys() & re.findall(r"attachment:([\w.-]+)", block)):
            cells[-1].setdefault("attachments", {})[name] = attachments[name]
    return cells


def _needed(
    code: list[Code], outcome: Outcome, sources: Mapping[str, bytes], listed: Collection[str]
) -> dict[str, bytes]:
    """What runs the cells is in lab_core too, so their use of it shows only in their text."""
    used = used_by([run for run in outcome.live if RUNS_CELLS in run.used("ours")])
    ours = {name for name in sources if name.startswith("lab_core/")}
    names = sources.keys() & {*used, *listed} - ours
    texts = [block.source.encode() for block in code]
    texts += [sources[name] for name in names if name.endswith(".py")]
    names |= ours if any(b"lab_core" in text for text in texts) else set()
    return {name: sources[name] for name in sorted(names)}


def _pieces(name: str, text: str) -> list[Asset]:
    return [payload_script(name, text[at : at + PIECE]) for at in range(0, len(text), PIECE)]
