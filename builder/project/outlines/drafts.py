"""The pages that a list leads to, but that their author has kept back."""

import fnmatch
import re
from pathlib import Path, PurePosixPath

from builder.project import open_file, says_draft
from builder.project.outlines.items import Outline
from builder.project.quarto import folder_metadata

WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
PIECE = re.compile(r"\*\*/?|\[[^\]/]+\]|\{[^{}]*,[^{}]*\}|.")
# This spares the parsing of all other pages.
MAY_SAY_DRAFT = re.compile(rb"draft\W{0,3}[:=]|metadata-file")


def is_kept_back(root: Path, source: str, outline: Outline) -> bool:
    if any(_fits(source, pattern) for pattern in outline.excluded):
        return True
    if outline.included and not any(_fits(source, pattern) for pattern in outline.included):
        return True
    for folder in PurePosixPath(source).parents if outline.tool == "quarto" else ():
        if says_draft(folder_metadata(root, root / folder)):
            return True
    may_be = MAY_SAY_DRAFT.search((root / source).read_bytes())
    return bool(may_be and open_file(root, source).is_draft)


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
