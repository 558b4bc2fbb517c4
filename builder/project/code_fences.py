"""Where fenced code is. Markdown's parser decides, but for Pandoc a fence must be closed."""

import re
from functools import cache, lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence

CODE_FENCE = re.compile(r"(?:(?:[-*+]|\d+[.)]) +)*+(`{3,}+(?=[^`]*$)|~{3,})(.*)")  # or a list's
INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]


def lines_of_code(text: str) -> dict[int, bool]:
    """Each, counted from 0, and whether it is shown as code: MyST's directives are fenced too.

    An indented block counts if it holds a fence.
    """
    return {
        line: not token.info.startswith("{") or token.info.startswith("{code")
        for token in _parser().parse(text, {"dialect": "quarto"})
        if token.type == "fence" or (token.type == "code_block" and "```" in token.content)
        for line in range(*token.map or [0])
    }


@cache
def _parser() -> MarkdownIt:
    md = MarkdownIt("commonmark").disable("inline")
    md.block.ruler.at("fence", code_fence, {"alt": INTERRUPTS})
    return md


def line_text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def code_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """For Pandoc a fence that nothing closes is text, and what follows it may still be hidden."""
    is_text = state.env["dialect"] == "quarto" and is_stray(state, start)
    return not is_text and fence(state, start, end, silent)


def is_stray(state: StateBlock, line: int) -> bool:
    """Never one with attributes, which may hide its code."""
    found = CODE_FENCE.match(line_text(state, line))
    if not found or "{" in found[2]:
        return False
    return _last_closer(state.src, found[1]) <= state.eMarks[line]


@lru_cache(maxsize=4)
def _last_closer(text: str, opener: str) -> int:
    closers = re.finditer(rf"(?m)^[ \t>]*{opener}+[ \t]*$", text)
    return max((closer.start() for closer in closers), default=-1)
