"""The templates in site_assets/templates."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from builder.toolchain import SITE_ASSETS
from lab_core.kit.words import say


def fill(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values, say=say)


@cache
def _environment() -> Environment:
    return Environment(
        loader=FileSystemLoader(SITE_ASSETS / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
