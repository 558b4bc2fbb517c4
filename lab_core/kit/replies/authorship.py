"""Which formulas in a lab's labels are the author's, and so may be typeset.

A reader's text enters a lab only through a text or file field. From there it may reach any label,
cut up or changed. So in such a lab a formula counts only if it is written out in the lab's source,
with at most numbers filled in by an f-string.
"""

import ast
import re
import sys
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any

from lab_core.kit.display.tex import FORMULA, vouched
from lab_core.kit.lab import Lab
from lab_core.kit.state.fields import Text

HOLE = "\0"  # where an f-string has a value
NUMBER = r"(?=[-+−≈ .]*\d)[-+−≈ \d.,ei×%⁻⁰¹²³⁴-⁹]{1,60}"


def labels_of[S](lab: Lab[S], state: S) -> AbstractContextManager[None]:
    fields = lab.schema.fields.values()
    readers = [getattr(state, field.name) for field in fields if isinstance(field, Text)]

    def is_authors(label: str, formula: str) -> bool:
        written = written_formulas(lab)
        if not any(pattern.fullmatch(formula) for pattern, _ in written):
            return False
        # In f"${value}$" nothing is the author's, and the number may be the reader's own text.
        if re.fullmatch(NUMBER, bare := formula[1:-1]) and any(bare in text for text in readers):
            return False
        # The reader may have written the same formula, and then a whole label must tell them apart.
        doubtful = label if any(label == whole for _, whole in written) else formula
        return not any("$" in text and doubtful in text for text in readers)

    return vouched(is_authors) if readers else vouched()


def written_formulas(lab: Lab[Any]) -> list[tuple[re.Pattern[str], str]]:
    """For each formula in the source, what it may come to, and the string that holds it."""
    names = {lab.view.__module__, *(name for name in sys.modules if name.startswith("labs."))}
    files = (getattr(sys.modules.get(name), "__file__", None) or "" for name in sorted(names))
    return [each for file in files if file.endswith(".py") for each in _formulas_in(file)]


@cache
def _formulas_in(file: str) -> list[tuple[re.Pattern[str], str]]:
    source = Path(file).read_bytes()
    nodes = ast.walk(ast.parse(source)) if b"$" in source else ()
    return [
        (re.compile(NUMBER.join(map(re.escape, found[0].split(HOLE)))), string)
        for string in map(_string, nodes)
        for found in re.finditer(FORMULA, string)
    ]


def _string(node: ast.AST) -> str:
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(parts):
            return "".join(_string(part) or HOLE for part in parts)
    return ""
