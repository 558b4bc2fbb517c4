"""The page as a notebook for readers to take away. Their browser puts their edits in."""

import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath
from typing import Any

from builder.assets import Asset, payload_script
from builder.directives.outcome import Outcome
from builder.directives.shipping import used_by
from builder.execute.inputs import BY_AUTHOR
from builder.publish.download import zipped
from builder.read.page import Page
from builder.read.tree import nodes_in
from builder.render import Rendered
from builder.render.markdown import Block, Code, MarkdownWriter

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
ABOUT = {"metadata": {"kernelspec": KERNEL}, "nbformat": 4, "nbformat_minor": 4}
RUNS_CELLS = "lab_core/cells/running.py"
PIECE = 10_000_000  # characters, so that no file is too large for a host


def notebook_download(
    page: Page,
    rendered: Rendered,
    outcome: Outcome,
    sources: Mapping[str, bytes],
    listed: Collection[str],
) -> Outcome:
    """`sources` are all that the site publishes for Python, and `listed` those under `files`."""
    if not any(embed.kind == "code-cell" for embed in outcome.drawings):
        return Outcome()
    language = page.settings.get("kernelspec", "python")
    writer = MarkdownWriter(page.tree, outcome.drawings, rendered.pictures, language)
    body = writer.blocks(page.tree) + writer.end_matter()
    if not any(isinstance(block, Code) for block in body):
        return Outcome()
    cells = _cells([*_head(page, body, writer), *body], writer.attachments)
    notebook = {"cells": cells, **ABOUT}
    folder, files = _zip_layout(
        outcome.config.get("cellFolder", ""), _needed(outcome, sources, listed)
    )
    archive = b64encode(zipped(files)).decode() if files else ""
    text, packed = _pieces("notebook", json.dumps(notebook)), _pieces("notebook-files", archive)
    config = {"text": [piece.path for piece in text], "files": [piece.path for piece in packed]}
    name = PurePosixPath(page.source).stem
    if name == "index":
        name = re.sub(r"\W+", "-", rendered.title).strip("-")[:60] or name
    about = {"name": name, "folder": folder, **config}
    return Outcome(assets=[*text, *packed], config={"notebook": about})


def _head(page: Page, body: list[Block], writer: MarkdownWriter) -> list[Block]:
    """What the front matter gives: the title, who made it and on what terms, and the macros."""
    titles = [f"# {writer.inline(title.children)}" for title in nodes_in(page.tree, "title")]
    head: list[Block] = [title for title in titles if title not in body[:2]]
    credit = [", ".join(page.settings.get("authors", ())), page.settings.get("license", "")]
    head.append(writer.inline((" · ".join(filter(None, credit)),)))
    macros = ""
    for name, tex in page.settings.get("math", {}).items():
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
    outcome: Outcome, sources: Mapping[str, bytes], listed: Collection[str]
) -> dict[str, bytes]:
    runs = [run for run in outcome.live if RUNS_CELLS in run.used("ours")]
    ours = {name for name in sources if name.startswith("lab_core/")}
    names = sources.keys() & {*used_by(runs), *listed} - ours
    names |= ours if any(BY_AUTHOR in run.used("ours") for run in runs) else set()
    return {name: sources[name] for name in sorted(names)}


def _zip_layout(folder: str, files: dict[str, bytes]) -> tuple[str, dict[str, bytes]]:
    """Where the notebook's folder and its files lie in the zip, which has no outer folder."""
    here = posixpath.join(folder, "")
    # Jupyter imports only from the notebook's own folder.
    modules = {name for name in files if re.fullmatch(r"lab_core/.*|labs/.*\.py", name)}
    files = {here + name if name in modules else name: data for name, data in files.items()}
    outer = posixpath.join(posixpath.commonpath([folder, *map(posixpath.dirname, files)]), "")
    return here.removeprefix(outer), {name.removeprefix(outer): files[name] for name in files}


def _pieces(name: str, text: str) -> list[Asset]:
    return [payload_script(name, text[at : at + PIECE]) for at in range(0, len(text), PIECE)]
