"""The options that a Quarto document, or the project around it, sets for every cell."""

import os
from pathlib import Path
from typing import Any

from builder.project.files import book_folder
from builder.project.safe_yaml import read_yaml
from builder.project.untyped import mapping

SWITCHES = ("echo", "eval", "output", "include", "warning", "error", "code-fold")


def cell_defaults(written: dict[str, Any]) -> dict[str, str]:
    """Those of one file's YAML."""
    html, defaults = mapping(mapping(written.get("format")).get("html")), dict[str, Any]()
    for place in (written, written.get("execute"), html, html.get("execute")):
        defaults |= {key: value for key, value in mapping(place).items() if key in SWITCHES}
    return {key: value for key, value in defaults.items() if isinstance(value, str)}


def folder_defaults(root: Path, name: str) -> dict[str, str]:
    """As in Quarto, each folder's _metadata.yml overrides those above it, and they _quarto.yml."""
    top, inner, defaults = book_folder(root) or root, root / name, dict[str, str]()
    if (top / "_quarto.yml").is_file():
        folders = [folder for folder in (inner, *inner.parents) if folder.is_relative_to(top)]
        for file in [top / "_quarto.yml", *(each / "_metadata.yml" for each in folders[::-1])]:
            if file.is_file():
                written = read_yaml(root, Path(os.path.relpath(file, root)).as_posix())
                defaults |= cell_defaults(mapping(written))
    return defaults
