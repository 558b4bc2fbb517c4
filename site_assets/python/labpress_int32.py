"""The page cannot tell an int32 that the author asked for from its default integer.

Code that names that type may want it to overflow. There it does, and the reader is told.
"""

import ast
import re
import sys
import warnings
from functools import lru_cache
from pathlib import Path
from types import FrameType

import labpress_worker as worker  # type: ignore[import-not-found]
import numpy as np

PROJECT, LIBRARY = str(Path.cwd()), str(Path(np.__file__).parents[2])
LIBRARIES = (LIBRARY, f"{PROJECT}/lab_core/", f"{PROJECT}/labpress_")
IN_NAME = r"(?i)(?<!u)int32|^intc$"
# As a type's code, or in the Python that a magic is given, but not as a word of a sentence.
IN_STRING = r"""(?im)(^|[.,'"<>=|]) ?(int32|intc|i4)($|[,'"()])"""


class IntegerWarning(RuntimeWarning):
    """The width of the default integer may have changed a result."""


def is_named() -> bool:
    return any(map(_names_int32, _authors_code()))


def is_surely_default(dtype: object) -> bool:
    """`np.int_` and `np.dtype(int)` are not, since they are the very objects that int32 is."""
    return dtype is int or (isinstance(dtype, str) and dtype == "int")


def is_meant(dtype: object = None) -> bool:
    """Whether a result should overflow, given the type that was asked for, if any."""
    if meant := not is_surely_default(dtype) and is_named():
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


def is_authors(frame: FrameType) -> bool:
    """It goes by the module's file, since the code of Python and NumPy has only relative paths."""
    file = frame.f_globals.get("__file__") or frame.f_code.co_filename
    return not str(file).startswith((*LIBRARIES, "<frozen"))


def _authors_code() -> list[str]:
    """The cells so far, or the files of the lab that is running."""
    import linecache

    files, frame = {file for file in linecache.cache if file.startswith("<")}, sys._getframe()
    while frame.f_back:
        if is_authors(frame := frame.f_back):
            files.add(frame.f_code.co_filename)
    return ["".join(linecache.getlines(file)) for file in files]


@lru_cache(1000)  # a loop may ask at every step
def _names_int32(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
    except SyntaxError:
        return False  # it never ran
    return any(map(_is_int32, ast.walk(tree)))


def _is_int32(node: ast.AST) -> bool:
    match node:
        case ast.Name(name) | ast.Attribute(_, name) | ast.alias(name):
            return bool(re.search(IN_NAME, name))
        case ast.Constant(str(text)):
            return bool(re.search(IN_STRING, text))
    return False
