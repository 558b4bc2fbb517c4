"""GitHub's tables, in which a bar inside a formula does not end the cell."""

import re

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

from builder.read.markdown.grammar.blocks import line_text
from builder.read.markdown.grammar.formulas import formula_at

MASK = "\0"  # markdown-it has already replaced any that the author wrote
OPENER = re.compile(r"`[^`]*`|\\\$|(?<!\d)(\$)|(\\\()")
BAR = re.compile(r"(?<!\\)\|")
DELIMITER_ROW = re.compile(r"[|: \t]*-[-|: \t]*")


def table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if start + 1 >= end or not DELIMITER_ROW.fullmatch(line_text(state, start + 1)):
        return False
    source, first = state.src, len(state.tokens)
    if not hasattr(state, "masked"):
        vars(state)["masked"] = "\n".join(map(_mask_bars, source.split("\n")))
    state.src = vars(state)["masked"]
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


def _mask_bars(line: str) -> str:
    pieces, done, position = [], 0, 0
    while "|" in line and (opener := OPENER.search(line, position)):
        position = opener.end()
        if opener.lastindex and (formula := formula_at(line, opener.start(), len(line))):
            if formula.tex.strip().startswith("|") and formula.tex.count("|") % 2:
                continue  # two cells that each hold a currency sign
            pieces += [line[done:position], line[position : formula.end].replace("|", MASK)]
            done = position = formula.end
    return "".join(pieces) + line[done:]
