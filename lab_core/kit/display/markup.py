"""HTML in which text stays text."""

import json
import re
from collections.abc import Hashable
from functools import cache, lru_cache

from lab_core.kit.display.tex import as_unicode, label_text, pieces

# A formula that the build, or else the page, will typeset. Meanwhile it is there in plain text.
PLACEHOLDER = r'<span class="tex" data-tex="([^"]*)">[^<]*</span>'
# On going back, a browser would refill inputs with values that their lab never took.
UNREMEMBERED = {"autocomplete": "off"}

_compact_json = json.JSONEncoder(separators=(",", ":")).encode


def escape(text: object) -> str:
    # html.escape would bring in html.entities, a large table that start-up can do without.
    text = str(text)
    if "&" in text or "<" in text or ">" in text or '"' in text:
        text = text.replace("&", "&amp;").replace('"', "&quot;")
        return text.replace("<", "&lt;").replace(">", "&gt;")
    return text


def label_html(label: object) -> str:
    """Text, with a placeholder for each formula."""
    text = str(label)
    if "$" not in text:  # spare most labels, and each cell of a table, a further call
        return escape(text) if "&" in text or "<" in text or ">" in text or '"' in text else text
    return "".join(
        tag("span", escape(as_unicode(part)), class_="tex", data_tex=part)
        if place % 2
        else escape(part)
        for place, part in enumerate(pieces(text))
    )


def name_html(label: object) -> str:
    """The same for what takes its name from its text, such as a button, which MathML gives none."""
    html = label_html(label)
    if "<" not in html:
        return html
    return tag("span", html, role="math", aria_label=label_text(label))


def formulas_in(markup: str) -> list[str]:
    from html import unescape  # only the build asks

    return list(map(unescape, re.findall(PLACEHOLDER, markup)))


def tag(element: str, content: str | None = None, /, **attributes: object) -> str:
    """An element around ready HTML; without content, a void one. `data_x` writes data-x."""
    text = element
    for name, value in attributes.items():
        if value is True:
            text += _attribute(name)
        elif value is not None and value is not False:
            text += f'{_attribute(name)}="{escape(value)}"'
    return f"<{text}>" if content is None else f"<{text}>{content}</{element}>"


@cache
def _attribute(name: str) -> str:
    return " " + name.rstrip("_").replace("_", "-")


def event(*parts: object) -> str:
    """What an element sends to its lab. An input's value is added as the last part."""
    return _compact_json(parts)


def button(label: str, /, **attributes: Hashable) -> str:
    return _button(name_html(label), **attributes)


@lru_cache(maxsize=256, typed=True)
def _button(html: str, /, **attributes: Hashable) -> str:
    return tag("button", html, type="button", **attributes)


def options(labels: dict[str, str], chosen: str) -> str:
    return "".join(
        tag("option", escape(label), value=value, selected=value == chosen)
        for value, label in labels.items()
    )
