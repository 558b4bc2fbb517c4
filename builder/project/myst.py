"""What the settings of Jupyter Book and MyST keep from readers, in a whole book, page or cell."""

import os
import posixpath
from pathlib import Path
from typing import Any

from builder.problems import refusal
from builder.project.files import book_folder, line_with, name_from
from builder.project.safe_yaml import read_yaml
from builder.project.untyped import mapping, texts, value_at

TAGS = {"remove_code_source": "remove-input", "remove_code_outputs": "remove-output"}
TAGS |= {"output_stderr": "remove-stderr", "output_stdout": "remove-stdout"}
# Any other value hides, as Sphinx takes 1 or a word to be true.
SHOWING = ("false", "no", "off", "0", "", "~", "null", "none", "show", "warn", "error", "severe")


def removals(written: object) -> dict[str, bool]:
    """The tags that such metadata or front matter turns on or off."""
    options = mapping(value_at(written, "settings")) | mapping(value_at(written, "mystnb"))
    said = {tag: options[option] for option, tag in TAGS.items() if option in options}
    return {tag: _hides(value) for tag, value in said.items()}


def book_removals(root: Path) -> dict[str, bool]:
    """Those of the book that this folder is or lies in."""
    config = _config(root)
    sphinx = mapping(value_at(config, "sphinx.config"))
    options = {option: sphinx[f"nb_{option}"] for option in TAGS if f"nb_{option}" in sphinx}
    if stderr := value_at(config, "execute.stderr_output"):
        options.setdefault("output_stderr", stderr)
    tags, top = removals({"mystnb": options}), book_folder(root) or root
    if (top / "myst.yml").is_file():
        for project in _projects(root, name_from(root, top / "myst.yml")).values():
            tags |= removals(project)
    return tags


def myst_excluded(root: Path) -> list[str]:
    """A pattern in an extended file is tried from its folder and from the book's."""
    return [
        posixpath.normpath(posixpath.join(folder, pattern))
        for name, project in _projects(root, "myst.yml").items()
        for pattern in texts(project.get("exclude"))
        for folder in ("", posixpath.dirname(name))
    ]


def hides_solutions(root: Path) -> bool:
    """The switch of sphinx-exercise."""
    return _hides(value_at(_config(root), "sphinx.config.hide_solutions"))


def _hides(value: object) -> bool:
    return str(value).lower() not in SHOWING


def _projects(root: Path, name: str, within: tuple[str, ...] = ()) -> dict[str, dict[str, Any]]:
    """The `project` of each file that this one extends, and last its own, by the file's name."""
    config, found = mapping(read_yaml(root, name)), dict[str, dict[str, Any]]()
    for base in texts(config.get("extend")) + texts(config.get("extends")):
        file = (root / name).parent / base
        if not os.path.isfile(file):  # noqa: PTH113 (unlike Path, it accepts an overlong name)
            message = f"{base} is no file on this computer, and its settings may hide something"
            advice = "name a copy of it in the book's folder, or remove its name"
            raise refusal(name, line_with(root, name, base), f"{message}; {advice}")
        if (other := name_from(root, file.resolve())) not in (*within, name):
            found |= _projects(root, other, (*within, name))
    return found | {name: mapping(config.get("project"))}


def _config(root: Path) -> dict[str, Any]:
    top = book_folder(root) or root
    # Jekyll has a _config.yml too, but no _toc.yml.
    if not ((top / "_config.yml").is_file() and (top / "_toc.yml").is_file()):
        return {}
    return mapping(read_yaml(root, name_from(root, top / "_config.yml")))
