"""The options that a Quarto document, or the project around it, sets for every cell."""

import os
from pathlib import Path
from typing import Any

from builder.problems import refusal
from builder.project.files import book_folder, read_text
from builder.project.notebook import mapping
from builder.project.safe_yaml import NotYaml, load_yaml

SWITCHES = ("echo", "eval", "output", "include", "warning", "error", "code-fold")


def cell_defaults(root: Path, front_matter: dict[str, Any]) -> dict[str, str]:
    """As in Quarto, the document overrides its folders' _metadata.yml, and those _quarto.yml."""
    files = []
    if (top := book_folder(root) or root).joinpath("_quarto.yml").is_file():
        folders = [folder for folder in (root, *root.parents) if folder.is_relative_to(top)]
        files = [top / "_quarto.yml", *(folder / "_metadata.yml" for folder in folders[::-1])]
    defaults: dict[str, Any] = {}
    for written in [*(_load(file, root) for file in files if file.is_file()), front_matter]:
        html = mapping(mapping(written.get("format")).get("html"))
        for place in (written, written.get("execute"), html, html.get("execute")):
            defaults |= {k: v for k, v in mapping(place).items() if k in SWITCHES}
    return {key: value for key, value in defaults.items() if isinstance(value, str)}


def _load(file: Path, root: Path) -> dict[str, Any]:
    name = Path(os.path.relpath(file, root)).as_posix()
    try:
        return mapping(load_yaml(read_text(file, name), typed=False))
    except NotYaml as error:
        raise refusal(name, error.line + 1, f"this is not YAML: {error}") from None
