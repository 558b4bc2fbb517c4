"""All the text of a site, however it is packed."""

import base64
import binascii
import io
import lzma
import re
import zipfile
import zlib
from contextlib import suppress

BASE64 = re.compile(rb"[A-Za-z0-9+/]{40,}={0,2}")
# These hold only Python and its libraries, in Zstandard, and are the same for every project.
SAME_EVERYWHERE = re.compile(
    rb'labpressAsset\("(?!sources|frames|notebook|search|previews|book|cells")[^<]*'
)


def texts_in(folder):
    for file in sorted(folder.rglob("*")):
        if file.is_file():
            yield file.name.encode()
            if file.match("page.*.bin"):  # a copy for the offline download
                yield from _unpacked(zlib.decompress(file.read_bytes(), -zlib.MAX_WBITS))
            yield from _unpacked(SAME_EVERYWHERE.sub(b"", file.read_bytes()))


def _unpacked(data):
    yield data
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name in archive.namelist():
                yield from _unpacked(archive.read(name))
    for unpack in (lzma.decompress, lambda packed: zlib.decompress(packed, zlib.MAX_WBITS | 32)):
        with suppress(lzma.LZMAError, zlib.error):
            yield from _unpacked(data and unpack(data)) if data else ()
    for encoded in BASE64.findall(data):
        with suppress(binascii.Error):
            yield from _unpacked(base64.b64decode(encoded))
