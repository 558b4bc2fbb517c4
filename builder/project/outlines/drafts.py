"""The pages that a list leads to, but that their author has kept back."""

import re
from pathlib import Path, PurePosixPath

from builder.project import open_file, says_draft
from builder.project.outlines.items import Outline
from builder.project.quarto import folder_metadata

WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
# This spares the parsing of all other pages.
MAY_SAY_DRAFT = re.compile(rb"draft\W{0,3}[:=]|metadata-file")


def is_kept_back(root: Path, source: str, outline: Outline) -> bool:
    if any(_fits(source, pattern) for pattern in outline.excluded):
        return True
    for folder in PurePosixPath(source).parents if outline.tool == "quarto" else ():
        if says_draft(folder_metadata(root, root / folder)):
            return True
    may_be = MAY_SAY_DRAFT.search((root / source).read_bytes())
    return bool(may_be and open_file(root, source).is_draft)


def _fits(source: str, pattern: str) -> bool:
    """A pattern that fits a folder fits all that is in it."""
    pieces = re.split(r"(\*\*/?|\*|\?)", pattern.removeprefix("./").strip("/"))
    written = "".join(WILDCARDS.get(piece, re.escape(piece)) for piece in pieces)
    return bool(re.fullmatch(f"{written}(?:/.*)?", source))
