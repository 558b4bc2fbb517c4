"""Values from an author's YAML or JSON, which may have any form. A wrong form counts as absent."""

from typing import Any


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def value_at(written: object, path: str) -> Any:
    """What nested mappings hold at a path such as "html.baseurl", or None."""
    for key in path.split("."):
        written = mapping(written).get(key)
    return written


def texts(value: object) -> list[str]:
    """One text, or those of a list."""
    return [v for v in (value if isinstance(value, list) else [value]) if v and isinstance(v, str)]


def joined(value: object) -> str | None:
    """Text, which Jupyter keeps whole or as a list of lines. A broken character becomes "?"."""
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "".join(value)
    return value.encode(errors="replace").decode() if isinstance(value, str) else None


def switch(value: object) -> bool | None:
    """YAML's true or false, in any of its spellings, or None for anything else."""
    word = str(value).lower()
    if word in ("true", "yes", "on"):
        return True
    return False if word in ("false", "no", "off") else None
