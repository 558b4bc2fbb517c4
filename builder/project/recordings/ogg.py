"""Ogg: streams of packets, cut into pages. The second packet of each stream holds its comments."""

import zlib
from collections import defaultdict

# By how the packet begins, how it must end.
COMMENTS = {b"\x03vorbis": b"\x01", b"OpusTags": b"", b"\x81theora": b"", b"OVP80\x02 ": b""}
MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
FULL = 255  # a packet goes on after a piece of this size


def bare(data: bytes) -> bytes:
    out, pages, start, streams = bytearray(data), list[slice](), 0, list[list[slice]]()
    packets, pieces = defaultdict[bytes, int](int), dict[bytes, list[slice]]()
    while data.startswith(b"OggS", start):
        stream, end = data[start + 14 : start + 18], start + 27 + data[start + 26]
        if data[start + 5] & 2:  # its first page
            packets[stream], pieces[stream] = 0, []
            streams += [pieces[stream]] * (not data.startswith(b"fishead\0", end))  # an index
        for size in data[start + 27 : end]:
            if packets[stream] == 1:
                pieces[stream].append(slice(end, end + size))
            packets[stream] += size < FULL
            end += size
        pages.append(slice(start, end))
        start = end
    for comments in streams:
        blank = memoryview(_blank(b"".join(data[piece] for piece in comments)))
        for place, piece in enumerate(comments):
            out[piece] = blank[place * FULL : (place + 1) * FULL]
    return b"".join(data[p] if data[p] == out[p] else _checked(out[p]) for p in pages)


def _blank(packet: bytes) -> bytes:
    """One of the same size, with spaces for the encoder's name, and no comments."""
    [(head, tail)] = [pair for pair in COMMENTS.items() if packet.startswith(pair[0])]
    size = len(packet) - len(head + tail) - 8
    return head + size.to_bytes(4, "little", signed=True) + b" " * size + bytes(4) + tail


def _checked(page: bytearray) -> bytes:
    """With its checksum, which is zlib's with the bits of each byte in the other order."""
    page[22:26] = bytes(4)
    check = zlib.crc32(page.translate(MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    page[22:26] = check.to_bytes(4).translate(MIRRORED)
    return bytes(page)
