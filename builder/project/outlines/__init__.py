"""The list of pages that a folder holds, in our form or in another tool's."""

from pathlib import Path

from builder.project.outlines.foreign import READERS
from builder.project.outlines.items import Outline

LISTS = tuple(READERS)  # the files that hold one, in the order in which they are tried


def foreign_outline(root: Path, names: tuple[str, ...] = LISTS) -> Outline | None:
    """The first that lists any page. Failing that, one that has only settings."""
    outlines = [READERS[name](root) for name in names if (root / name).is_file()]
    return next((each for each in outlines if each.items), outlines[0] if outlines else None)
