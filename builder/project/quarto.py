"""What a Quarto document, or the project around it, sets for every cell and every condition."""

import os
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import Any

from builder.project.files import book_folder, note_file
from builder.project.safe_yaml import read_yaml
from builder.project.untyped import mapping, switch, texts, value_at

SWITCHES = ("echo", "eval", "output", "include", "warning", "error", "code-fold")


def cell_defaults(written: dict[str, Any]) -> dict[str, str]:
    """Those of one file's YAML."""
    defaults = dict[str, Any]()
    for place in (written, written.get("execute"), _html(written), _html(written).get("execute")):
        defaults |= {key: value for key, value in mapping(place).items() if key in SWITCHES}
    return {key: value for key, value in defaults.items() if isinstance(value, str)}


def conditions(written: dict[str, Any]) -> dict[str, bool]:
    """What `when-meta` may ask of one file's YAML, such as {"meta=show.answers": False}."""
    return dict([*_switches(written, "meta="), *_switches(_html(written), "meta=")])


def folder_settings(root: Path, name: str) -> tuple[dict[str, str], dict[str, bool]]:
    """The cells' defaults and the conditions. A _metadata.yml overrides all that is above it."""
    top, inner = book_folder(root) or root, root / name
    if not (top / "_quarto.yml").is_file():
        return {}, {}
    files, defaults = [project_config(root, top)], dict[str, str]()
    holding = {f"profile={profile}": True for profile in _profiles(files[0])}
    folders = [folder for folder in (inner, *inner.parents) if folder.is_relative_to(top)]
    for written in files + [_read(root, folder / "_metadata.yml") for folder in folders[::-1]]:
        defaults |= cell_defaults(written)
        holding |= conditions(written)
    return defaults, holding


def project_config(root: Path, top: Path) -> dict[str, Any]:
    """The _quarto.yml in `top`, with the files of its default profiles. The first of those wins."""
    config = _read(root, top / "_quarto.yml")
    files = [top / f"_quarto-{profile}.yml" for profile in _profiles(config)[::-1]]
    return reduce(_merged, (_read(root, file) for file in files), config)


def with_metadata_files(root: Path, folder: Path, written: dict[str, Any]) -> dict[str, Any]:
    files = [folder / name for name in texts(written.get("metadata-files"))]
    return reduce(_merged, (_yaml(root, file) for file in files), written)


def _profiles(config: dict[str, Any]) -> list[str]:
    """The default ones, and the first of each group that has none of those."""
    active, groups = texts(value_at(config, "profile.default")), value_at(config, "profile.group")
    several = isinstance(groups, list) and not texts(groups)
    for group in map(texts, groups if several else [groups]):
        active += [] if {*group} & {*active} else group[:1]
    return active


def _read(root: Path, file: Path) -> dict[str, Any]:
    return with_metadata_files(root, file.parent, _yaml(root, file))


def _yaml(root: Path, file: Path) -> dict[str, Any]:
    note_file(root, name := Path(os.path.relpath(file, root)).as_posix())
    return mapping(read_yaml(root, name)) if file.is_file() else {}


def _merged(under: Any, over: Any) -> Any:
    """As in Quarto, mappings and lists are joined, and any other value is replaced."""
    if isinstance(under, dict) and isinstance(over, dict):
        return under | {key: _merged(under.get(key), value) for key, value in over.items()}
    if isinstance(under, list) and isinstance(over, list):
        return under + [item for item in over if item not in under]
    return over


def _html(written: dict[str, Any]) -> dict[str, Any]:
    return mapping(value_at(written, "format.html"))


def _switches(written: dict[str, Any], start: str) -> Iterator[tuple[str, bool]]:
    for key, value in written.items():
        if isinstance(value, dict):
            yield from _switches(value, f"{start}{key}.")
        elif (on := switch(value)) is not None:
            yield f"{start}{key}", on
