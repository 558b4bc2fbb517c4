"""Goldens for a single file, which carries them so that it can be verified wherever it goes."""

import hashlib
import json
import lzma
import re
from base64 import b64decode, b64encode
from collections.abc import Sequence
from io import BytesIO
from zipfile import ZipFile

from builder.assets import Asset
from builder.cache import code_version, fingerprint, remember

BLOCK = b'<script type="text/plain" id="labpress-goldens">'
SOURCE_LINK = re.compile(rb'<a download="source\.\w+\.zip" href="data:[^,"]*,([^"]*)')


def abridged(reply: str) -> str:
    """A frame's result, and a hash of the whole frame in place of its bulky drawings."""
    frame = json.loads(reply)
    if "panels" not in frame:
        return reply
    digest = hashlib.sha256(reply.encode()).hexdigest()[:32]
    return json.dumps(frame | {"controls": None, "panels": f"hash {digest}"}, separators=(",", ":"))


def goldens_block(goldens: Sequence[Asset]) -> bytes:
    if not goldens:
        return b""
    index, *files = goldens

    def pack() -> bytes:
        contents = json.loads(index.data)
        contents.pop("sources", None)  # the download of the source has them
        contents["goldens"] = [
            golden | {"reply": abridged(golden["reply"])}
            for file in files
            for golden in json.loads(file.data)
        ]
        return b64encode(lzma.compress(json.dumps(contents).encode()))

    key = fingerprint(index.data, code_version())  # the index names the rest by hash
    return BLOCK + remember("packs", key, pack) + b"</script>\n"


def goldens_in(page: bytes) -> bytes | None:
    """Like goldens.json less its sources, with abridged goldens in place of their files' names."""
    _, found, rest = page.rpartition(BLOCK)
    return lzma.decompress(b64decode(rest.partition(b"<")[0])) if found else None


def sources_in(page: bytes) -> dict[str, str]:
    """The Python that made the goldens, from the file's download of the source."""
    with ZipFile(BytesIO(b64decode(SOURCE_LINK.findall(page)[-1]))) as archive:
        return {
            name.partition("/")[2]: archive.read(name).decode(errors="replace")
            for name in archive.namelist()
            if name.endswith(".py")
        }
