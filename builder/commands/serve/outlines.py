"""Two editions of a page, cut down so that a browser quickly finds where they differ."""

import re
from collections.abc import Iterable

SAME = b"<wbr data-same>"  # in place of contents that both have; reload.js knows it
BULKY = {  # the elements that hold most of a page: how each starts, and what ends its contents
    b'<div class="lab-frame">': b"</figure>",
    b'<div class="equation"': b"</div>",
    b'<figure class="lab-figure': b"</figure>",
    b"<p>": b"</p>",
    b"<pre ": b"</pre>",
    b"<style>": b"</style>",
}
START = re.compile(b"|".join(BULKY))
BLOCK = re.compile(rb"</?(?:p|pre|div)\b")

type Cut = list[bytes]  # markup and the contents of a bulky element, in turns


def cut(page: bytes) -> Cut:
    pieces, done, position = [], 0, 0
    while start := START.search(page, position):
        position = page.index(b">", start.start()) + 1
        end = page.find(BULKY[start[0]], position)
        if end < 0:
            break
        contents = page[position:end]
        left_open = start[0] in (b"<p>", b"<pre ") and BLOCK.search(contents)  # by raw HTML
        if not left_open:
            pieces += [page[done:position], contents]
            done = position = end
    return [*pieces, page[done:]]


def outlines(before: Cut, after: Cut) -> tuple[str, str]:
    """Both pages, less the bulk that lies ahead of their first difference or past their last."""
    ahead = _count_alike(before, after)
    past = _count_alike(reversed(before[ahead:]), reversed(after[ahead:]))

    def outline(pieces: Cut) -> str:
        changed = range(ahead, len(pieces) - past)
        kept = (SAME if at % 2 and at not in changed else piece for at, piece in enumerate(pieces))
        return b"".join(kept).decode()

    return outline(before), outline(after)


def _count_alike(some: Iterable[bytes], others: Iterable[bytes]) -> int:
    count = 0
    for one, other in zip(some, others, strict=False):
        if one != other:
            break
        count += 1
    return count
