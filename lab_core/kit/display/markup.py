"""HTML in which text stays text."""

import json
from collections.abc import Hashable
from functools import cache, lru_cache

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


@lru_cache(maxsize=256, typed=True)
def button(label: str, /, **attributes: Hashable) -> str:
    return tag("button", escape(label), type="button", **attributes)


def options(labels: dict[str, str], chosen: str) -> str:
    return "".join(
        tag("option", escape(label), value=value, selected=value == chosen)
        for value, label in labels.items()
    )
