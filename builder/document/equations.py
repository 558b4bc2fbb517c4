"""TeX made ready for KaTeX, which keeps no track of numbers and labels."""

import re
from collections.abc import Iterator
from typing import NamedTuple

AMS = re.compile(
    r"(\s*)\\begin\{(equation|align|alignat|flalign|gather|multline|eqnarray|displaymath)(\*?)\}"
    r"(.*)\\end\{\2\3\}([\s.,;]*)",
    re.DOTALL,
)
IN_KATEX = {"align": "align*", "alignat": "alignat*", "flalign": "align*", "gather": "gather*"}
IN_KATEX |= {"eqnarray": "align*", "multline": "gathered"}
TOKEN = re.compile(r"\\(?:begin|end)\b|\\.|[{}]|%.*")
LABEL = re.compile(r"(?<!\\)%.*|\\label\s*\{([^{}]*)\}")
TAG = re.compile(r"\\tag(\*?)\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
NO_NUMBER = re.compile(r"\\(?:nonumber|notag)(?![a-zA-Z])")

NUMBERS_ITSELF = re.compile(r"(\\(?:begin|end)\{(?:equation|align|alignat|gather))\}")
PLAIN_TEXT = re.compile(r"\\(?:text(?:bf|it|rm|sf|tt)?|mbox)\{[^{}$(]*\}")
BARE_SCRIPT = re.compile(  # x_\max and x_\bar{y}, which KaTeX wants in braces
    r"(?<!\\)([_^])(\\(?:max|min|sup|inf|lim|log|ln|exp)(?![a-zA-Z])"
    r"|\\(?:bar|hat|tilde|vec|dot|overline|sqrt|operatorname)\{[^{}]*\})"
)
COLUMNS = re.compile(r"\\begin\{array\}\{(?:[^{}]|\{[^{}]*\})*\}")
ALIGNED = re.compile(r"(\s*)\\begin\{aligned\}(.*)\\end\{aligned\}(\s*)", re.DOTALL)
SPECIAL_IN_TEXT = re.compile(r"(?<!\\)(?:[_&%]|#(?!\d))")


class Equation(NamedTuple):
    tex: str
    number: str  # to set beside it; the rows of an alignment carry their own
    labels: list[tuple[str, str]]  # each with its number


def mend_tex(tex: str) -> str:
    r"""What authors mean by 50% and \text{a_b}, and by backslashes doubled to survive Markdown."""
    if re.search(r"\\\\[a-zA-Z]{2}", tex) and not re.search(r"(?<!\\)\\[a-zA-Z]", tex):
        tex = re.sub(r"\\([\\_*])", r"\1", tex)
    tex = PLAIN_TEXT.sub(lambda text: SPECIAL_IN_TEXT.sub(r"\\\g<0>", text[0]), tex)
    tex = BARE_SCRIPT.sub(r"\1{\2}", tex)
    tex = COLUMNS.sub(lambda columns: re.sub(r"@\{[^{}]*\}", "", columns[0]), tex)
    return re.sub(r"(?<=\d)(?<!#\d)%", r"\\%", tex)


def number_equation(tex: str, label: str, numbered: str, numbers: Iterator[int]) -> Equation:
    """Number as LaTeX does, and also whatever has a label. `numbered` may be True or False."""
    tex = re.sub(r"\\(?:begin|end)\{subequations\}", "", tex)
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
        names = [each.strip() for each in LABEL.findall(row) if each]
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


def split_rows(tex: str) -> list[str]:
    rows, depth, start = [], 0, 0
    for token in TOKEN.finditer(tex):
        depth += (token[0] in ("{", "\\begin")) - (token[0] in ("}", "\\end"))
        if token[0] == "\\\\" and depth == 0:
            rows.append(tex[start : token.start()])
            start = token.end()
    return [*rows, tex[start:]]


def is_balanced(tex: str) -> bool:
    """Unpaired braces or environments are broken in any TeX, not just in KaTeX."""
    opened = []
    for token in TOKEN.findall(tex):
        if token in ("{", "\\begin"):
            opened.append(token)
        elif token in ("}", "\\end") and (not opened or (opened.pop() == "{") != (token == "}")):
            return False
    return not opened
