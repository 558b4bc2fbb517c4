"""Each file is cached as it was last parsed, so that an edit costs the reading of one file."""

from collections.abc import Callable
from threading import RLock

from builder.cache import recall, store
from builder.fingerprints import code_version, fingerprint

# A book's pages are read in threads, but markdown-it and pybtex keep state that all of them share.
_turn = RLock()


def parsed[T](place: object, text: str, parse: Callable[[], T]) -> T:
    """What `parse` gives for this text. The cache keeps one result for each `place`: a file, and
    the way in which it is read.
    """
    slot, key = fingerprint(code_version(), repr(place)), fingerprint(text)
    last: tuple[str, T] | None = recall("parsed", slot)
    if not last or last[0] != key:
        with _turn:
            last = key, parse()
        store("parsed", slot, last)
    return last[1]
