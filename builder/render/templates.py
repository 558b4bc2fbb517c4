"""The templates in site_assets/templates."""

import marshal
from collections.abc import Iterator
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from builder.cache import remember
from builder.fingerprints import code_version, fingerprint
from builder.toolchain import SITE_ASSETS
from lab_core.kit.words import say


class _Precompiled(Environment):
    """Compiling the templates would take a quarter of a rebuild, so they are kept like scripts."""

    def compile(self, source: Any, *more: Any, **options: Any) -> Any:
        def make() -> bytes:
            return marshal.dumps(Environment.compile(self, source, *more, **options))

        return marshal.loads(remember("packs", fingerprint(code_version(), source), make))


def fill(template: str, /, **values: object) -> str:
    return "".join(fill_in_parts(template, **values))


def fill_in_parts(template: str, /, **values: object) -> Iterator[str]:
    """For a whole page, which is slow to copy as one string. No value is cut in two."""
    return _environment().get_template(template).generate(values, say=say)


@cache
def _environment() -> Environment:
    return _Precompiled(
        loader=FileSystemLoader(SITE_ASSETS / "templates"),
        auto_reload=False,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
