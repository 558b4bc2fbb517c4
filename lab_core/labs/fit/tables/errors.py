"""How the reader declines a file."""

EXCERPT_LENGTH = 40
LISTED_ROWS = 6


class TableError(ValueError):
    """The message names the cause, the row if there is one, and what to do."""


def excerpt(text: str) -> str:
    shown = "".join(c if c.isprintable() else " " for c in text[:EXCERPT_LENGTH]).strip()
    return f"“{shown}{'…' if len(text) > EXCERPT_LENGTH else ''}”"


def listed_rows(rows: list[int]) -> str:
    more = ", …" if len(rows) > LISTED_ROWS else ""
    return f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:LISTED_ROWS]))}{more}"
