"""YAML of a sane size. The library is slow to import, and many builds do without it."""

from pathlib import Path
from typing import Any

from builder.cache import remember
from builder.fingerprints import code_version, fingerprint
from builder.problems import refusal
from builder.project.files import read_text

MAX_DEPTH = 32
MAX_VALUES = 100_000


class NotYaml(Exception):
    def __init__(self, reason: str, line: int = 0) -> None:
        super().__init__(reason)
        self.line = line  # counted from 0


def load_yaml(text: str, typed: bool = True) -> Any:
    """Unless it is `typed`, every value stays text, as in `title: 1984` and `language: no`."""
    import yaml

    try:
        _refuse_absurd(text)
        return yaml.load(text, yaml.CSafeLoader if typed else yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        raise NotYaml(str(error.problem), mark.line if mark else 0) from None
    except (yaml.YAMLError, ValueError) as error:
        raise NotYaml(str(error).partition("\n")[0]) from None


def read_yaml(root: Path, name: str) -> Any:
    """A file of settings, untyped."""
    return load_settings(read_text(root / name, name), name, "this")


def load_settings(text: str, name: str, subject: str) -> Any:
    """Untyped, and cached so that a warm build need not import the library."""
    try:
        key = fingerprint(code_version(), text)
        return remember("parsed", key, lambda: load_yaml(text, typed=False))
    except NotYaml as error:
        raise refusal(name, error.line + 1, f"{subject} is not YAML: {error}") from None


def _refuse_absurd(text: str) -> None:
    """Aliases let a few lines stand for billions of values, so each counts as all that it holds."""
    import yaml

    count, sizes, opened = 0, dict[str | None, int](), list[tuple[str | None, int]]()
    for event in yaml.parse(text, yaml.CBaseLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, count))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = count - start
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // 100
        elif isinstance(event, yaml.AliasEvent):
            count += sizes.get(event.anchor, MAX_VALUES)
        count += 1
        if len(opened) > MAX_DEPTH or count > MAX_VALUES:
            raise ValueError("it is too large or too deeply nested, or has an undefined alias")
