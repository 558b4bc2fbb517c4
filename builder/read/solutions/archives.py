"""What a file holds, as far as it can be read as text or unpacked."""

import bz2
import gzip
import io
import lzma
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any

MOST_BYTES, MOST_FILES = 200_000_000, 20_000  # of all that is unpacked from one file
# Their words are drawn, scanned or packed in ways of their own.
OPAQUE = (
    *(".pdf", ".ps", ".djvu", ".epub", ".rtf", ".doc", ".docx", ".odt", ".pages"),
    *(".ppt", ".pptx", ".odp", ".key", ".7z", ".rar", ".zst"),
)
PACKED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh.1AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
FAILURES = (OSError, EOFError, RuntimeError, ValueError, zlib.error, lzma.LZMAError)


class Unreadable:
    """In place of the bytes of a document, or of an archive that is locked, damaged or vast."""


def files_in(name: str, data: bytes) -> Iterator[tuple[str, bytes | Unreadable]]:
    """The file itself, and then each file inside it, however deep. An archive counts as empty."""
    files, room = [(name, data)], MOST_BYTES
    for path, content in files:
        if path.lower().endswith(OPAQUE) or content.startswith(b"%PDF"):
            yield path, Unreadable()
            continue
        known = len(files)
        try:
            for member, stream in _members(path, content):
                files.append((member, stream.read(room + 1)))
                if (room := room - len(files[-1][1])) < 0 or len(files) > MOST_FILES:
                    yield name, Unreadable()
                    return
        except (*FAILURES, zipfile.BadZipFile, tarfile.TarError):
            yield path, Unreadable()
        yield path, content if len(files) == known else b""


def _members(name: str, data: bytes) -> Iterator[tuple[str, IO[bytes]]]:
    file, stem = io.BytesIO(data), posixpath.splitext(posixpath.basename(name))[0]
    if data.startswith(b"PK\3\4"):
        with zipfile.ZipFile(file) as archive:
            yield from ((each.filename, archive.open(each)) for each in archive.infolist())
    elif data[257:262] == b"ustar":
        with tarfile.open(fileobj=file) as tar:
            yield from (
                (m.name, inner) for m in tar if m.isfile() and (inner := tar.extractfile(m))
            )
    elif opener := next((each for mark, each in PACKED.items() if re.match(mark, data)), None):
        with opener(file) as stream:
            yield stem, stream
