"""WebM and Matroska: a tree of elements, each with an id and a size of varying width."""

# The segment, its facts, its tracks, a track, and a cluster of frames, whose size may be unknown.
ENTERED = (0x18538067, 0x1549A966, 0x1654AE6B, 0xAE, 0x1F43B675)
CLEARED = (
    *(0x1254C367, 0x1941A469, 0x1043A770),  # tags, attachments and chapters
    *(0x7BA9, 0x4461, 0x536E, 0x7384, 0x3C83AB, 0x3E83BB),  # title, date, and names
    *(0xEC, 0xBF),  # free space, and checksums, which would no longer hold
)
TRACK_TYPE, PLAYED = 0x83, (1, 2)


def bare(data: bytes) -> bytes:
    out, start = bytearray(data), 0
    while start < len(data):
        middle = start + _width(data[start])
        body = middle + (width := _width(data[middle]))
        kind = int.from_bytes(data[start:middle])
        end = body + int.from_bytes(data[middle:body]) - (1 << 7 * width)
        if kind in ENTERED:
            end = body
        elif end > len(data) or (kind == TRACK_TYPE and data[end - 1] not in PLAYED):
            raise ValueError("it is cut short, or has a track that is neither picture nor sound")
        elif kind in CLEARED:
            width = min(end - start - 1, 8)
            size = end - start - 1 - width
            out[start:end] = b"\xec" + (size | 1 << 7 * width).to_bytes(width) + bytes(size)
        start = end
    return bytes(out)


def _width(first: int) -> int:
    if not first:
        raise ValueError("no element begins here")
    return 9 - first.bit_length()
