"""Our style sheets, joined in the order named, without comments or indents."""

import re
from functools import cache

from builder.toolchain import SITE_ASSETS


@cache
def style_sheets(*names: str) -> str:
    css = "".join((SITE_ASSETS / f"css/{name}.css").read_text(encoding="utf-8") for name in names)
    return re.sub(r"(?<=[{};])\s+", "", re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL))
