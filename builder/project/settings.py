"""The front matter's settings: what each accepts, and the one form in which it is passed on."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

from builder.project.files import uncommented

PERMISSIONS = ("scripts", "frames", "remote-images")
PAGE_SUFFIXES = (".md", ".ipynb", ".qmd")
ADDRESS = r"https?://\S+"
ALIASES = {"author": "authors", "lang": "language", "licence": "license", "macros": "math"}
OTHER_TOOLS = {
    *("layout", "permalink", "draft", "weight", "slug", "categories", "tags", "aliases"),
    *("jupytext", "kernelspec", "jupyter", "format", "output", "engine", "execute"),
    *("short_title", "thumbnail", "nav_order", "sidebar_position", "sidebar_label", "hide"),
}


def is_page(name: str) -> bool:
    return name.lower().endswith(PAGE_SUFFIXES)


def _text(value: object) -> str | None:
    return uncommented(value).strip() if isinstance(value, str) else None


def _matching(pattern: str) -> Callable[[object], str | None]:
    return lambda value: text if (text := _text(value)) and re.fullmatch(pattern, text) else None


def _list_of(check: Callable[[object], str | None]) -> Callable[[object], list[str] | None]:
    def check_all(value: object) -> list[str] | None:
        items = [check(item) for item in (value if isinstance(value, list) else [value])]
        return None if None in items else [item for item in items if item]

    return check_all


def _name(value: object) -> str | None:
    name = value.get("name", value) if isinstance(value, dict) else value
    if isinstance(name, dict):  # as Quarto and MyST allow
        parts = (_text(name.get(part)) for part in ("literal", "given", "family"))
        return " ".join(filter(None, parts)) or None
    return _text(name)


def _kernel_language(value: object) -> str | None:
    return _text(value.get("language", "python")) if isinstance(value, dict) else "python"


def _macros(value: object) -> dict[str, str] | None:
    if value in ("true", "false"):  # Hugo's and Jekyll's switch for formulas
        return {}
    if not isinstance(value, dict):
        return None
    macros = {}
    for name, body in value.items():
        body = body.get("macro") if isinstance(body, dict) else body
        if not isinstance(body, str) or not re.fullmatch(r"\\?[a-zA-Z]+|\\.", name):
            return None
        macros["\\" + name.removeprefix("\\")] = body
    return macros


def _pages(value: object) -> list[Any] | None:
    """`outlines` checks the items, since it can say where each is."""
    return value if isinstance(value, list) else [value]


def _addresses(value: object) -> dict[str, str] | None:
    if not isinstance(value, dict) or None in map(_matching(ADDRESS), value.values()):
        return None
    return value


SETTINGS: dict[str, tuple[Callable[[object], object], str]] = {
    "title": (_text, "text"),
    "subtitle": (_text, "text"),
    "abstract": (_text, "text"),
    "description": (_text, "text"),
    "authors": (_list_of(_name), "a name or a list of names"),
    "date": (_text, "a date such as 2027-01-31"),
    "language": (_matching(r"[a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,8})*"), "a tag such as en or pt-BR"),
    "license": (_text, "text such as CC-BY-4.0"),
    "url": (_matching(ADDRESS), "the page's full address, from https://"),
    "bibliography": (_list_of(_text), "a BibTeX file or a list of them"),
    "math": (_macros, r"a mapping of macros, such as '\R': '\mathbb{R}'"),
    "pages": (_pages, "a list of files"),
    "other_books": (_addresses, "a mapping of names to addresses from https://"),
    "packages": (_list_of(_text), "a list of package names or wheel paths"),
    "files": (_list_of(_text), "a list of files, folders or patterns such as data/*.csv"),
    "solution_files": (_list_of(_text), "a list of files, folders or patterns such as keys/*.pdf"),
    "not_solutions": (_list_of(_text), "a list of files, folders or patterns such as slides/*.pdf"),
    "allow": (_list_of(_matching("|".join(PERMISSIONS))), f"any of {', '.join(PERMISSIONS)}"),
    "kernelspec": (_kernel_language, "a mapping, as Jupyter writes it"),
    "smartquotes": (lambda value: {"true": True, "false": False}.get(str(value)), "true or false"),
}


def check_settings(written: dict[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    """The settings that labpress knows, and a complaint for each key that it had to drop."""
    settings, complaints = {}, {}
    for key, value in written.items():
        name = ALIASES.get(key, key)
        if name not in SETTINGS and get_close_matches(name.lower(), ["solution_files"], 1, 0.85):
            complaints[key] = f"`{key}` holds nothing back; did you mean `solution_files`?"
        if name not in SETTINGS or value in ("", "~", "null"):
            continue
        if name == "pages" and isinstance(value, str) and not (is_page(value) or "*" in value):
            continue  # those of a journal, such as 12-34
        check, accepts = SETTINGS[name]
        if (checked := check(value)) is None:
            complaints[key] = f"the setting `{key}` accepts {accepts}"
        else:
            settings[name] = checked
    return settings, complaints


def unknown_settings(written: dict[str, Any]) -> dict[str, str]:
    """A complaint for each key that is no setting, where all of them are meant for labpress."""
    unknown = written.keys() - {*SETTINGS, *ALIASES}
    return {
        key: f"labpress has no setting {key!r}; it has {', '.join(SETTINGS)}" for key in unknown
    }
