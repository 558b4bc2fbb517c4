"""One page of an author's project, opened but not yet parsed: its folder, text and settings."""

import re
from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

from builder.problems import BuildError, Location, refusal
from builder.project.files import read_text
from builder.project.front_matter import split_front_matter
from builder.project.myst import removals
from builder.project.notebook import Cell, notebook_settings, open_notebook
from builder.project.quarto import DRAFT, cell_defaults, conditions, merged, metadata_files
from builder.project.settings import OTHER_TOOLS, check_settings, unknown_settings
from builder.project.untyped import mapping, switch
from builder.project.yaml_blocks import Block, blocks_in, without_blocks


class Project(NamedTuple):
    root: Path
    file: str  # the main file, relative to root
    text: str  # its text, with blank lines in place of the front matter
    settings: dict[str, Any]  # only those that labpress knows, checked
    complaints: dict[str, str]  # about settings, by key
    lines: dict[str, int]  # of every key in the front matter
    cells: Sequence[Cell] = ()  # of a notebook, which has no `text`
    cell_defaults: Mapping[str, str] = {}  # Quarto's options for every cell
    tool: str = ""  # the tool that its book was made for (see `Outline`), or "" for a lone page
    is_draft: bool = False
    conditions: Mapping[str, bool] = {}  # by which Quarto shows content, such as "profile=student"
    removals: Mapping[str, bool] = {}  # the tags that Jupyter Book or MyST gives every cell

    def names(self, setting: str) -> list[str]:
        """A setting that holds a list of names."""
        return list(self.settings.get(setting, []))

    def location_of(self, setting: str) -> Location:
        in_cell = bool(self.cells) and setting in self.lines
        return Location(self.file, self.lines.get(setting, 1), int(in_cell))

    @property
    def is_notebook(self) -> bool:
        """In any format: Jupyter's, Quarto's, or jupytext's Markdown."""
        is_jupytext = "jupytext" in self.lines or "kernelspec" in self.lines
        return self.file.lower().endswith((".ipynb", ".qmd")) or is_jupytext

    @property
    def for_another_tool(self) -> bool:
        if self.tool not in ("", "labpress"):
            return True
        return self.file.lower().endswith((".ipynb", ".qmd")) or bool(OTHER_TOOLS & {*self.lines})


def open_file(root: Path, name: str, tool: str = "") -> Project:
    """One page, with only its own settings. `tool` is that of its book."""
    if name.lower().endswith(".ipynb"):
        return _notebook(root, name, tool)
    written, text, lines = _front_matter(read_text(root / name, name), name)
    later, start = list[Block](), Location(name, 1)
    if name.lower().endswith(".qmd") or tool == "quarto":
        later, text = blocks_in(root, text, start), without_blocks(text, start)
    else:
        later = blocks_in(root, text, start, is_quartos=False)
    return _with_hiding(Project(root, name, text, *check_settings(written), lines), written, later)


def _with_hiding(project: Project, front: dict[str, Any], later: list[Block]) -> Project:
    """With what its metadata, in the words of other tools, keeps from readers."""
    key = "metadata-files" if "metadata-files" in front else "metadata-file"
    blocks, own = [Block(project.location_of(key), front), *later], dict[str, Any]()
    files = [
        each for block in blocks for each in metadata_files(project.root, *block, project.file)
    ]
    for block in blocks:
        own |= block.written
    # In Quarto a page's own words decide its conditions, but its metadata files decide its options.
    everything = [*(block.written for block in blocks), *files]
    options = reduce(merged, everything)
    is_quartos = bool(later) or project.file.lower().endswith((".qmd", ".ipynb"))
    return project._replace(
        cell_defaults=cell_defaults(options) if is_quartos else {},
        is_draft=any(conditions(written).get(DRAFT) for written in everything),
        conditions=conditions(reduce(merged, [*files, own])),
        removals={**project.removals, **removals(options)},
    )


def _front_matter(source: str, name: str) -> tuple[dict[str, Any], str, dict[str, int]]:
    """What it says, the rest of the text, and the line of each key."""
    written, text = split_front_matter(source, name)
    head = source.split("\n", len(text) - len(text.lstrip("\n")))[:-1]
    keys = {re.split("[:=]", line)[0].rstrip().strip("\"'"): n for n, line in enumerate(head, 1)}
    return written, text, {key: keys.get(key, 1) for key in written}


def _notebook(root: Path, name: str, tool: str) -> Project:
    """Its settings are in its metadata, and in front matter at the head of its first cell."""
    metadata, cells = open_notebook(root / name, name)
    written, lines = dict[str, Any](), dict[str, int]()
    if cells and (first := cells[0]).kind != "code":
        try:
            written, text, lines = _front_matter(first.source, name)
            cells[0] = first._replace(source=text)
        except BuildError as error:
            [(at, _, message)] = error.problems
            if first.kind == "raw":  # in Markdown, the dashes may well be rules
                raise refusal(at.file, at.line, message, cell=1) from None
    settings, complaints = check_settings(notebook_settings(metadata) | written)
    complaints |= unknown_settings(mapping(metadata.get("labpress")))
    later = list[Block]()
    for place, cell in enumerate(cells):
        later += (blocks := _blocks_of(root, cell))
        if cell.kind != "raw" and tool != "quarto":
            blocks = [block for block in blocks if not _may_be_prose(block)]
        if blocks:
            cells[place] = cell._replace(source=without_blocks(cell.source, cell.start, blocks))
    project = Project(
        root, name, "", settings, complaints, lines, cells, removals=removals(metadata)
    )
    return _with_hiding(project, written, later)


def _blocks_of(root: Path, cell: Cell) -> list[Block]:
    if not (cell.may_be_markdown and ("---" in cell.source or "include" in cell.source)):
        return []
    if cell.kind == "raw":
        return blocks_in(root, cell.source, cell.start)
    try:  # in a Markdown cell the dashes may well be rules around prose, which is no fault
        blocks = blocks_in(root, cell.source, cell.start)
    except BuildError:
        return []
    return [block for block in blocks if not _is_prose(block)]


def _is_prose(block: Block) -> bool:
    """Such as `warning: this is slow`, which would be a faulty option for every cell."""
    return any(" " in value for value in cell_defaults(block.written).values())


def _may_be_prose(block: Block) -> bool:
    """Such as `goal: fit a line`, which Jupyter shows between two rules."""
    return all(isinstance(words, str) and switch(words) is None for words in block.written.values())
