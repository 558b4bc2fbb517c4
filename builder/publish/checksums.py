"""How labpress knows a file to be its own, and unchanged."""

import zlib
from collections.abc import Iterable
from pathlib import Path

from builder.assets import HASH_LENGTH, content_hash

SEAL = b"<!--labpress %s-->\n"


def seal(page: bytes) -> bytes:
    """A lone file ends with its own hash, in place of a record."""
    return page + SEAL % content_hash(page).encode()


def is_sealed(page: bytes) -> bool:
    ending = len(SEAL % b"") + HASH_LENGTH
    return page.endswith(b"-->\n") and seal(page[:-ending]) == page


def checksum(pieces: Iterable[bytes | memoryview]) -> str:
    """Enough to notice an edit or damage, and three times as fast as SHA-256."""
    size = crc = 0
    for piece in pieces:
        size, crc = size + len(piece), zlib.crc32(piece, crc)
    return f"{size}:{crc:08x}"


def file_checksum(file: Path) -> str:
    """The same of a file, through one small buffer, which is quicker than holding it all."""
    buffer = memoryview(bytearray(1 << 18))
    with file.open("rb", buffering=0) as stream:
        return checksum(buffer[:count] for count in iter(lambda: stream.readinto(buffer), 0))
