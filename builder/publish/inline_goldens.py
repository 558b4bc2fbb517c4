"""The goldens inside a single file, so that it can be verified wherever it goes."""

import json
import lzma
import re
from base64 import b64decode, b64encode
from collections.abc import Sequence

from builder.assets import Asset
from builder.goldens import INDEX_VERSION, python_in
from builder.runtime.pyodide import unzip

BLOCK = b'<script type="text/plain" id="labpress-goldens">'
SOURCE_LINK = re.compile(rb'<a download="source\.\w+\.zip" href="data:[^,"]*,([^"]*)')


def goldens_block(goldens: Sequence[Asset]) -> bytes:
    if not goldens:
        return b""
    index = lzma.compress(json.dumps({"version": INDEX_VERSION, "goldens": []}).encode() + b"\n")
    return BLOCK + b64encode(index + b"".join(file.data for file in goldens)) + b"</script>\n"


def goldens_in(page: bytes) -> bytes | None:
    """Lines of JSON: an index, which in version 1 holds the goldens, and then each golden."""
    _, found, rest = page.rpartition(BLOCK)
    return lzma.decompress(b64decode(rest.partition(b"<")[0])) if found else None


def sources_in(page: bytes) -> dict[str, str]:
    """The Python that made the goldens, from the file's download of the source."""
    files = unzip(b64decode(SOURCE_LINK.findall(page)[-1]))
    return python_in({name.removeprefix("source/"): data for name, data in files.items()})
