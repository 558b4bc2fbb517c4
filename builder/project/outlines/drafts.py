"""The pages that a list leads to, but that their author has kept back."""

import fnmatch
import re
from collections.abc import Mapping
from pathlib import Path

from builder.project import open_file
from builder.project.outlines.items import Outline
from builder.project.quarto import DRAFT

WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
PIECE = re.compile(r"\*\*/?|\[[^\]/]+\]|\{[^{}]*,[^{}]*\}|.")
# This spares the parsing of all other pages.
MAY_SAY_DRAFT = re.compile(rb"draft\W{0,3}[:=]|metadata-file|\{\{<\s*include|\.qmd")


def is_kept_back(root: Path, source: str, outline: Outline, inherited: Mapping[str, bool]) -> bool:
    """`inherited` are the conditions that Quarto's project sets for the page's folder."""
    if any(_fits(source, pattern) for pattern in outline.excluded):
        return True
    if outline.included and not any(_fits(source, pattern) for pattern in outline.included):
        return True
    if not MAY_SAY_DRAFT.search((root / source).read_bytes()):
        return inherited.get(DRAFT, False)
    page = open_file(root, source, outline.tool)
    return page.is_draft or {**inherited, **page.conditions}.get(DRAFT, False)


def _fits(source: str, pattern: str) -> bool:
    """A pattern that fits a folder fits all that is in it."""
    written = _expression(pattern.removeprefix("./").strip("/"))
    return bool(re.fullmatch(f"{written}(?:/.*)?", source))


def _expression(pattern: str) -> str:
    return "".join(map(_piece, PIECE.findall(pattern)))


def _piece(piece: str) -> str:
    """A set such as `[5-9]` or `{a,b}` also fits itself, since a file may be named so."""
    if piece in WILDCARDS or len(piece) == 1:
        return WILDCARDS.get(piece, re.escape(piece))
    if piece[0] == "{":
        choices = [*map(_expression, piece[1:-1].split(","))]
    else:
        choices = [fnmatch.translate(piece.replace("[^", "[!", 1))[:-2]]  # less its end anchor
    return f"(?:{'|'.join([*choices, re.escape(piece)])})"
