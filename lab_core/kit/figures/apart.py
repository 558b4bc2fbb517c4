"""Keeping one frame's use of Matplotlib from the next, and one lab's from another's.

Matplotlib has global settings and a current figure. The build gives each lab a Python of its own,
but in the page all share one, and a frame must come out the same whatever was drawn before it.
"""

import gc
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from importlib import import_module
from typing import Any

from lab_core.kit.figures.preparing import prepare_matplotlib

type Style = dict[str, Any]  # the settings that were changed

_styles: dict[int, Style] = {}  # what each lab's file sets at its top, by the lab's id
_freeze_once = cache(gc.freeze)
uncollected: set[int] = set()  # the ids of the figures drawn since garbage was last collected


def import_lab(module: str) -> object:
    """Its `lab`, if it has one. A style that it sets is put aside until it draws."""
    known = {*sys.modules}
    with _undone({}) as style:
        lab = getattr(import_module(module), "lab", None)
    if style:
        _styles[id(lab)] = style
        for name in sys.modules.keys() - known:  # a module of the author's may style other labs too
            if name.startswith("labs.") and not f"{name}.".startswith(f"{module}."):
                del sys.modules[name]
    return lab


def drawing_for(lab: object) -> AbstractContextManager[Style]:
    """A figure is a cycle that holds megabytes, and Python would let dozens of them pile up."""
    if uncollected:
        uncollected.clear()
        gc.collect()
        _freeze_once()  # so that later collections pass over the libraries
    return _undone(_styles.get(id(lab), {}))


@contextmanager
def _undone(style: Style) -> Iterator[Style]:
    """Run code in this style, and undo what it does. Afterwards the value holds its changes."""
    prepare_matplotlib()
    before = _settings("rcParams")
    changes: Style = {}
    _use(style)
    try:
        yield changes
    finally:
        before = before or _settings("rcParamsOrig")  # if this code was the first to import it
        after = _settings("rcParams")
        changes |= {key: value for key, value in after.items() if value is not before.get(key)}
        _use({key: before[key] for key in changes if key in before})
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")


def _settings(name: str) -> Style:
    """As a plain dict, since Matplotlib's own would check every value, or choose a backend."""
    settings = dict.items(getattr(sys.modules.get("matplotlib"), name, {}))
    return {key: value for key, value in settings if key != "backend"}


def _use(style: Style) -> None:
    if style:
        dict.update(sys.modules["matplotlib"].rcParams, style)
