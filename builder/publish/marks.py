"""The two places in an assembled page that each way of publishing it fills for itself."""

from builder.publish.pieces import Pieces, Span
from builder.publish.policy import HEAD_MARK

OFFLINE_MARK = "<!--labpress:offline-->"


def at_marks(page: bytes, head: str, offline_link: str) -> dict[Span, Pieces]:
    """The changes that fill them. The author's text, which may quote either, lies between."""
    start = page.index(HEAD_MARK.encode())
    changes: dict[Span, Pieces] = {(start, start + len(HEAD_MARK)): [head.encode()]}
    if (start := page.rfind(OFFLINE_MARK.encode())) >= 0:
        changes[start, start + len(OFFLINE_MARK)] = [offline_link.encode()]
    return changes
