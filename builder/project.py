"""An author's project: the folder, its main Markdown file and its settings."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from builder.cache import code_version, fingerprint, remember
from builder.problems import LabpressError, Location, refusal
from builder.safe_yaml import NotYaml, load_yaml
from builder.settings import OTHER_TOOLS, check_settings

MAX_TEXT_BYTES = 5_000_000
YAML_MATTER = re.compile(r"---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
TOML_MATTER = re.compile(r"\+\+\+[ \t]*\n(.*?\n)\+\+\+[ \t]*(?:\n|\Z)", re.DOTALL)
FIRST_SETTING = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+[\w-]+[ \t]*[:=]")


class Project(NamedTuple):
    root: Path
    file: str  # the main Markdown file, relative to root
    text: str  # its text, with blank lines in place of the front matter
    settings: dict[str, Any]  # only those of builder.settings, checked
    complaints: dict[str, str]  # about settings, by key
    lines: dict[str, int]  # of every key in the front matter

    def names(self, setting: str) -> list[str]:
        """A setting that holds a list of names."""
        return list(self.settings.get(setting, []))

    def location_of(self, setting: str) -> Location:
        return Location(self.file, self.lines.get(setting, 1))

    @property
    def for_another_tool(self) -> bool:
        return not OTHER_TOOLS.isdisjoint(self.lines)


def open_project(path: Path) -> Project:
    file = path / "index.md" if path.is_dir() else path
    if not file.is_file():
        raise LabpressError(
            f"{file} does not exist. Name a Markdown file or a folder with index.md."
        )
    source = read_text(file, file.name)
    written, text = split_front_matter(source, file.name)
    head = source.split("\n", len(text) - len(text.lstrip("\n")))[:-1]
    keys = {re.split("[:=]", line)[0].rstrip().strip("\"'"): n for n, line in enumerate(head, 1)}
    settings, complaints = check_settings(written)
    lines = {key: keys.get(key, 1) for key in written}
    return Project(file.parent.resolve(), file.name, text, settings, complaints, lines)


def read_text(file: Path, name: str) -> str:
    """The text of an author's file, without a BOM and with plain newlines."""
    if file.stat().st_size > MAX_TEXT_BYTES:
        raise refusal(name, 1, f"this file is larger than {MAX_TEXT_BYTES // 10**6} MB")
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise refusal(name, line, "this is not UTF-8 text; save the file as UTF-8") from None


def split_front_matter(text: str, name: str) -> tuple[dict[str, Any], str]:
    """The front matter, and the text with blank lines in its place."""
    block = YAML_MATTER.match(text) or TOML_MATTER.match(text)
    if not block or not FIRST_SETTING.match(block[1] or ""):
        return {}, text  # the dashes were rules or a heading's underline
    written = _toml(block[1], name) if text[0] == "+" else _yaml(block[1], name)
    if not isinstance(written, dict):
        return {}, text
    return written, "\n" * block[0].count("\n") + text[block.end() :]


def _yaml(source: str, name: str) -> object:
    def load() -> bytes:
        return json.dumps(load_yaml(source, typed=False)).encode()

    key = fingerprint(source, code_version())
    try:
        return json.loads(remember("front-matter", key, load))
    except NotYaml as error:
        line = 1 if error.line is None else error.line + 2
        raise refusal(name, line, f"the front matter is not YAML: {error}") from None


def _toml(source: str, name: str) -> object:
    import tomllib

    try:
        loaded = tomllib.loads(source)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise refusal(name, 1, f"the front matter is not TOML: {error}") from None
    return {
        key: value if isinstance(value, str | list | dict) else str(value).lower()
        for key, value in loaded.items()
    }
