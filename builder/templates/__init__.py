"""The templates in site_assets/templates. Jinja is slow to import, so it loads on first use."""

import json

from builder.cache import fingerprint, folder_fingerprint, remember
from builder.toolchain import SITE_ASSETS
from builder.versions import code_version
from lab_core.kit.words import all_words

FOLDER = SITE_ASSETS / "templates"


def fill(template: str, /, **values: object) -> str:
    from builder.templates.engine import environment

    return environment().get_template(template).render(values)


def fill_once(template: str, /, **values: object) -> str:
    """The same through the cache, for values that JSON can hold."""
    key = fingerprint(templates_version(), template, json.dumps(values))
    return remember("pages", key, lambda: fill(template, **values).encode()).decode()


def templates_version() -> str:
    """Covers all but the values that a filled template depends on."""
    code = code_version("builder.templates.engine", "lab_core.kit.words", "jinja2")
    return fingerprint(code, folder_fingerprint(FOLDER), json.dumps(all_words()))
