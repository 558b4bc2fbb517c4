"""Where the standard library would give other results in the page than on the author's computer."""

import re
import sys
import time
from typing import Any

from labpress_changing import replace, replace_on_import
from labpress_int32 import is_authors

from lab_core.kit.importing import after_import

MOST_ITEMS = sys.maxsize
KNOWN_CODES = set("aAbBcCdDeFgGhHIjmMnprRsStTuUVwWxXyYzZ%")  # to `strftime` here


def mend_stdlib() -> None:
    del vars(sys)["maxsize"]
    vars(sys)["__getattr__"] = _maxsize
    replace(time, "strftime", _strftime)
    replace_on_import("csv", "field_size_limit", _field_size_limit)
    after_import("random", lambda random: vars(random).update(len=_length))


def _maxsize(name: str) -> int:
    """Authors mean a number that is larger than all others, and libraries the largest index."""
    if name != "maxsize":
        raise AttributeError(f"module 'sys' has no attribute {name!r}", name=name, obj=sys)
    return 2**63 - 1 if is_authors(sys._getframe(1)) else MOST_ITEMS


def _field_size_limit(plain: Any, new_limit: int | None = None) -> Any:
    """The usual way to lift this limit is to pass `sys.maxsize`."""
    return plain() if new_limit is None else plain(min(new_limit, MOST_ITEMS))


def _length(items: Any) -> int:
    """`len` has 32 bits, which is too few to draw from `range(10**10)`."""
    return items.index(items[-1]) + 1 if type(items) is range and items else len(items)


def _strftime(plain: Any, pattern: str, *moment: Any) -> Any:
    """This C library gives no text at all for a pattern with a code that it does not know."""

    def known(code: re.Match[str]) -> Any:
        flag, letter = code.groups()
        if letter in ("k", "l"):
            return f"%{flag if flag in ('-', '0') else '_'}{'H' if letter == 'k' else 'I'}"
        if letter == "P":
            return plain("%p", *moment).lower()
        if letter not in KNOWN_CODES:
            return code[0].replace("%", "%%")  # Linux leaves it as it is
        return plain(f"%{letter}", *moment).upper() if flag in ("^", "#") else code[0]

    return plain(re.sub(r"%([-_0^#]?)\d*[EO]?(.?)", known, pattern), *moment)
