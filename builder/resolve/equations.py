"""TeX made ready for KaTeX, which keeps no track of numbers and labels."""

import re
from collections.abc import Iterator
from itertools import cycle
from string import ascii_lowercase
from typing import NamedTuple

AMS = re.compile(
    r"(\s*)\\begin\{(equation|align|alignat|flalign|gather|multline|eqnarray|displaymath)(\*?)\}"
    r"(.*)\\end\{\2\3\}([\s.,;]*)",
    re.DOTALL,
)
IN_KATEX = {"align": "align*", "alignat": "alignat*", "flalign": "align*", "gather": "gather*"}
IN_KATEX |= {"eqnarray": "align*", "multline": "gathered"}
TOKEN = re.compile(r"\\(?:begin|end)\b|\\.|[{}&]")
LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
TAG = re.compile(r"\\tag(\*?)\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
NO_NUMBER = re.compile(r"\\(?:nonumber|notag)(?![a-zA-Z])")

NUMBERS_ITSELF = re.compile(r"(\\(?:begin|end)\{(?:equation|align|alignat|gather))\}")
ALIGNED = re.compile(r"(\s*)\\begin\{aligned\}(.*)\\end\{aligned\}(\s*)", re.DOTALL)
SUBEQUATIONS = re.compile(
    r"(?P<lead>\s*)\\begin\{subequations\}(?:\s*\\label\{(?P<label>[^{}]*)\})?"
    r"(?P<inner>.*)\\end\{subequations\}[\s.,;]*",
    re.DOTALL,
)
BETWEEN_ENVIRONMENTS = re.compile(r"\\end\{(?:equation|align|gather)\}\s*\\begin\{\w+\}")


class Equation(NamedTuple):
    tex: str
    number: str  # to set beside it; the rows of an alignment carry their own
    labels: list[tuple[str, str]]  # each with its number


def number_equation(tex: str, label: str, numbered: str, numbers: Iterator[object]) -> Equation:
    """Number as LaTeX does, and also whatever has a label. `numbered` is "True", "False" or ""."""
    if whole := SUBEQUATIONS.fullmatch(tex):
        return _subequations(whole, label, numbered, str(next(numbers)))
    tex = re.sub(r"\\(?:begin|end)\{subequations\}", "", tex)
    if _outermost(tex, "&"):
        tex = rf"\begin{{aligned}}{tex}\end{{aligned}}"
    if len(TAG.findall(tex)) > 1 and (aligned := ALIGNED.fullmatch(tex)):
        tex = aligned.expand(r"\1\\begin{align*}\2\\end{align*}\3")  # only this takes a tag a row
    ams = AMS.fullmatch(tex)
    if ams and f"\\end{{{ams[2]}{ams[3]}}}" in ams[4]:
        ams = None  # two environments in a row
    name, body = (ams[2], ams[4]) if ams else ("", tex)
    always = numbered == "True" or bool(ams and not ams[3] and name != "displaymath")
    environment = IN_KATEX.get(name, "")
    rows = split_rows(body) if environment.endswith("*") else [body]
    if name == "eqnarray":
        rows = [re.sub(r"(?<!\\)&([^&]*)(?<!\\)&", r"&\1", row, count=1) for row in rows]
    labels, number = [], ""
    for index, row in enumerate(rows):
        names = [each.strip() for each in LABEL.findall(row)]
        names += [label] if label and index == 0 else []
        row = LABEL.sub("", row)
        tag, wanted = TAG.search(row), bool(names) or (always and not NO_NUMBER.search(row))
        number = re.sub(r"\\[a-z]+(?=\{)|[{}$]", "", tag[2]) if tag else ""
        if not tag and wanted and numbered != "False" and row.strip():
            number = str(next(numbers))
            row += f"\\tag{{{number}}}" if len(rows) > 1 else ""
        labels += [(each, number) for each in names]
        rows[index] = NO_NUMBER.sub("", row)
        number = "" if tag or len(rows) > 1 else number
    tex = "\\\\".join(rows)
    if ams:
        tex = f"\\begin{{{environment}}}{tex}\\end{{{environment}}}" if environment else tex
        tex = ams[1] + tex + ams[5]
    return Equation(NUMBERS_ITSELF.sub(r"\1*}", tex), number, labels)


def _subequations(whole: re.Match[str], label: str, numbered: str, number: str) -> Equation:
    """(1a) and (1b), with (1) for the whole. Environments in a row become the rows of one."""
    inner, count = BETWEEN_ENVIRONMENTS.subn(r"\\\\", whole["inner"])
    if count:
        name = "align" if "&" in inner else "gather"
        inner = re.sub(r"(\\(?:begin|end))\{(?:equation|align|gather)\}", rf"\1{{{name}}}", inner)
    letters = (number + letter for letter in cycle(ascii_lowercase))
    rows = number_equation(whole["lead"] + inner, "", numbered, letters)
    own = [(name.strip(), number) for name in (label, whole["label"]) if name]
    return rows._replace(labels=own + rows.labels)


def _outermost(tex: str, sign: str) -> list[re.Match[str]]:
    """Where a sign stands outside all braces and environments."""
    found, depth = [], 0
    for token in TOKEN.finditer(tex):
        depth += (token[0] in ("{", "\\begin")) - (token[0] in ("}", "\\end"))
        if token[0] == sign and depth == 0:
            found.append(token)
    return found


def split_rows(tex: str) -> list[str]:
    cuts = [0, *(end for row in _outermost(tex, "\\\\") for end in row.span()), len(tex)]
    return [tex[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def is_balanced(tex: str) -> bool:
    """Unpaired braces or environments are broken in any TeX, not just in KaTeX."""
    opened = []
    for token in TOKEN.findall(tex):
        if token in ("{", "\\begin"):
            opened.append(token)
        elif token in ("}", "\\end") and (not opened or (opened.pop() == "{") != (token == "}")):
            return False
    return not opened
