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
KNITRS = ("results", "fig-show", "fig-keep", "message")  # too common as words to count elsewhere
DRAFT = "meta=draft"  # among the conditions
PROFILE_LINE = re.compile(r"(?m)^[ \t]*(?:export[ \t]+)?QUARTO_PROFILE[ \t]*=([^#\n]*)")


def cell_defaults(written: dict[str, Any]) -> dict[str, str]:
    """Those of one file's YAML."""
    defaults = dict[str, Any]()
    for part in (written, _html(written)):
        for place in (part, part.get("execute"), value_at(part, "knitr.opts_chunk")):
            defaults |= {key: value for key, value in mapping(place).items() if key in SWITCHES}
        for place in (part.get("execute"), value_at(part, "knitr.opts_chunk")):
            named = {key.replace(".", "-"): value for key, value in mapping(place).items()}
            defaults |= {key: value for key, value in named.items() if key in KNITRS}
    return {key: value for key, value in defaults.items() if isinstance(value, str)}


def conditions(written: dict[str, Any]) -> dict[str, bool]:
    """What `when-meta` may ask of one file's YAML, such as {"meta=show.answers": False}.

    Quarto takes `yes` and `on` as false in front matter, and Pandoc as true in a later block.
    """
    said = dict[str, bool]()
    for name, value in (*_values(written), *_values(_html(written))):
        said[f"meta={name}"] = bool(switch(value))
        said[f"unsure={name}"] = str(value).lower() in ("y", "yes", "on")
    return said


def holding(said: Mapping[str, bool]) -> list[str]:
    """The conditions that are true."""
    return sorted(name for name, holds in said.items() if holds)


def overridden(under: Mapping[str, bool], over: Mapping[str, bool]) -> dict[str, bool]:
    """Conditions, joined so that `show: false` also ends an earlier `show.answers`."""
    parents = {key.rpartition(".")[0] for key in over}
    ended = tuple(f"{key}." for key in over if key not in parents)
    return {key: on for key, on in under.items() if not key.startswith(ended)} | dict(over)


def folder_settings(root: Path, name: str) -> tuple[dict[str, str], dict[str, bool]]:
    """The cells' defaults and the conditions. A _metadata.yml overrides all that is above it."""
    top, inner = book_folder(root) or root, root / name
    if not spelt(top, "_quarto").is_file():
        return {}, {}
    files, defaults = [project_config(root, top)], dict[str, str]()
    said = {f"profile={profile}": True for profile in _profiles(root, top)}
    folders = [folder for folder in (inner, *inner.parents) if folder.is_relative_to(top)]
    for written in files + [_read(root, spelt(folder, "_metadata")) for folder in folders[::-1]]:
        defaults |= cell_defaults(written)
        said = overridden(said, conditions(written))
    return defaults, said


def project_config(root: Path, top: Path) -> dict[str, Any]:
    """The _quarto.yml in `top`, then its profiles, of which the first wins, then its local file."""
    profiles = [spelt(top, f"_quarto-{profile}") for profile in _profiles(root, top)[::-1]]
    files = [spelt(top, "_quarto"), *profiles, spelt(top, "_quarto", ".local")]
    return reduce(merged, (_read(root, file) for file in files))


def metadata_files(
    root: Path, at: Location, written: dict[str, Any], first: str, seen: set[str] | None = None
) -> list[dict[str, Any]]:
    """What the files that are named at this place say, each after those that it names in turn.

    Paths start at the `first` file of the chain. A missing one may hide something, so is an error.
    """
    found, seen = [], seen or set()
    for name in texts(written.get("metadata-file")) + texts(written.get("metadata-files")):
        file = (root / first).parent / name
        if not os.path.isfile(file):  # noqa: PTH113 (unlike Path, it accepts an overlong name)
            missing = name_from(root, file)
            message = f"the metadata file {missing} does not exist, and it may hide something"
            raise refusal(at.file, at.line, f"{message}; add it or remove its name", at.cell)
        inner, place = _yaml(root, file)
        if (real := os.path.realpath(file)) not in seen:
            seen.add(real)
            found += metadata_files(root, place, inner, first, seen)
        found.append(inner)
    return found


def _profiles(root: Path, top: Path) -> list[str]:
    """The chosen or default ones, and the first of each group that has none of those."""
    config = _read(root, spelt(top, "_quarto"))
    local = _read(root, spelt(top, "_quarto", ".local"))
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


def spelt(folder: Path, stem: str, ending: str = "") -> Path:
    """Quarto takes .yaml where there is no .yml."""
    short, long = folder / f"{stem}.yml{ending}", folder / f"{stem}.yaml{ending}"
    return long if long.is_file() and not short.is_file() else short


def _read(root: Path, file: Path) -> dict[str, Any]:
    written, at = _yaml(root, file)
    return reduce(merged, metadata_files(root, at, written, at.file), written)


def _yaml(root: Path, file: Path) -> tuple[dict[str, Any], Location]:
    """What it says, and where it names any metadata files."""
    note_file(root, name := name_from(root, file))
    written = mapping(read_yaml(root, name)) if file.is_file() else {}
    return written, Location(name, line_with(root, name, "metadata-file") if written else 1)


def merged(under: Any, over: Any) -> Any:
    """As in Quarto, mappings and lists are joined, and any other value is replaced."""
    if isinstance(under, dict) and isinstance(over, dict):
        return under | {key: merged(under.get(key), value) for key, value in over.items()}
    if isinstance(under, list) and isinstance(over, list):
        return under + [item for item in over if item not in under]
    return under if isinstance(under, dict) and over == "" else over  # a key with nothing below it


def _html(written: dict[str, Any]) -> dict[str, Any]:
    """The options for HTML, or else for another format that makes a web page."""
    formats = mapping(written.get("format"))
    names = (
        name for name in ("html", *formats) if name.endswith(("html", "revealjs", "dashboard"))
    )
    return next((mapping(formats[name]) for name in names if name in formats), {})


def _values(written: dict[str, Any], start: str = "") -> Iterator[tuple[str, object]]:
    """Each with its path, such as "show.answers"."""
    for key, value in written.items():
        if value != {}:  # which overrides nothing
            yield f"{start}{key}", value
            yield from _values(mapping(value), f"{start}{key}.")
