"""The whole site as one HTML file. The text comes first, and Python last, in inert blocks."""

import re
import zlib
from base64 import b64encode
from functools import partial
from pathlib import PurePosixPath

from builder.assets import Asset, with_addresses
from builder.cache import remember
from builder.fingerprints import fingerprint
from builder.publish.content import Pieces
from builder.publish.download import zipped
from builder.publish.media import media_type
from builder.publish.policy import policy
from builder.publish.web_page import ENDING, WebPage
from builder.render.templates import fill_in_parts

LONG_TEXT = 100_000  # bytes
BLOCK = b'<script type="text/plain" data-asset="%s">'


def one_file(page: WebPage, appendix: bytes = b"") -> Pieces:
    code = [_inline_code(page.script.data)]
    pieces = [b"<script>%s</script>" % code[0]]
    for path, data in page.late:
        if not data.startswith(b"labpressAsset("):  # code that the page will run on demand
            code.append(_inline_code(data))
            data = b64encode(remember("packs", fingerprint(data), partial(zlib.compress, code[-1])))
        pieces += [BLOCK % path.encode(), data, b"</script>\n"]
    # Browsers will not navigate to a data: address, but they will save one.
    saved = {word: _download(file) for word, file in page.downloads.items()}
    links = [(word, _data_address(file), file.path) for word, file in saved.items()]
    form = {"policy": policy(page.allowed, inline=code), "script": None, "links": links}
    html = fill_in_parts("page.html", **page.values, **form, head="", book=None)
    addresses = {file.path: _data_address(file) for file in page.media}
    text = [with_addresses(part, addresses).encode() for part in html]
    return Pieces(*text, *pieces, appendix, ENDING)


def _download(file: Asset) -> Asset:
    """Long text is zipped: Python's licences would otherwise take a quarter of a megabyte."""
    name = PurePosixPath(file.path)
    if name.suffix == ".txt" and len(file.data) > LONG_TEXT:
        return Asset(f"{name.stem}.zip", zipped({name.name: file.data}))
    return Asset(name.name, file.data)


def _data_address(file: Asset) -> str:
    return f"data:{media_type(file.path)};base64,{b64encode(file.data).decode()}"


def _inline_code(code: bytes) -> bytes:
    """The same program, in a form that the HTML parser will neither cut short nor alter."""
    return re.sub(rb"(?i)<(?=/script|!--)", rb"\\x3C", code).replace(b"\r\n", b"\n")
