"""What the settings of Jupyter Book and MyST keep from readers, in a whole book, page or cell."""

import os
from pathlib import Path
from typing import Any

from builder.project.files import book_folder
from builder.project.safe_yaml import read_yaml
from builder.project.untyped import mapping, switch, value_at

TAGS = {"remove_code_source": "remove-input", "remove_code_outputs": "remove-output"}
TAGS |= {"output_stderr": "remove-stderr", "output_stdout": "remove-stdout"}


def removals(written: object) -> dict[str, bool]:
    """The tags that such metadata or front matter turns on or off."""
    options = mapping(value_at(written, "settings")) | mapping(value_at(written, "mystnb"))
    said = {tag: options[option] for option, tag in TAGS.items() if option in options}
    return {tag: switch(value) or str(value).startswith("remove") for tag, value in said.items()}


def book_removals(root: Path) -> dict[str, bool]:
    """Those of the book that this folder is or lies in."""
    config = _config(root, "_config.yml")
    sphinx = mapping(value_at(config, "sphinx.config"))
    options = {option: sphinx[f"nb_{option}"] for option in TAGS if f"nb_{option}" in sphinx}
    if stderr := value_at(config, "execute.stderr_output"):
        options.setdefault("output_stderr", stderr)
    return removals({"mystnb": options}) | removals(_config(root, "myst.yml").get("project"))


def hides_solutions(root: Path) -> bool:
    """The switch of sphinx-exercise."""
    return bool(switch(value_at(_config(root, "_config.yml"), "sphinx.config.hide_solutions")))


def _config(root: Path, name: str) -> dict[str, Any]:
    top = book_folder(root) or root
    # Jekyll has a _config.yml too, but no _toc.yml.
    if not ((top / name).is_file() and (name == "myst.yml" or (top / "_toc.yml").is_file())):
        return {}
    return mapping(read_yaml(root, Path(os.path.relpath(top / name, root)).as_posix()))
