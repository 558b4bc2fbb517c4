"""A Markdown file and all that it includes, as one tree."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from builder.problems import BuildError, Location
from builder.project import Project
from builder.project.files import MAX_TEXT_BYTES, Missing, Refused, find_text, read_text
from builder.project.front_matter import split_front_matter
from builder.project.myst import removals
from builder.project.notebook import Cell
from builder.project.quarto import holding
from builder.project.yaml_blocks import INCLUDE, included, without_blocks
from builder.read.cell_options import NO_OUTPUT, tags_in
from builder.read.directive import Directives
from builder.read.excerpts import excerpt
from builder.read.parsed import parsed
from builder.read.tree import (
    MAX_NESTING,
    Node,
    Parts,
    as_written,
    element,
    nodes_in,
    problem,
    rewrite,
    rewrite_inside,
    too_deep,
)
from builder.toolchain import LAB_CORE

MAX_INCLUDES = 1000
MAX_DEPTH = 3 * MAX_NESTING  # of nodes, however they nest, so that later steps may recurse


def _dialect(project: Project) -> str:
    """A plain Markdown file is read as the tool of its book reads it."""
    if project.file.lower().endswith(".qmd"):
        return "quarto"
    if "jupytext" in project.lines or "file_format" in project.lines:  # as MyST-NB has it
        return "jupytext"
    return project.tool if project.tool in ("quarto", "myst") else "markdown"


def _tagged(node: Node, tags: set[str]) -> Node:
    if not (tags and node.kind == "embed" and node.attrs["kind"] == "code-cell"):
        return node
    joined = " ".join(sorted(tags_in(node.attrs.get(":tags", "")) | tags))
    return node.but(attrs={**node.attrs, ":tags": joined})


def _all_tagged(parts: Parts, tags: set[str]) -> Parts:
    return rewrite(parts, lambda node: (_tagged(node, tags),) if node.kind == "embed" else None)


class Includer:
    def __init__(self, project: Project, directives: Directives) -> None:
        self.root, self.directives = project.root, directives
        self.smartquotes = project.settings.get("smartquotes", False)
        self.defaults = project.cell_defaults
        self.holding = holding(project.conditions)
        self.removed = {tag for tag, on in project.removals.items() if on}
        self.page, self.dialect = project.file, _dialect(project)
        self.numbers_cells = bool(project.tool) and project.for_another_tool
        self.set_up: dict[str, str] = {}  # by option, the tag that R code has given later cells
        self.count, self.size = 0, len(project.text)
        self.texts: list[tuple[str, str]] = []  # all that was read, each after its file's name

    def read(
        self,
        text: str,
        start: Location,
        outer: tuple[str, ...] = (),
        depth: int = 0,
        dialect: str = "",
    ) -> Parts:
        """`outer` names the files that include this one."""
        dialect = dialect or self._dialect_of(start.file)
        self.texts.append((start.file, text))

        def parse() -> Parts:
            if dialect == "quarto":
                from builder.read.quarto import read_quarto

                settings = self.smartquotes, self.defaults, self.holding
                return read_quarto(text, start, self.directives, *settings)
            from builder.read.markdown import read_markdown

            return read_markdown(
                text, start, self.directives, self.smartquotes, dialect, self.holding
            )

        try:
            tree = self._parsed((start, dialect), text, parse)
        except RecursionError:
            return too_deep(start)
        return rewrite(tree, lambda node: self._expand(node, (*outer, start.file), depth))

    def inline(self, text: str, start: Location) -> Parts:
        """Words such as a title, which are read as those of a heading are."""
        read = self.read(f"# {' '.join(text.split())}", start)
        return next((node.children for node in nodes_in(read, "heading")), read)

    def read_cells(self, cells: Sequence[Cell]) -> Parts:
        """Outputs and attachments are large and need no parsing, so they stay out of the cache."""
        from builder.read.stored import with_stored

        def parse() -> Parts:
            from builder.read.notebook import read_notebook
            from builder.read.quarto import QuartoReader

            reader = QuartoReader(
                self.directives, self.smartquotes, "jupyter", self.defaults, self.holding
            )
            return read_notebook(cells, reader)

        file = cells[0].start.file
        self.texts += [(file, cell.source) for cell in cells]
        text = ascii([(cell.kind, cell.source, cell.metadata, not cell.outputs) for cell in cells])
        tree = self._parsed(file, text, parse)
        return with_stored(rewrite(tree, lambda node: self._expand(node, (file,), 0)), cells)

    def sources(self) -> Iterator[str]:
        """All that the author wrote for this page, also in files whose include is hidden."""
        texts, seen = [*self.texts], {file for file, _ in self.texts}
        for referrer, text in texts:
            yield text
            for found in re.finditer(INCLUDE, text):
                file = included(self.root, self.page, referrer, found)
                if file and (name := file.relative_to(self.root).as_posix()) not in seen:
                    seen.add(name)
                    with suppress(BuildError):
                        texts.append((name, read_text(file, name)))

    def _dialect_of(self, file: str) -> str:
        """Of a notebook, only what its front matter holds is read by this."""
        return "quarto" if file.lower().endswith((".qmd", ".ipynb")) else self.dialect

    def _parsed[T](self, place: object, text: str, parse: Callable[[], T]) -> T:
        how = self.smartquotes, self.defaults, self.holding, *self.directives
        return parsed((self.root, place, how), text, parse)

    def _expand(self, node: Node, files: tuple[str, ...], depth: int) -> Parts:
        if depth > MAX_DEPTH:
            return too_deep(node.location)
        if node.kind == "embed" and node.attrs["kind"] == "code-cell":
            node = self._as_set_up(node)
        if node.kind == "embed" and ":caption" in node.attrs and self.numbers_cells:
            return rewrite(self._as_figure(node), lambda inner: self._expand(inner, files, depth))
        if node.kind == "embed" and ":load" in node.attrs:
            return self._load(node)
        if node.kind != "include":
            return (rewrite_inside(node, lambda inner: self._expand(inner, files, depth + 1)),)
        try:
            return self._include(node, files, depth)
        except Missing as missing:
            at = node.location
            note = problem("error" if isinstance(missing, Refused) else "fault", at, str(missing))
            name = as_written(at, PureWindowsPath(node.text).name, kind="paragraph")
            return (node.but(kind="group", children=(note, name)),)
        except BuildError as error:
            return tuple(problem("error", each.location, each.message) for each in error.problems)

    def _as_set_up(self, cell: Node) -> Node:
        """With the tags that the page's settings give it, and the R code above it, in any file."""
        own = cell.attrs.get("sets", "").split()
        tags = {tag for option, tag in self.set_up.items() if tag and option not in own}
        runs = "skip-execution" not in cell.attrs.get(":tags", "")
        if runs and cell.attrs["argument"] == "r":
            from builder.read.markdown.chunks import tags_for_later_chunks

            self.set_up |= tags_for_later_chunks(cell.text)
        return _tagged(cell, self.removed | tags)

    def _as_figure(self, cell: Node) -> Parts:
        """In Jupyter Book a cell with a caption is a numbered figure, which takes its label."""
        attrs = {
            key: text for key, text in cell.attrs.items() if key not in (":caption", ":mystnb")
        }
        bare, words = cell.but(attrs=attrs), cell.attrs[":caption"]
        if tags_in(attrs.get(":tags", "")) & NO_OUTPUT:
            return (bare,)
        figure = element("figure", cell.location, bare.but(label=""), counter="figure")
        return (figure.but(caption=self.inline(words, cell.location), label=cell.label),)

    def _load(self, cell: Node) -> Parts:
        """MyST's `:load:` takes a cell's code from a file, which is then where its lines are."""
        try:
            name, file = self._find(cell.but(text=cell.attrs[":load"]), literal=True)
            code = read_text(file, name)
        except (Missing, BuildError) as error:
            return (problem("error", cell.location, str(error)),)
        attrs = {**cell.attrs, "text_line": "1"}
        return (cell.but(location=Location(name, 1), text=code, attrs=attrs),)

    def _include(self, node: Node, files: tuple[str, ...], depth: int) -> Parts:
        if self.count > MAX_INCLUDES or self.size > MAX_TEXT_BYTES:
            return ()  # the include that passed the limit has been reported
        options = node.attrs
        literal = bool({"literal", "code"} & options.keys())
        name, file = self._find(node, literal)
        if not literal and name in files:
            raise Refused(f"these files include each other: {' -> '.join((*files, name))}")
        if not literal and name.lower().endswith(".ipynb"):  # as text, with its removed cells
            raise Refused(f"{name} is a notebook, which cannot be included; make it a page")
        if len(files) > MAX_NESTING:
            raise Refused(f"includes are nested more than {MAX_NESTING} levels deep")
        text = read_text(file, name)
        self.count, self.size = self.count + 1, self.size + len(text)
        if self.count > MAX_INCLUDES or self.size > MAX_TEXT_BYTES:
            limits = f"{MAX_INCLUDES} files and {MAX_TEXT_BYTES // 10**6} MB"
            raise Refused(f"a page can include at most {limits}")
        if not literal:
            front, text = split_front_matter(text, name)
            dialect = "quarto" if "from-page" in options else self._dialect_of(name)
            if dialect == "quarto":
                text = without_blocks(text, Location(name, 1))
            chosen, line = excerpt(text, options, node.text)
            self.texts.append((name, text.replace(chosen.strip(), "", 1)))  # the rest is hidden
            parts = self.read(chosen, Location(name, line), files, depth + 1, dialect)
            if removed := {tag for tag, on in removals(front).items() if on}:
                parts = _all_tagged(parts, removed)
            return (node.but(kind="group", children=parts, caption=()),)
        language = options.get("language") or options.get("code") or file.suffix[1:]
        code, _ = self._parsed((name, options), text, lambda: excerpt(text, options, node.text))
        attrs = {"language": "python" if language == "py" else language}
        return (node.but(kind="listing", text=code, attrs=attrs),)

    def _find(self, node: Node, literal: bool) -> tuple[str, Path]:
        try:
            referrer = self.page if "from-page" in node.attrs else node.location.file
            file = find_text(self.root, referrer, node.text)
        except Missing:
            if not (literal and node.text.startswith("lab_core/")):
                raise
            return node.text, find_text(LAB_CORE, "-", node.text.removeprefix("lab_core/"))
        return file.relative_to(self.root).as_posix(), file
