"""What stands in for output that needs a script or another site, of which a page allows neither.

The HTML is sanitised afterwards, so all this has to do is to leave no blank in its place.
"""

import re
from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from lab_core.kit.words import say

HTML = "text/html"
SCRIPT = re.compile(r"(?is)<(script|style)\b.*?(?:</\1\s*>|\Z)")
FRAME = re.compile(r'frames\[\d+\] = "(data:image/[^"]*)"')  # of a Matplotlib animation
EMBEDDED = re.compile(r"(?is)<(iframe|video)\b.*?(?:</\1\s*>|\Z)|<img\b[^<>]*>")
SOURCE = re.compile(r"""(?i)\ssrc\s*=\s*["']?([^"'<>]*)""")
TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".svg": "svg+xml"}


def without_scripts(data: dict[str, str], kinds: Iterable[str] = ()) -> dict[str, str]:
    """`kinds` are all the types that the bundle had."""
    if not data and any("plotly" in kind or "vega" in kind for kind in kinds):
        return {HTML: _note("cell.inert")}
    if not (html := data.get(HTML)):
        return data
    if frames := FRAME.findall(html):
        last = re.sub(r"[\\\s]", "", frames[-1])
        html = f'<img alt="{say("cell.picture")}" src="{last}">{_note("cell.last_frame")}'
    elif "<script" in html and re.fullmatch(r"(?:\s*</?div[^<>]*>)+\s*", SCRIPT.sub("", html)):
        html = _note("cell.inert")  # an empty box, which the script would have filled
    return data | {HTML: EMBEDDED.sub(_stand_in, html)}


def with_own_pictures(html: str) -> str:
    """Jupyter shows a picture whose address is a path from the notebook."""

    def embedded(source: re.Match[str]) -> str:
        with suppress(OSError, ValueError, KeyError):
            if not (file := Path(source[2])).is_absolute() and ":" not in source[2]:
                kind, data = TYPES[file.suffix.lower()], b64encode(file.read_bytes()).decode()
                return f"{source[1]}data:image/{kind};base64,{data}"
        return source[0]

    return re.sub(r"""(?i)(<img\b[^<>]*?\ssrc=["'])([^"'<>]{1,300})(?=["'])""", embedded, html)


def _stand_in(element: re.Match[str]) -> str:
    address = "".join(SOURCE.findall(element[0])[:1]).strip()
    if re.match(r"https?://", address):
        address = re.sub(r"(?<=youtube\.com/)embed/([\w-]+)\??", r"watch?v=\1&amp;", address)
        return '<p><a href="{0}">{0}</a></p>'.format(address.removesuffix("&amp;"))
    return _note("cell.inert") if element[1] else element[0]


def _note(word: str) -> str:
    return f'<p class="lab-note">{say(word)}</p>'
