"""The whole site as one HTML file. The text comes first, and Python last, in inert blocks."""

import io
import re
import zlib
from base64 import b64encode
from collections.abc import Collection, Iterable, Iterator, Mapping
from html import escape, unescape
from pathlib import PurePosixPath
from urllib.parse import unquote

from builder.cache import fingerprint, remember
from builder.publish.marks import at_marks
from builder.publish.media import media_type
from builder.publish.pieces import Pieces, Span, spliced
from builder.publish.policy import policy_tag
from builder.versions import code_version

LONG_TEXT = 100_000  # bytes
BODY_END, SCRIPT_END = b"</body>", b"</script>"

# Text in the page has its "<" escaped, so these match markup and never prose or code samples.
SCRIPT = re.compile(r'<script\b([^<>]*?) src="(assets/[^"]+)"([^<>]*)>[^<]*</script>')
LINK = re.compile(r'<a\b([^<>]*?) href="([^"#:]+)"')
ASSET = re.compile(r"""assets/[^"'<>/]*?\.[0-9a-f]{12}(?:\.\w+)?""")
BLOCK = re.compile(rb'<script type="text/plain" data-asset="([^"]+)">(labpressAsset\([^<]*)')


def one_file(
    page: bytes,
    assets: Mapping[str, bytes],
    files: Mapping[str, bytes],
    allowed: Mapping[str, Collection[str]],
    appendix: bytes = b"",
) -> Pieces:
    late = {path: data for path, data in assets.items() if path.endswith(".js")}
    media = {path: data for path, data in assets.items() if path not in late}
    linked = {**assets, **files}
    code: list[bytes] = []
    deferred: Pieces = []

    def script(tag: re.Match[str]) -> str:
        path = _path(tag[2])
        if path not in assets:
            return tag[0]
        late.pop(path, None)
        code.append(_inline_code(assets[path]))
        element = b"<script>%s</script>" % code[-1]
        if {"defer", "async"} & {*(tag[1] + tag[3]).split()}:
            deferred.append(element)
            return ""
        return element.decode()

    def link(tag: re.Match[str]) -> str:
        path = _path(tag[2])
        if path not in linked:
            return tag[0]
        # Browsers will not navigate to a data: address, but they will save one.
        name, data = _download(PurePosixPath(path).name, linked[path])
        return f'<a download="{escape(name)}"{tag[1]} href="{_data_address(name, data)}"'

    def medium(address: re.Match[str]) -> str:
        path = _path(address[0])
        return _data_address(path, media[path]) if path in media else address[0]

    changes: dict[Span, Pieces] = {}
    for start, end in _tags_naming(page, ["assets/", *files]):
        html = SCRIPT.sub(script, ASSET.sub(medium, LINK.sub(link, page[start:end].decode())))
        changes[start, end] = [html.encode()]
    blocks: Pieces = []
    for path, data in late.items():
        if not data.startswith(b"labpressAsset("):  # code that the page will run on demand
            code.append(_inline_code(data))
            data = _deflated(code[-1])
        blocks += [b'<script type="text/plain" data-asset="%s">' % escape(path).encode()]
        blocks += [data, b"</script>\n"]
    changes |= at_marks(page, policy_tag(allowed, inline=code), offline_link="")
    end = page.rindex(BODY_END)
    changes[end, end] = [*deferred, *blocks, appendix]
    return spliced(page, changes)


def payloads_in(page: bytes) -> dict[str, bytes]:
    return {_path(path.decode()): data for path, data in BLOCK.findall(page)}


def _tags_naming(page: bytes, names: Iterable[str]) -> list[Span]:
    """Each tag that holds a name, with the text after it: the patterns need read nothing else."""
    spans, end = [], 0
    for place in sorted(place for name in names for place in _places(page, name.encode())):
        if place >= end:
            start, end = max(page.rfind(b"<", 0, place), end), page.index(b"<", place)
            end += len(SCRIPT_END) * page.startswith(SCRIPT_END, end)
            spans.append((start, end))
    return spans


def _places(page: bytes, word: bytes) -> Iterator[int]:
    place = -1
    while (place := page.find(word, place + 1)) >= 0:  # several times as fast as a pattern
        yield place


def _path(address: str) -> str:
    return unquote(unescape(address))


def _download(name: str, data: bytes) -> tuple[str, bytes]:
    """Long text is zipped: Python's licences would otherwise take a quarter of a megabyte."""

    def zip_it() -> bytes:
        from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

        with ZipFile(archive := io.BytesIO(), "w") as zipped:
            zipped.writestr(ZipInfo(name), data, ZIP_DEFLATED)
        return archive.getvalue()

    if not name.endswith(".txt") or len(data) < LONG_TEXT:
        return name, data
    key = fingerprint(name, data, code_version(__name__))
    return name.removesuffix(".txt") + ".zip", remember("zips", key, zip_it)


def _deflated(code: bytes) -> bytes:
    key = fingerprint(code, code_version(__name__))
    return remember("zips", key, lambda: b64encode(zlib.compress(code, 9)))


def _data_address(path: str, data: bytes) -> str:
    return f"data:{media_type(path)};base64,{b64encode(data).decode()}"


def _inline_code(code: bytes) -> bytes:
    """The same program, in a form that the HTML parser will neither cut short nor alter."""
    return re.sub(rb"(?i)<(?=/script|!--)", rb"\\x3C", code).replace(b"\r\n", b"\n")
