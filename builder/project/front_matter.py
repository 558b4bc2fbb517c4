"""The YAML or TOML at the head of a Markdown file."""

import re
from typing import Any

from builder.problems import refusal
from builder.project.safe_yaml import load_settings

YAML_MATTER = re.compile(r"\s*+---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
TOML_MATTER = re.compile(r"\s*+\+\+\+[ \t]*\n(.*?\n)\+\+\+[ \t]*(?:\n|\Z)", re.DOTALL)
FIRST_SETTING = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+[\"']?[\w-]+[\"']?[ \t]*[:=]")


def split_front_matter(text: str, name: str) -> tuple[dict[str, Any], str]:
    """The front matter, and the text with blank lines in its place."""
    block = YAML_MATTER.match(text) or TOML_MATTER.match(text)
    if not block or not FIRST_SETTING.match(block[1] or ""):
        return {}, text  # the dashes were rules or a heading's underline
    source = "\n" * text.count("\n", 0, block.start(1)) + block[1]  # so that errors have true lines
    is_yaml = block.re is YAML_MATTER
    written = load_settings(source, name, "the front matter") if is_yaml else _toml(source, name)
    if not isinstance(written, dict):
        return {}, text
    return written, "\n" * block[0].count("\n") + text[block.end() :]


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
