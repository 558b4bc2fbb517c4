"""What a file of the site holds."""

from collections.abc import Sequence

type Content = bytes | Pieces


class Pieces:
    """Megabytes that are in memory already. To join them takes longer than to write them."""

    def __init__(self, *pieces: bytes) -> None:
        self.pieces = pieces

    def __len__(self) -> int:
        return sum(map(len, self.pieces))

    def __bytes__(self) -> bytes:
        return b"".join(self.pieces)


def pieces_of(content: Content) -> Sequence[bytes]:
    return content.pieces if isinstance(content, Pieces) else [content]
