"""Block rules for the containers that tools have added to Markdown. Each yields a directive."""

import re
from collections.abc import Callable
from functools import lru_cache, wraps

from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from builder.project.code_fences import CODE_FENCE, is_stray, line_text
from builder.read.tree import MAX_NESTING

COLONS = re.compile(r"(:{3,})(.*)")
DIRECTIVE = re.compile(r" *\{[\w:-]+\}")
CELL_BREAK = re.compile(r"\+{3,} *(\{.*)?")
METADATA = re.compile(r"---\n[\w-]+:(?:.*\n)*?---\n|(?::[\w-]+: .*\n)+")
GRID_RULE = re.compile(r"\+(?:[-=:]+\+)+")
CAPTION = re.compile(r"(?:Table)?: +(.*)")
END_HIGHLIGHT = re.compile(r"\{(?:%-?|\{[<%])\s*(?:end|/ ?)highlight")

type Rule = Callable[[StateBlock, int, int, bool], bool]
type Body = Callable[[StateBlock, int, int, re.Match[str]], None]


class TooDeep(Exception):
    """Its argument is the line, counted from 0."""


def push(state: StateBlock, kind: str, start: int, end: int, **meta: object) -> Token:
    token = state.push(kind, "", 0)
    token.map, token.meta, state.line = [start, end], meta, end
    return token


def opened_by(pattern: str) -> Callable[[Body], Rule]:
    """Make a rule of a function that reads the block whose first line matches."""

    def as_rule(read: Body) -> Rule:
        @wraps(read)
        def rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
            opener = not state.is_code_block(start) and match(line_text(state, start))
            if opener and not silent:
                read(state, start, end, opener)
            return bool(opener)

        return rule

    match = re.compile(pattern).fullmatch
    return as_rule


def _outdented(state: StateBlock, line: int, indent: int) -> bool:
    return state.sCount[line] < indent and not state.isEmpty(line)


def refuse_deep_nesting(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Past its own limit markdown-it drops text silently. A list takes two levels."""
    if state.level > 2 * MAX_NESTING:
        raise TooDeep(start)
    return False


@opened_by(r"(:{3,}+)(?=.*[^: ])(.*)")
def colon_fence(state: StateBlock, start: int, end: int, opener: re.Match[str]) -> None:
    """Colon fences nest by length, as in MyST, or by pairing, as in Pandoc."""
    head, first = _whole_head(state, start, end, opener[2])
    lengths, code, line = [len(opener[1])], "", first
    margin = state.sCount[start]  # of the fence that is open
    # Pandoc passes over comments, but the body of a MyST directive may be code.
    commented, as_in_pandoc = False, state.env["dialect"] == "quarto" or not DIRECTIVE.match(head)
    while lengths and line < end and not _outdented(state, line, state.blkIndent):
        text = line_text(state, line)
        if commented:
            commented = "-->" not in text or _opens_comment(state, line)
        elif not code and as_in_pandoc and _opens_comment(state, line):
            commented = True
        elif state.sCount[line] >= margin + 4:
            pass  # it is code, or belongs to a list
        elif code:
            if text.startswith(code) and not text.strip(code[0]):
                code, margin = "", state.sCount[start]
        elif (found := CODE_FENCE.match(text)) and not is_stray(state, line):
            code, margin = found[1], state.sCount[line] + found.start(1)
        elif colons := COLONS.match(text):
            length = len(colons[1])
            if colons[2]:
                lengths.append(length)
            elif as_in_pandoc:
                lengths.pop()
            elif length >= lengths[0] > lengths[-1]:
                lengths.clear()
            elif length >= lengths[-1] or len(lengths) == 1:
                lengths.pop()
        line += 1
    token = push(state, "fence", start, line)
    token.markup, token.info = opener[1], head.rstrip(": ")
    body = state.getLines(first, line - (not lengths), state.sCount[start], True)
    token.content = "\n" * (first - start - 1) + body


def _whole_head(state: StateBlock, start: int, end: int, head: str) -> tuple[str, int]:
    """A div's attributes, which may go on over several lines, and the line after them."""
    lines = [head]
    if re.fullmatch(r" *\{[^{}]*", head):
        for line in range(start + 1, end):
            lines.append(line_text(state, line))
            if not re.fullmatch(r"[^{}]+", lines[-1]):
                break
    is_closed = lines[-1].rstrip(": ").endswith("}")
    return (" ".join(lines), start + len(lines)) if is_closed else (head, start + 1)


def _opens_comment(state: StateBlock, line: int) -> bool:
    """Whether an HTML comment starts on this line and ends on a later one."""
    _, opener, rest = re.sub(r"`[^`]*`|\\<", "", line_text(state, line)).rpartition("<!--")
    return bool(opener) and "-->" not in rest and _last_comment_end(state.src) > state.eMarks[line]


@lru_cache(maxsize=1)  # so that each line need not search all the rest
def _last_comment_end(text: str) -> int:
    return text.rfind("-->")


@opened_by(r">\s*\[!([\w-]+)\]([+-]?+)(?![(\[])(.*)")
def alert(state: StateBlock, start: int, end: int, opener: re.Match[str]) -> None:
    """GitHub's `> [!NOTE]`, with the title and folding that Obsidian adds."""
    line, body = start + 1, []
    while line < end and not _outdented(state, line, state.blkIndent):
        text = state.getLines(line, line + 1, state.sCount[line], True)
        if not text.startswith(">"):
            break
        body.append(text[1:].removeprefix(" "))
        line += 1
    token = push(state, "callout", start, line, title=opener[3].strip(), fold=opener[2])
    token.info, token.content = opener[1].lower(), "".join(body)


@opened_by(r'(!!!|\?\?\?\+?) +([\w-]+)[\w -]*(?:"(.*)")?|(===)\+? +"(.*)"')
def indented_callout(state: StateBlock, start: int, end: int, opener: re.Match[str]) -> None:
    """MkDocs' `!!! note "Title"`, `??? note` and `=== "Tab"`."""
    line, indent = start + 1, state.sCount[start] + 4
    while line < end and not _outdented(state, line, indent):
        line += 1
    fold = {"???": "-", "???+": "+"}.get(opener[1], "")
    title = opener[3] or opener[5] or ""
    token = push(state, "callout", start, line, title=title, fold=fold, tool="MkDocs")
    token.info, token.markup = (opener[2] or "tab").lower(), opener[0]
    token.content = state.getLines(start + 1, line, indent, True)


@opened_by(r"\(([^()]+)\)=")
def target(state: StateBlock, start: int, end: int, opener: re.Match[str]) -> None:
    """MyST's `(label)=`, which names the block that follows."""
    push(state, "target", start, start + 1).content = opener[1].strip()


def comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MyST's `% comment`. In a file without MyST it is text."""
    if not state.env["myst"] or not line_text(state, start).startswith("%"):
        return False
    if silent:  # elsewhere, a line of a paragraph may start with a per cent sign
        return state.env["dialect"] in ("myst", "jupytext")
    push(state, "comment", start, start + 1).content = line_text(state, start)
    return True


def _opening(state: StateBlock, line: int, pattern: re.Pattern[str]) -> re.Match[str] | None:
    """For the rules of one dialect, which look at more than their first line to apply."""
    return None if state.is_code_block(line) else pattern.fullmatch(line_text(state, line))


def cell_break(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MyST's `+++`, with the next cell's metadata as JSON on its line or as YAML just below."""
    found = _opening(state, start, CELL_BREAK) if state.env["myst"] else None
    if found and not silent:
        below = METADATA.match(state.getLines(start + 1, min(end, start + 100), 0, True))
        yaml = below[0] if below else ""
        token = push(state, "cell_break", start, start + 1 + yaml.count("\n"))
        token.content = found[1] or re.sub(r"(?m)^(?:---$|:)", "", yaml)
    return bool(found)


def grid_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Pandoc's table that is drawn with + - = and |."""
    if state.env["dialect"] != "quarto" or not _opening(state, start, GRID_RULE):
        return False
    last = next((n for n in range(start, end) if line_text(state, n)[:1] not in ("+", "|")), end)
    lines = [line_text(state, line) for line in range(start, last)]
    push(state, "grid_table", start, last).content = "\n".join(lines)
    return True


def table_caption(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Pandoc's `: Caption`, below a table."""
    after_table = state.tokens and state.tokens[-1].type in ("table_close", "grid_table")
    found = _opening(state, start, CAPTION) if state.env["dialect"] == "quarto" else None
    if not (found and after_table and state.level == 0):
        return False
    last = next((line for line in range(start, end) if state.isEmpty(line)), end)
    words = [found[1], *(line_text(state, line) for line in range(start + 1, last))]
    push(state, "table_caption", start, last).content = " ".join(words)
    return True


@opened_by(r"\{(?:%-?|\{[<%])\s*highlight\s+([\w+-]+)[^{}]*\}\}?")
def liquid_highlight(state: StateBlock, start: int, end: int, opener: re.Match[str]) -> None:
    """Jekyll's and Hugo's code block, whose text must not be read as Markdown."""
    closers = (n for n in range(start + 1, end) if END_HIGHLIGHT.match(line_text(state, n)))
    last = next(closers, end)
    token = push(state, "fence", start, min(last + 1, end), foreign=opener[0])
    token.info, token.content = opener[1], state.getLines(start + 1, last, state.blkIndent, True)
