"""Quarto takes metadata from every block of YAML in a page, and in the files that it includes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from builder.cache import remember
from builder.fingerprints import code_version, fingerprint
from builder.problems import BuildError, Location, refusal
from builder.project.files import Missing, find_text, name_from, read_text
from builder.project.front_matter import YAML_MATTER, split_front_matter

INCLUDE = (  # Quarto's, whose path starts at the page, or MyST's
    r"(?<!\{)\{\{<\s*include\s(?P<quartos>[^<>{}]+)>\}\}|\{include\} +(?P<mysts>[^\n]+)"
)
# Inline code and comments are matched only to pass over them. Few builds need this compiled.
PIECE = (
    r"(?ms)(?<!`)`[^`\n]+`"
    r"|<!--(?:(?!<!--).)*?-->|^<(?P<tag>pre|script|textarea)\b(?:(?!^<(?P=tag)).)*?</(?P=tag)>"
    rf"|{INCLUDE}|(?P<dashes>^---[ \t]*$)(?=\n\S)"
)
AS_CODE = r"(?:\n *:.*)*\n *:(?:literal|code):"
# What a block may follow. Below other lines, dashes make a heading or open a directive's options.
BOUNDARY = r"|`{3,}|~{3,}|-{3}|\.{3}|:{3,}+(?! *\{[\w:-]+\}).*|.*(?:-->|>\}\})|</\w+>"


class Block(NamedTuple):
    at: Location
    written: dict[str, Any]


def blocks_in(root: Path, text: str, start: Location, is_quartos: bool = True) -> list[Block]:
    """In order. Text that is not Quarto's has no blocks, but may include a file that is."""
    blocks, seen = list[Block](), {start.file}
    pending = [(start.file, _pieces(text, start, is_quartos))]
    while pending:
        referrer, pieces = pending[-1]
        match next(pieces, None):
            case (_, Block() as block):
                blocks.append(block)
            case (found, None) if file := included(root, start.file, referrer, found):
                if (name := name_from(root, file)) not in seen:
                    seen.add(name)
                    with_blocks = bool(found["quartos"]) or name.lower().endswith(".qmd")
                    try:
                        inner = read_text(file, name)
                    except BuildError:
                        if with_blocks:  # they might hide something
                            raise
                        continue  # reading the page reports it
                    pending.append((name, _pieces(inner, Location(name, 1), with_blocks)))
            case None:
                pending.pop()
    return blocks


def included(root: Path, page: str, referrer: str, found: re.Match[str]) -> Path | None:
    """The file that a match of INCLUDE names. If there is none, reading the page reports that."""
    path = (found["quartos"] or found["mysts"]).strip(" \n\"'")
    try:
        return find_text(root, page if found["quartos"] else referrer, path)
    except Missing:
        return None


def without_blocks(text: str, start: Location, only: list[Block] | None = None) -> str:
    """With blank lines in the place of them all, or of `only` these."""
    kept, done = list[str](), 0
    for found, block in _pieces(text, start):
        if block and (only is None or block in only):
            kept += text[done : found.start()], "\n" * found[0].count("\n")
            done = found.end()
    return "".join(kept) + text[done:]


def _pieces(
    text: str, start: Location, is_quartos: bool = True
) -> Iterator[tuple[re.Match[str], Block | None]]:
    """The includes and any blocks, each with the text that it takes up."""
    if not re.search(r"(?m)^---[ \t]*\n\S|include[\s}]", text):
        return
    position, line, counted, code = 0, 0, 0, _lines_of_code(text)
    while found := re.compile(PIECE).search(text, position):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        position = found.end()
        if found["mysts"]:
            # It opens a fence, and with these options it shows its file as code.
            opens = text.endswith(("```", "~~~", ":::"), 0, counted) and not code.get(line)
            if opens and not re.compile(AS_CODE).match(text, position):
                yield found, None
        elif line in code:
            position = counted + 1
        elif is_quartos and found["quartos"]:
            yield found, None
        elif is_quartos and found["dashes"]:
            whole, at = _block_at(text, counted), start.below(line)
            if whole and (written := _load(whole[0], at)):
                yield whole, Block(at, written)
                position = whole.end()


def _lines_of_code(text: str) -> dict[int, bool]:
    """Cached, so that a warm build need not import the parser."""

    def find() -> dict[int, bool]:
        from builder.project.code_fences import lines_of_code

        return lines_of_code(text)

    has_fence = "```" in text or "~~~" in text
    return remember("parsed", fingerprint(code_version(), "code", text), find) if has_fence else {}


def _block_at(text: str, dashes: int) -> re.Match[str] | None:
    """From these dashes to the next. Right below a heading, those around paragraphs are rules."""
    above = text[text.rfind("\n", 0, max(dashes - 1, 0)) + 1 : dashes].strip()
    whole = YAML_MATTER.match(text, dashes)
    if whole and above.startswith("#"):
        return None if "\n\n" in whole[0] else whole
    return whole if re.fullmatch(BOUNDARY, above) else None


def _load(block: str, at: Location) -> dict[str, Any]:
    try:
        return split_front_matter(block, at.file)[0]
    except BuildError as error:
        [(inner, _, message)] = error.problems
        raise refusal(at.file, at.line + inner.line - 1, message, at.cell) from None
