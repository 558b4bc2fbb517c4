"""Quarto takes metadata from every block of YAML in a page, and in the files that it includes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from builder.problems import BuildError, Location, refusal
from builder.project.files import Missing, find_text, name_from, read_text
from builder.project.front_matter import YAML_MATTER, split_front_matter

# Code and comments are matched only to pass over them. Few builds need this compiled.
PIECE = (
    r"(?ms)^(?P<margin>[ \t>*+\d.)-]*+)(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+)|`[^`\n]+`"
    r"|<!--(?:(?!<!--).)*?-->|^<(?P<tag>pre|script|textarea)\b(?:(?!^<(?P=tag)).)*?</(?P=tag)>"
    r"|(?<!\{)\{\{<\s*include\s(?P<file>[^<>{}]+)>\}\}"
    r"|(?P<dashes>^---[ \t]*$)(?=\n\S)"
)
# What a block may follow. Below other lines, dashes make a heading or open a directive's options.
BOUNDARY = r"|`{3,}|~{3,}|-{3}|\.{3}|:{3,}+(?! *\{[\w:-]+\}).*|.*(?:-->|>\}\})|</\w+>"


class Block(NamedTuple):
    at: Location
    written: dict[str, Any]


def blocks_in(root: Path, text: str, start: Location) -> list[Block]:
    """In order. An include's path starts at the page, also in an included file."""
    blocks, seen = list[Block](), {start.file}
    pending = [_pieces(text, start)]
    while pending:
        match next(pending[-1], None):
            case (_, Block() as block):
                blocks.append(block)
            case (found, None):
                try:
                    file = find_text(root, start.file, found["file"].strip(" \n\"'"))
                except Missing:
                    continue  # reading the page reports it
                if (name := name_from(root, file)) not in seen:
                    seen.add(name)
                    pending.append(_pieces(read_text(file, name), Location(name, 1)))
            case None:
                pending.pop()
    return blocks


def without_blocks(text: str, start: Location) -> str:
    """With blank lines in their place."""
    kept, done = list[str](), 0
    for found, block in _pieces(text, start):
        if block:
            kept += text[done : found.start()], "\n" * found[0].count("\n")
            done = found.end()
    return "".join(kept) + text[done:]


def _pieces(text: str, start: Location) -> Iterator[tuple[re.Match[str], Block | None]]:
    """The blocks and the includes, each with the text that it takes up."""
    position, at, counted = 0, start, 0
    while found := re.compile(PIECE).search(text, position):
        position = found.end()
        if found["fence"]:
            position = _end_of_code(found)
        elif found["file"]:
            yield found, None
        elif found["dashes"] and (whole := _block_at(text, found.start())):
            at, counted = at.below(text.count("\n", counted, position)), position
            if written := _load(whole[0], at):
                yield whole, Block(at, written)
                position = whole.end()


def _block_at(text: str, dashes: int) -> re.Match[str] | None:
    """From these dashes to the next. Right below a heading, those around paragraphs are rules."""
    above = text[text.rfind("\n", 0, max(dashes - 1, 0)) + 1 : dashes].strip()
    whole = YAML_MATTER.match(text, dashes)
    if whole and above.startswith("#"):
        return None if "\n\n" in whole[0] else whole
    return whole if re.fullmatch(BOUNDARY, above) else None


def _end_of_code(opener: re.Match[str]) -> int:
    """A fence that is quoted, or is indented much further, is part of the code."""
    margin, fence, text = opener["margin"], opener["fence"], opener.string
    for closer in re.compile(r"(?m)^([ \t>]*)(`{3,}|~{3,})[ \t]*$").finditer(text, opener.end()):
        is_level = len(closer[1]) < len(margin) + 4 and closer[1].count(">") == margin.count(">")
        if is_level and closer[2].startswith(fence):
            return closer.end()
    return len(text)


def _load(block: str, at: Location) -> dict[str, Any]:
    try:
        return split_front_matter(block, at.file)[0]
    except BuildError as error:
        [(inner, _, message)] = error.problems
        raise refusal(at.file, at.line + inner.line - 1, message, at.cell) from None
