"""Tells an int32 that the author asked for, which should overflow, from the page's default integer.

NumPy has two types of 32 bits here. The default is `long`, so the author's int32 gets `intc`.
"""

import re
import sys
import warnings
from functools import lru_cache
from pathlib import Path

import labpress_worker as worker  # type: ignore[import-not-found]
import numpy as np

AS_ON_A_DESKTOP = {"int32": np.intc, "uint": np.uint64}
PROJECT, LIBRARY = str(Path.cwd()), str(Path(np.__file__).parents[2])
LIBRARIES = (LIBRARY, f"{PROJECT}/lab_core/", f"{PROJECT}/labpress_", "<frozen")

sourceless: set[str] = set()  # linecache would search all of sys.path for them each time


def rename_types() -> None:
    """Libraries keep NumPy's own `np.int32`, since they may take it to be the type of an index."""
    own = {name: vars(np).pop(name) for name in AS_ON_A_DESKTOP}
    other = vars(np)["__getattr__"]

    def attribute(name: str) -> object:
        if name not in own:
            return other(name)
        asker = sys._getframe(1).f_code.co_filename
        return (own if asker.startswith(LIBRARIES) else AS_ON_A_DESKTOP)[name]

    vars(np)["__getattr__"] = attribute
    np.sctypeDict.update(AS_ON_A_DESKTOP)


def is_meant(*types: np.dtype | None) -> bool:
    """Whether values of these types should overflow. If so, the reader is told that they did.

    The type alone is no proof. The default becomes `intc` when the two meet, and "i4" is `long`.
    """
    named = {name for text in _authors_code() for name in _names_in(text)}
    has_default = any(each is not None and each.type is np.long for each in types)
    if meant := "i4" in named or bool(named and not has_default):
        _tell()
    return meant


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
def _names_in(code: str) -> list[str]:
    return re.findall(r"(?<!u)int32|\bintc\b|i4(?=['\"])", re.sub("#.*", "", code))


def _tell() -> None:
    from lab_core.kit.words import say

    text = say("integers.wrapped")
    if "lab_core.cells.shell" not in sys.modules:
        worker.send(text)  # for the line under the lab
        return
    if not warnings.filters or warnings.filters[0][2] is not OverflowWarning:
        warnings.simplefilter("default", OverflowWarning)  # many notebooks turn all warnings off
    warnings.warn(text, OverflowWarning, skip_file_prefixes=LIBRARIES)


class OverflowWarning(RuntimeWarning):
    """A value did not fit in an int32."""
