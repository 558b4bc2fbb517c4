"""A file as a list of pieces, so that megabytes are not copied to change a few bytes."""

from collections.abc import Mapping
from pathlib import Path

type Pieces = list[bytes | memoryview]
type Span = tuple[int, int]


def spliced(data: bytes, changes: Mapping[Span, Pieces]) -> Pieces:
    """`data`, with other pieces in place of some spans, which must not overlap."""
    pieces: Pieces = []
    whole, done = memoryview(data), 0
    for start, end in sorted(changes):
        pieces += [whole[done:start], *changes[start, end]]
        done = end
    return [*pieces, whole[done:]]


def size_of(pieces: Pieces) -> int:
    return sum(map(len, pieces))


def write_pieces(file: Path, pieces: Pieces) -> None:
    with file.open("wb") as stream:
        stream.writelines(pieces)
