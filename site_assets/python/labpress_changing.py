"""Putting a function of ours in the place of a library's, which it gets as its first argument."""

import gc
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

from lab_core.kit.importing import after_import


def replace(owner: Any, name: str, change: Callable[..., Any]) -> None:
    plain = getattr(owner, name)
    changed = wraps(plain)(lambda *values, **options: change(plain, *values, **options))
    if isinstance(owner, type):
        [methods] = gc.get_referents(vars(owner))  # a compiled class refuses `setattr`
        methods[name] = changed
        sys._clear_internal_caches()
    else:
        setattr(owner, name, changed)


def replace_on_import(module: str, name: str, change: Callable[..., Any]) -> None:
    """That is before other modules can import the function by its name."""
    after_import(module, lambda owner: replace(owner, name, change))
