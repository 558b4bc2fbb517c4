"""What a Quarto document, or the project around it, sets for every cell and every condition."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import reduce
from pathlib import Path
from typing import Any

from builder.problems import Location, refusal
from builder.project.files import book_folder, line_with, name_from, note_file, read_text
from builder.project.safe_yaml import read_yaml
from builder.project.untyped import mapping, switch, texts, value_at

SWITCHES = ("echo", "eval", "output", "include", "warning", "error", "code-fold")
PROFILE_LINE = re.compile(r"(?m)^[ \t]*(?:export[ \t]+)?QUARTO_PROFILE[ \t]*=([^#\n]*)")


def cell_defaults(written: dict[str, Any]) -> dict[str, str]:
    """Those of one file's YAML."""
    defaults = dict[str, Any]()
    for place in (written, written.get("execute"), _html(written), _html(written).get("execute")):
        defaults |= {key: value for key, value in mapping(place).items() if key in SWITCHES}
    return {key: value for key, value in defaults.items() if isinstance(value, str)}


def conditions(written: dict[str, Any]) -> dict[str, bool]:
    """What `when-meta` may ask of one file's YAML, such as {"meta=show.answers": False}."""
    return dict([*_switches(written, "meta="), *_switches(_html(written), "meta=")])


def overridden(under: Mapping[str, bool], over: Mapping[str, bool]) -> dict[str, bool]:
    """Conditions, joined so that `show: false` also ends an earlier `show.answers`."""
    parents = {key.rpartition(".")[0] for key in over}
    ended = tuple(f"{key}." for key in over if key not in parents)
    return {key: on for key, on in under.items() if not key.startswith(ended)} | dict(over)


def folder_settings(root: Path, name: str) -> tuple[dict[str, str], dict[str, bool]]:
    """The cells' defaults and the conditions. A _metadata.yml overrides all that is above it."""
    top, inner = book_folder(root) or root, root / name
    if not _spelt(top, "_quarto").is_file():
        return {}, {}
    files, defaults = [project_config(root, top)], dict[str, str]()
    holding = {f"profile={profile}": True for profile in _profiles(root, top)}
    folders = [folder for folder in (inner, *inner.parents) if folder.is_relative_to(top)]
    for written in files + [folder_metadata(root, folder) for folder in folders[::-1]]:
        defaults |= cell_defaults(written)
        holding = overridden(holding, conditions(written))
    return defaults, holding


def folder_metadata(root: Path, folder: Path) -> dict[str, Any]:
    return _read(root, _spelt(folder, "_metadata"))


def project_config(root: Path, top: Path) -> dict[str, Any]:
    """The _quarto.yml in `top`, then its profiles, of which the first wins, then its local file."""
    profiles = [_spelt(top, f"_quarto-{profile}") for profile in _profiles(root, top)[::-1]]
    files = [_spelt(top, "_quarto"), *profiles, _spelt(top, "_quarto", ".local")]
    return reduce(_merged, (_read(root, file) for file in files))


def with_metadata_files(root: Path, at: Location, written: dict[str, Any]) -> dict[str, Any]:
    """`at` is where they are named. One that is missing stops the build: it may hide something."""
    for name in texts(written.get("metadata-file")) + texts(written.get("metadata-files")):
        file = (root / at.file).parent / name
        if not os.path.isfile(file):  # noqa: PTH113 (unlike Path, it accepts an overlong name)
            message = f"the metadata file {name} does not exist, and it may hide something"
            raise refusal(at.file, at.line, f"{message}; add it or remove its name", at.cell)
        written = _merged(written, _yaml(root, file))
    return written


def _profiles(root: Path, top: Path) -> list[str]:
    """The chosen or default ones, and the first of each group that has none of those."""
    config = _read(root, _spelt(top, "_quarto"))
    local = _read(root, _spelt(top, "_quarto", ".local"))
    chosen = (
        texts(os.environ.get("QUARTO_PROFILE"))
        or _profile_in(root, top / "_environment.local")
        or _profile_in(root, top / "_environment")
        or texts(value_at(local, "profile.default"))
        or texts(value_at(config, "profile.default"))
    )
    active, groups = re.findall(r"[^\s,]+", ",".join(chosen)), value_at(config, "profile.group")
    several = isinstance(groups, list) and not texts(groups)
    for group in map(texts, groups if several else [groups]):
        active += [] if {*group} & {*active} else group[:1]
    return active


def _profile_in(root: Path, file: Path) -> list[str]:
    """What a file of environment variables sets QUARTO_PROFILE to. The last such line counts."""
    name = name_from(root, file)
    values = PROFILE_LINE.findall(read_text(file, name)) if file.is_file() else []
    if values and "$" in values[-1]:
        message = "labpress cannot tell which profile this is; write its name without `$`"
        raise refusal(name, line_with(root, name, values[-1]), message)
    return texts([value.strip(" \t\"'") for value in values[-1:]])


def _spelt(folder: Path, stem: str, ending: str = "") -> Path:
    """Quarto takes .yaml where there is no .yml."""
    short, long = folder / f"{stem}.yml{ending}", folder / f"{stem}.yaml{ending}"
    return long if long.is_file() and not short.is_file() else short


def _read(root: Path, file: Path) -> dict[str, Any]:
    written, name = _yaml(root, file), name_from(root, file)
    line = line_with(root, name, "metadata-file") if written else 1
    return with_metadata_files(root, Location(name, line), written)


def _yaml(root: Path, file: Path) -> dict[str, Any]:
    note_file(root, name := name_from(root, file))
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
    """As in Quarto, a value that is not true, such as 0 or a word, counts as false."""
    for key, value in written.items():
        if value != {}:  # which overrides nothing
            yield f"{start}{key}", bool(switch(value))
            yield from _switches(mapping(value), f"{start}{key}.")
