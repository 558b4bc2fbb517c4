"""WAV, FLAC, and the tags that stand before and after the frames of an MP3."""

import struct

WAV_KEPT = (b"fmt ", b"fact", b"data")
FLAC_KEPT, FLAC_PADDING, FLAC_LAST = (0, 3), 1, 128  # its format, and its table for seeking


def bare_wav(data: bytes) -> bytes:
    chunks, start = dict[bytes, bytes](), 12
    while start + 8 <= len(data):
        kind, size = struct.unpack_from("<4sI", data, start)
        end = start + 8 + size + size % 2
        chunks.setdefault(kind, data[start:end])
        start = end
    if len(chunks[b"data"]) == 8:
        raise ValueError("its recorder never wrote its length")
    body = b"WAVE" + b"".join(chunk for kind, chunk in chunks.items() if kind in WAV_KEPT)
    return b"RIFF" + struct.pack("<I", len(body)) + body


def bare_flac(data: bytes) -> bytes:
    blocks, start, flags = [], 4, 0
    while not flags & FLAC_LAST:
        flags, end = data[start], start + 4 + int.from_bytes(data[start + 1 : start + 4])
        if (kind := flags & ~FLAC_LAST) in FLAC_KEPT:
            blocks.append(bytes([kind]) + data[start + 1 : end])
        start = end
    return b"".join([b"fLaC", *blocks, bytes([FLAC_LAST | FLAC_PADDING, 0, 0, 0]), data[start:]])


def without_tags(data: bytes) -> bytes:
    """ID3 in both versions, APE and Lyrics3, which may come in any number and order."""
    while True:
        if data.startswith(b"ID3"):
            has_footer = bool(data[5] & 16)
            data = data[10 + 10 * has_footer + _seven_bit(data[6:10]) :].lstrip(b"\0")
        elif data[-10:-7] == b"3DI":
            data = data[: -20 - _seven_bit(data[-4:])]
        elif data[-32:-24] == b"APETAGEX":
            size, flags = struct.unpack("<I4xI8x", data[-20:])
            data = data[: -max(size, 32) - 32 * (flags >> 31)]
        elif data.endswith((b"LYRICS200", b"LYRICSEND")):
            data = data[: data.rindex(b"LYRICSBEGIN")]
        elif data[-128:-125] == b"TAG":
            data = data[: -355 if data[-355:-351] == b"TAG+" else -128]
        else:
            return data


def _seven_bit(digits: bytes) -> int:
    return sum(digit << 7 * place for place, digit in enumerate(reversed(digits)))
