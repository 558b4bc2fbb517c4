"""WebAssembly cannot detect floating-point errors, so a cell that asks to hear of them is told."""

import sys
import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any

from lab_core.kit.words import say

REPORTING = ("raise", "call", "print", "log")  # "warn" is the default, which code often restores


def warn_of_errstate(numpy: Any) -> None:
    numpy.seterr = _warning(numpy.seterr)
    numpy.errstate.__init__ = _warning(numpy.errstate.__init__)


def _warning(plain: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(plain)
    def call(*values: Any, **named: Any) -> Any:
        in_cell = sys._getframe(1).f_code.co_filename.startswith("<")  # libraries ask too
        if in_cell and any(value in REPORTING for value in (*values, *named.values())):
            warnings.warn(say("cell.no_errstate"), RuntimeWarning, stacklevel=2)
        return plain(*values, **named)

    return call
