"""A Jupyter notebook's file, of any version, as checked cells and settings."""

import json
import logging
import re
import warnings
from pathlib import Path
from typing import Any, NamedTuple

from builder.problems import BuildError, Location, refusal
from builder.project.files import MAX_TEXT_BYTES, read_text
from builder.project.untyped import joined, mapping

MAX_NOTEBOOK_BYTES = 300_000_000
MAX_CELLS = 10_000
# Colab pastes a picture into the text, where it would count as megabytes of prose.
PASTED_PICTURE = re.compile(r"""(?<=[("'])data:(image/[\w+.-]+);base64,([\w+/=]{1000,})""")


class Cell(NamedTuple):
    kind: str  # "markdown", "code" or "raw"
    source: str
    metadata: dict[str, Any]
    start: Location
    outputs: list[Any]  # as Jupyter wrote them
    attachments: dict[str, Any]  # a MIME bundle for each name

    @property
    def raw_format(self) -> object:
        return self.metadata.get("raw_mimetype") or self.metadata.get("format") or ""

    @property
    def may_be_markdown(self) -> bool:
        """Quarto reads a raw cell as Markdown, unless it has another format."""
        is_plain = self.raw_format in ("", "text/markdown", "markdown")
        return self.kind == "markdown" or (self.kind == "raw" and is_plain)


def open_notebook(file: Path, name: str) -> tuple[dict[str, Any], list[Cell]]:
    """Its metadata and its cells. Nothing is asked of it that the page does not need."""
    notebook = _load(file, name)
    version = notebook.get("nbformat")
    if version in (1, 2, 3):
        notebook = _upgraded(notebook, name)
    elif isinstance(version, int) and version > 4:
        raise refusal(name, 1, f"this notebook is of version {version}, and labpress reads up to 4")
    if not isinstance(written := notebook.get("cells"), list):
        raise _no_notebook(name, "it has no list of cells")
    if len(written) > MAX_CELLS:
        raise refusal(name, 1, f"this notebook has more than {MAX_CELLS:,} cells; split it")
    cells = [_cell(cell, Location(name, 1, number)) for number, cell in enumerate(written, 1)]
    if sum(len(cell.source) for cell in cells) > MAX_TEXT_BYTES:
        limit = f"{MAX_TEXT_BYTES // 10**6} MB"
        raise refusal(name, 1, f"this notebook has more than {limit} of text and code; split it")
    return mapping(notebook.get("metadata")), cells


def notebook_settings(metadata: dict[str, Any]) -> dict[str, Any]:
    """What its metadata says, in the form of front matter."""
    kernel = mapping(metadata.get("kernelspec")).get("language")
    language = kernel or mapping(metadata.get("language_info")).get("name")
    found = {key: metadata[key] for key in ("title", "authors") if metadata.get(key)}
    found["kernelspec"] = {"language": language or metadata.get("language") or "python"}
    settings: dict[str, Any] = _untyped(found | mapping(metadata.get("labpress")))
    return settings


def _untyped(value: Any, depth: int = 0) -> Any:
    if isinstance(value, dict) and depth < 8:
        return {joined(key): _untyped(each, depth + 1) for key, each in value.items()}
    if isinstance(value, list) and depth < 8:
        return [_untyped(each, depth + 1) for each in value]
    return joined(value) if isinstance(value, str) else json.dumps(value)


def _load(file: Path, name: str) -> dict[str, Any]:
    text = read_text(file, name, MAX_NOTEBOOK_BYTES)
    if not text.strip():
        raise refusal(name, 1, "this file is empty; save the notebook again from Jupyter")
    try:
        notebook = json.loads(text)
    except json.JSONDecodeError as error:
        if conflict := re.search(r"^<{7} ", text, re.MULTILINE):
            line = text.count("\n", 0, conflict.start()) + 1
            raise refusal(name, line, "this notebook holds a merge conflict; resolve it") from None
        if text.startswith("version https://git-lfs"):
            raise _no_notebook(name, "it only points to one; run `git lfs pull`") from None
        if text.lstrip().startswith("<"):
            raise _no_notebook(name, "it is a web page; download the raw file") from None
        if not text.lstrip().startswith("{"):
            raise _no_notebook(name, "it is not JSON") from None
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        message = f"this notebook is damaged or cut short ({cause}); restore an earlier copy"
        raise refusal(name, error.lineno, message) from None
    except (RecursionError, ValueError):
        raise _no_notebook(name, "its JSON is nested too deeply or has an endless number") from None
    return mapping(notebook)


def _upgraded(notebook: dict[str, Any], name: str) -> dict[str, Any]:
    import nbformat  # slow to import, and only notebooks from before 2015 need it

    logging.disable()  # it reports departures from the schema that do not matter here
    try:
        with warnings.catch_warnings(action="ignore"):
            version = nbformat.versions[notebook["nbformat"]]
            old = version.to_notebook_json(notebook, minor=notebook.get("nbformat_minor", 0))
            return dict(nbformat.convert(old, 4))  # type: ignore[no-untyped-call]
    except Exception as error:  # it trusts its input, and so fails in any way
        message = f"this notebook of version {notebook['nbformat']} is damaged ({error!r:.80})"
        raise refusal(name, 1, f"{message}; open it in Jupyter and save it again") from None
    finally:
        logging.disable(logging.NOTSET)


def _cell(written: object, start: Location) -> Cell:
    cell = mapping(written)
    kind, source = cell.get("cell_type"), joined(cell.get("source"))
    if kind not in ("markdown", "code", "raw") or source is None:
        lacks = "its text" if source is None else "a type of markdown, code or raw"
        raise refusal(start.file, 1, f"this cell is damaged: it lacks {lacks}", start.cell)
    attachments = dict(mapping(cell.get("attachments")))

    def attach(picture: re.Match[str]) -> str:
        attachments[name := f"pasted-at-{picture.start()}"] = {picture[1]: picture[2]}
        return f"attachment:{name}"

    source = re.sub(r"\r\n?", "\n", source)
    source = PASTED_PICTURE.sub(attach, source) if kind == "markdown" else source
    outputs = cell["outputs"] if isinstance(cell.get("outputs"), list) else []
    return Cell(kind, source, mapping(cell.get("metadata")), start, outputs, attachments)


def _no_notebook(name: str, reason: str) -> BuildError:
    return refusal(name, 1, f"this is not a Jupyter notebook: {reason}")
