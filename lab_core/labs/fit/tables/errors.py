"""How the reader declines a file, or asks about it."""

from collections.abc import Sequence

EXCERPT_LENGTH = 40
LISTED_ROWS = 6


class TableError(ValueError):
    """The message names the cause and what to do. `rows` are those that it asks about."""

    def __init__(self, message: str, rows: Sequence[int] = ()) -> None:
        super().__init__(message)
        self.rows = rows


def shortened(text: str) -> str:
    shown = "".join(c if c.isprintable() else " " for c in text[:EXCERPT_LENGTH]).strip()
    return shown + "…" * (len(text) > EXCERPT_LENGTH)


def excerpt(text: str) -> str:
    return f"“{shortened(text)}”"


def listed_rows(rows: Sequence[int]) -> str:
    more = f" and {len(rows) - LISTED_ROWS:,} more" * (len(rows) > LISTED_ROWS)
    return f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:LISTED_ROWS]))}{more}"
