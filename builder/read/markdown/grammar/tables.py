"""GitHub's tables, in which a bar inside a formula or a role does not end the cell."""

import re
from functools import lru_cache

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

from builder.project.code_fences import line_text
from builder.read.markdown.grammar.formulas import formula_at
from builder.read.markdown.grammar.inlines import ROLE

MASK = "\0"  # markdown-it has already replaced any that the author wrote
OPENER = re.compile(rf"{ROLE}|`[^`]*`|\\\$|(?P<formula>(?<!\d)\$|\\\()")
BAR = re.compile(r"(?<!\\)\|")
DELIMITER_ROW = re.compile(r"[|: \t]*-[-|: \t]*")


def table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if start + 1 >= end or not DELIMITER_ROW.fullmatch(line_text(state, start + 1)):
        return False
    source, first = state.src, len(state.tokens)
    state.src = _masked(source)
    found = rules_block.table(state, start, end, silent)
    if found and not silent:
        cells = [_cells(line_text(state, line)) for line in range(start, state.line)]
        state.tokens[-1].meta["surplus"] = [
            (start + row, " ".join(texts[len(cells[0]) :]).replace(MASK, "|"))
            for row, texts in enumerate(cells)
            if any(map(str.strip, texts[len(cells[0]) :]))
        ]
        for token in state.tokens[first:]:
            token.content = token.content.replace(MASK, "|")
    state.src = source
    return found


def _cells(row: str) -> list[str]:
    return BAR.split(row.removeprefix("|").removesuffix("|"))


@lru_cache(1)  # every table of a text asks for it
def _masked(text: str) -> str:
    return "\n".join(_mask_bars(line) if "|" in line else line for line in text.split("\n"))


def _mask_bars(line: str) -> str:
    end = 0
    while opener := OPENER.search(line, end):
        start, end = opener.span()
        if opener["name"]:
            line = line[:start] + BAR.sub(MASK, opener[0]) + line[end:]
        elif opener["formula"] and (formula := formula_at(line, start, len(line))):
            if formula.tex.strip().startswith("|") and formula.tex.count("|") % 2:
                continue  # two cells that each hold a currency sign
            end = formula.end
            line = line[:start] + line[start:end].replace("|", MASK) + line[end:]
    return line
