"""The small pieces of HTML."""

import html
from collections.abc import Mapping

from builder.read.tree import Node


def escape(text: str) -> str:
    return html.escape(text, quote=False).replace('"', "&quot;")


def start_tag(name: str, attrs: Mapping[str, str]) -> str:
    return f"<{name}{''.join(f' {key}="{escape(value)}"' for key, value in attrs.items())}>"


def id_of(node: Node) -> str:
    return f' id="{escape(node.label)}"' if node.label else ""
