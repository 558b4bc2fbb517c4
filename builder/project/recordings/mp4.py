"""MP4 and QuickTime: a tree of boxes, and tracks whose samples lie anywhere in the file."""

import struct
from collections.abc import Iterator
from itertools import islice, pairwise, repeat
from typing import NamedTuple

KEPT = {  # the boxes that playing needs, by the box that holds them
    b"": b"ftyp moov mdat moof mfra styp sidx",
    b"moov": b"mvhd trak mvex",
    b"trak": b"tkhd tapt edts mdia",
    b"mdia": b"mdhd hdlr minf",
    b"moof": b"mfhd traf",
}
DATED = (b"mvhd", b"tkhd", b"mdhd")


class Box(NamedTuple):
    kind: bytes
    start: int
    body: int
    end: int


def bare(data: bytes) -> bytes:
    whole, out = Box(b"", 0, 0, len(data)), bytearray(data)
    movie, top = _find(data, whole, b"moov"), list(_boxes(data, whole))
    tracks = [box for box in _boxes(data, movie) if box.kind == b"trak"]
    others = [track for track in tracks if not _is_played(data, track)]  # such as a trail of GPS
    if others == tracks:
        raise ValueError("it has no picture or sound")
    if not any(box.kind == b"moof" for box in top):
        for box in (box for box in top if box.kind == b"mdat"):
            out[box.body : box.end] = bytes(box.end - box.body)
        for chunk in (c for track in tracks if track not in others for c in _chunks(data, track)):
            out[chunk] = data[chunk]
    elif others:
        raise ValueError("a stream in fragments has no table of its samples")

    def clear(parent: Box) -> None:
        for box in _boxes(data, parent):
            if box.kind not in KEPT[parent.kind].split() or box in others:
                out[box.start + 4 : box.start + 8] = b"free"
                out[box.body : box.end] = bytes(box.end - box.body)
            elif box.kind in DATED:
                size = 16 if data[box.body] else 8
                out[box.body + 4 : box.body + 4 + size] = bytes(size)
            elif box.kind in KEPT:
                clear(box)

    clear(whole)
    return bytes(out[: top[-1].end])


def has_subtitles(data: bytes) -> bool:
    """Or the titles of chapters, which are the same kind of track. `bare` drops both."""
    movie = _find(data, Box(b"", 0, 0, len(data)), b"moov")
    tracks = [box for box in _boxes(data, movie) if box.kind == b"trak"]
    return any(_handler(data, track) in (b"sbtl", b"subt", b"text", b"clcp") for track in tracks)


def _boxes(data: bytes, parent: Box) -> Iterator[Box]:
    start = parent.body
    while start + 8 <= parent.end:
        (size, kind), body = struct.unpack_from(">I4s", data, start), start + 8
        if size == 1:
            [size], body = struct.unpack_from(">Q", data, body), body + 8
        end = start + size if size else parent.end
        if not body <= end <= parent.end:
            raise ValueError("a box is cut short")
        yield Box(kind, start, body, end)
        start = end


def _find(data: bytes, box: Box, *path: bytes) -> Box:
    for kind in path:
        box = {child.kind: child for child in _boxes(data, box)}[kind]
    return box


def _is_played(data: bytes, track: Box) -> bool:
    return _handler(data, track) in (b"vide", b"soun", b"auxv")  # the last is transparency


def _handler(data: bytes, track: Box) -> bytes:
    start = _find(data, track, b"mdia", b"hdlr").body + 8
    return data[start : start + 4]


def _chunks(data: bytes, track: Box) -> Iterator[slice]:
    """Where its samples are. Three tables give their sizes, their runs, and each run's place."""
    tables = {b.kind: b.body for b in _boxes(data, _find(data, track, b"mdia", b"minf", b"stbl"))}

    def rows(start: int, form: str) -> list[tuple[int, ...]]:
        size = int.from_bytes(data[start : start + 4]) * struct.calcsize(form)
        return list(struct.iter_unpack(form, data[start + 4 : start + 4 + size]))

    table, form = (b"co64", ">Q") if b"co64" in tables else (b"stco", ">I")
    places = rows(tables[table] + 4, form)
    [same] = struct.unpack_from(">I", data, tables[b"stsz"] + 4)
    if same == 1:  # old QuickTime counts a sound's samples here, and not their bytes
        raise ValueError("the sizes of the samples are unknown")
    sizes = iter([] if same else [size for (size,) in rows(tables[b"stsz"] + 8, ">I")])
    runs = [*rows(tables[b"stsc"] + 4, ">II4x"), (len(places) + 1, 0)]
    counts = (n for (first, count), (end, _) in pairwise(runs) for n in repeat(count, end - first))
    for (place,), count in zip(places, counts, strict=True):
        yield slice(place, place + (same * count or sum(islice(sizes, count))))
