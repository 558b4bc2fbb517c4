"""Where formulas begin and end, and which dollar signs are only money."""

import re
from typing import NamedTuple

from markdown_it.rules_block import StateBlock

from builder.project.code_fences import line_text
from builder.read.markdown.grammar.blocks import push

ENVIRONMENT = (
    r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|subequations"
    r"|aligned|gathered|split|cases|array|[pbBvV]?matrix|CD)\*?"
)
OPENER = re.compile(rf"\$\$|\\\\?\[|\\begin\{{({ENVIRONMENT})\}}")
DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|DeclareMathOperator|def)\*?[{\\].*\}")
TRAILER = re.compile(r"([.,;]?)\s*(?:\(([^\s()]+)\)|\{\s*#([^\s{}]+)[^{}]*\})?\s*")
NOT_TEX = re.compile(r"#{1,6} |```|~~~|:::")
OPENING_SIGN = re.compile(r"`+[^`]*`+|\\\$|(\$|\\[(\[])")
MAX_HELD_LINES = 200

# No pattern reads past the next opener of its own kind, so that a scan stays linear.
DOLLARS = re.compile(r"\$((?:\\text\w*\{[^{}]*\}|[^$\\`]|\\.)++)\$", re.DOTALL)
QUOTED_DOLLARS = re.compile(r"\$`([^`]+)`\$")
DOUBLE_DOLLARS = re.compile(r"\$\$((?:[^$\\`]|\\.|\$(?!\$))++)\$\$", re.DOTALL)
PARENTHESES = re.compile(r"\\\(((?:[^\\]|\\[^()])++)\\\)")
BRACKETS = re.compile(r"\\\[((?:[^\\]|\\[^\[\]])++)\\\]")
ESCAPED = re.compile(r"\\\\([(\[])((?:(?!\\\\[()]|\\\\\[(?!\d)|\\\\\]).)++)\\\\[)\]]", re.DOTALL)
BARE_ENVIRONMENT = re.compile(
    rf"\\begin\{{({ENVIRONMENT})\}}(?:(?!\\(?:begin|end)\{{\1\}}).)*+\\end\{{\1\}}", re.DOTALL
)
COMMENT = re.compile(r"(?<![\d\\])(?<!\d )%.*\n")
COMMAND = re.compile(r"\\[a-zA-Z]")
TEX_SIGN = re.compile(r"\\[a-zA-Z]|[\^_=<>]")
ALGEBRA = re.compile(r"(?!.*[a-zA-Z]{3})(?=.*[a-zA-Z])[ -~]+|\d+")
WORD = re.compile(r"(?<!\S)[a-zA-Z]{2,}(?!\S)|[^\x00-\u036f\u0370-\u03ff\u2000-\u2bff]")
NEEDS_DISPLAY = re.compile(r"\\(?:tag|label)\b|\\begin\{(?:equation|align|gather|multline|eqn)")


class Formula(NamedTuple):
    tex: str
    display: bool
    end: int


def formula_at(text: str, start: int, limit: int) -> Formula | None:
    """The formula that opens at `start`, if one does."""
    if text[start] == "$":
        if found := DOUBLE_DOLLARS.match(text, start, limit):
            return Formula(found[1], _stands_apart(found), found.end())
        found = QUOTED_DOLLARS.match(text, start, limit)
        if found or ((found := DOLLARS.match(text, start, limit)) and _is_math(found)):
            return Formula(found[1], bool(NEEDS_DISPLAY.search(found[1])), found.end())
    elif found := PARENTHESES.match(text, start, limit):
        return Formula(found[1], False, found.end())
    elif found := BRACKETS.match(text, start, limit):
        return Formula(found[1], True, found.end()) if _is_bracketed_math(found[1]) else None
    elif found := ESCAPED.match(text, start, limit):
        return Formula(_unescape(found[2]), found[1] == "[", found.end())
    elif found := BARE_ENVIRONMENT.match(text, start, limit):
        return Formula(found[0], True, found.end())
    return None


def jupyter_formula_at(text: str, start: int, limit: int) -> Formula | None:
    """Jupyter displays all double dollars, and pairs all single ones. We spare "$5 or $6"."""
    if found := DOUBLE_DOLLARS.match(text, start, limit):
        return Formula(found[1], True, found.end())
    found = DOLLARS.match(text, start, limit)
    if found and not (found[1][0].isdigit() and text[found.end() : found.end() + 1].isdigit()):
        return Formula(found[1], bool(NEEDS_DISPLAY.search(found[1])), found.end())
    return formula_at(text, start, limit)


def _is_math(found: re.Match[str]) -> bool:
    """Pandoc's rule (no space inside either dollar, no digit after), eased for evident TeX."""
    tex, after = COMMENT.sub("\n", found[1]), found.string[found.end() : found.end() + 1]
    price = tex[0].isdigit()
    if tex[0].isspace() and tex[-1].isspace():
        algebra = ALGEBRA.fullmatch(tex.strip()) and not (after.isdigit() or _follows_amount(found))
        return bool(TEX_SIGN.search(tex) or algebra) or _is_loosely_typed(tex, found)
    if tex[0].isspace() or tex[-1].isspace():
        return (bool(COMMAND.search(tex)) and not price) or _is_loosely_typed(tex, found)
    if COMMAND.search(tex):
        return True
    if after.isdigit():
        return tex[0] in "^_<>="
    if tex[0] in ")/" and len(tex) > 1:  # "($) and ($)", "$/kg"
        return False
    if tex[-1] in "/:_" and (after.isalpha() or after in ("{", "(")):
        return False  # "$HOME/$USER"
    return not (price and WORD.search(tex) and not TEX_SIGN.search(tex))


def _follows_amount(found: re.Match[str]) -> bool:
    """As the first sign does in "5 $ et 10 $" and in "R$ 5"."""
    before = found.string[max(found.start() - 2, 0) : found.start()]
    return bool(re.search(r"\d\s?\Z|[A-Z]\Z", before) and re.search(r"\d", found[1]))


def _is_loosely_typed(tex: str, found: re.Match[str]) -> bool:
    """`$x = 1 $` and `$ [0, 1] $`, as MathJax allows: no words inside, and no amount outside."""
    after = found.string[found.end() : found.end() + 2]
    if _follows_amount(found) or re.match(r" ?\d|[a-zA-Z\\{(_]", after):
        return False
    if tex[0].isdigit() and not TEX_SIGN.search(tex):
        return False
    return bool(re.match(r"\s*[-(\[{|\\]*\w", tex)) and not WORD.search(tex)


def _is_bracketed_math(tex: str) -> bool:
    r"""Tell \[ x^2 \] from the escaped brackets of \[1\], \[sic\] or \[$x$ and $y$\]."""
    if re.search(r"(?<!\\)\$", tex.partition("{")[0] + tex.rpartition("}")[2]):
        return False  # in a formula, a dollar can stand only inside the braces of a \text
    padded = tex[0].isspace() and tex[-1].isspace() and not tex.isspace()
    return padded or bool(
        TEX_SIGN.search(tex) or (re.search("[+(]", tex) and ALGEBRA.fullmatch(tex))
    )


def _stands_apart(found: re.Match[str]) -> bool:
    """Double dollars in the run of a sentence are inline, as kramdown has them."""
    text, tex = found.string, found[1]
    before, after = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
    alone = before in ("", "\n") and after in ("", "\n")
    return alone or tex.lstrip(" ").startswith("\n") or bool(NEEDS_DISPLAY.search(tex))


def _unescape(tex: str) -> str:
    r"""Between \\( and \\) authors escape TeX from Markdown."""
    return re.sub(r"\\([_*]|\\(?=\S))", r"\1", tex)


def display_math(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A formula on lines of its own, which may look like lists or headings to Markdown."""
    first = line_text(state, start)
    if DEFINITION.fullmatch(first) and not state.is_code_block(start):  # Pandoc needs no dollars
        if not silent:
            push(state, "math", start, start + 1, label="").content = first
        return True
    opener = OPENER.match(first)
    if not opener or state.is_code_block(start):
        return False
    closer = rf"\end{{{opener[1]}}}" if opener[1] else opener[0].replace("[", "]")
    rest = first[opener.end() :]
    last = start if closer in rest else _closing_line(state, start, end, opener[0], closer)
    if last is None:
        return False
    lines = [rest, *(line_text(state, line) for line in range(start + 1, last + 1))]
    tex, _, after = "\n".join(lines).partition(closer)
    trailer = TRAILER.fullmatch(after.strip())
    if not trailer or not tex.strip() or (closer.endswith("]") and not _is_bracketed_math(tex)):
        return False
    if not silent:
        tex = _unescape(tex) if closer == r"\\]" else tex
        tex += trailer[1]
        token = push(state, "math", start, last + 1, label=trailer[2] or trailer[3] or "")
        token.content = opener[0] + tex + closer if opener[1] else tex
    return True


def hold_paragraph_open(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keep a formula that opens within a paragraph's line from being cut up as other blocks."""
    lines = [line_text(state, start)]
    doubled = "$$" in lines[0]
    may_run_on = doubled or lines[0].count("$") % 2 or "\\(" in lines[0] or "\\[" in lines[0]
    if not may_run_on or state.parentType == "reference":
        return False
    for line in range(start + 1, min(end, start + MAX_HELD_LINES)):
        outside = state.sCount[line] < state.blkIndent and not doubled
        if outside or state.isEmpty(line) or NOT_TEX.match(line_text(state, line)):
            break
        lines.append(line_text(state, line))
    text, position = "\n".join(lines) + "\n", 0
    while sign := OPENING_SIGN.search(text, position, text.index("\n", position)):
        formula = sign[1] and formula_at(text, sign.start(), len(text))
        position = formula.end if formula else sign.end()
    for held in range(text.count("\n", 0, position)):
        state.sCount[start + 1 + held] = -1  # markdown-it's mark for a paragraph that continues
    return False


def _closing_line(state: StateBlock, start: int, end: int, opener: str, closer: str) -> int | None:
    after_blank = False
    for line in range(start + 1, end):
        text = line_text(state, line)
        after_blank |= not text
        if NOT_TEX.match(text) or (text and after_blank and state.sCount[line] < state.blkIndent):
            return None
        if closer in text or text.startswith(opener):
            return line if closer in text else None
    return None
