"""The page cannot tell an int32 that the author asked for from its default integer.

Code that names that type may want it to overflow. There it does, and the reader is told.
"""

import re
import sys
import warnings
from functools import lru_cache
from pathlib import Path

import labpress_worker as worker  # type: ignore[import-not-found]
import numpy as np

PROJECT, LIBRARY = str(Path.cwd()), str(Path(np.__file__).parents[2])
LIBRARIES = (LIBRARY, f"{PROJECT}/lab_core/", f"{PROJECT}/labpress_")

sourceless: set[str] = set()  # linecache would search all of sys.path for them each time


class IntegerWarning(RuntimeWarning):
    """The width of the default integer may have changed a result."""


def is_meant() -> bool:
    """Whether a result should overflow."""
    if meant := any(map(_names_int32, _authors_code())):
        tell("integers.wrapped")
    return meant


def tell(key: str) -> None:
    from lab_core.kit.words import say

    if "lab_core.cells.shell" not in sys.modules:
        worker.send(say(key))  # for the line under the lab
        return
    if not warnings.filters or warnings.filters[0][2] is not IntegerWarning:
        warnings.simplefilter("default", IntegerWarning)  # many notebooks turn all warnings off
    warnings.warn(say(key), IntegerWarning, skip_file_prefixes=LIBRARIES)


def _authors_code() -> list[str]:
    """The cells so far, or the files of the lab that is running."""
    import linecache

    files, frame = {file for file in linecache.cache if file.startswith("<")}, sys._getframe()
    while frame.f_back:
        frame = frame.f_back
        files.add(frame.f_code.co_filename)
    files = {file for file in files if not file.startswith(LIBRARIES)} - sourceless
    texts = {file: "".join(linecache.getlines(file)) for file in files}
    sourceless.update(file for file, text in texts.items() if not (text or file.startswith("<")))
    return [*texts.values()]


@lru_cache(1000)  # a loop may ask at every step
def _names_int32(code: str) -> bool:
    return bool(re.search(r"(?m)^[^#\n]*(int32|\bintc\b|i4['\"])(?<!uint32)", code))
