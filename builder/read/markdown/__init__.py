"""One Markdown file to a tree. It looks at nothing but its arguments, so it can be cached."""

import re
from collections.abc import Collection
from typing import Any

from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from builder.problems import Location
from builder.project.files import uncommented
from builder.project.hiding import CANNOT_HIDE, hiding_in, is_hidden
from builder.project.metadata import clean_attribute
from builder.read.cell_options import decoded, removes
from builder.read.directive import Directives, Written, misplaced_roles
from builder.read.markdown import attributes, fences, foreign, raw_html
from builder.read.markdown.chunks import has_options, read_chunk
from builder.read.markdown.gates import close_gates
from builder.read.markdown.grammar import grammar
from builder.read.markdown.grammar.blocks import TooDeep
from builder.read.markdown.jupytext import as_figure, at_breaks, of_jupyter_book, with_metadata
from builder.read.markdown.mending import mend_tex
from builder.read.markdown.spans import read_spans
from builder.read.tree import (
    MAX_NESTING,
    Node,
    Part,
    Parts,
    brief,
    element,
    listing,
    problem,
    rewrite,
    rewrite_inside,
    too_deep,
    unread,
)

MYST = re.compile(  # but not a chunk of Quarto's, or braces in code such as `{name}`
    r"(?:```|:::)\{(?!(?:r|python3?|julia|bash|sh|sql)[\s,}])[a-z]|^\(\S+\)=$"
    r"|\{(?<!`\{)[a-z:]+\}`|^\+{3,} *(?:\{|\n---\n|\n:\w)",
    re.MULTILINE,
)
OF_THE_WHOLE = ("class", "figclass", "class-container", "class-card", "class-item")  # options
BROKEN_FENCE = re.compile(r"^`{3,}\{[\w:-]+\} (?!.*```)", re.MULTILINE)
CONDITIONAL = re.compile(r"(?<!\S)content-(?:hidden|visible)(?!\S)")  # only Quarto knows these
USE_A_DIV = (
    "put it in a `::: {.content-hidden}` or `::: {.content-visible}` div, after a blank line"
)


def read_markdown(
    text: str,
    start: Location,
    directives: Directives,
    smartquotes: bool,
    dialect: str = "markdown",
    holding: Collection[str] = (),
) -> Parts:
    reader = Reader(directives, smartquotes, dialect, holding)
    reader.env["myst"] |= bool(MYST.search(text))
    return rewrite(reader.blocks(text, start, 0), reader.finish)


class Reader:
    """The dialect is "markdown", "myst", "jupytext", "quarto" or "jupyter"."""

    def __init__(
        self, directives: Directives, smartquotes: bool, dialect: str, holding: Collection[str]
    ) -> None:
        self.holding = holding  # the conditions that are true, by which Quarto hides things
        self.directives, self.md, self.dialect = directives, grammar(smartquotes), dialect
        # markdown-it adds link definitions to this, so that nested text can use them too.
        self.env: dict[str, Any] = {"dialect": dialect, "myst": dialect in ("myst", "jupytext")}

    def blocks(self, text: str, start: Location, depth: int) -> Parts:
        return close_gates(self.ungated(text, start, depth))

    def ungated(self, text: str, start: Location, depth: int) -> list[Part]:
        """The blocks, with gates such as {solution-start} not yet paired: they may span cells."""
        if depth > MAX_NESTING:
            return [*too_deep(start)]
        try:
            tokens = self.md.parse(text, self.env)
        except TooDeep as deep:
            return [*too_deep(start.below(deep.args[0]))]
        opened: list[tuple[Node, list[Part]]] = []
        parts: list[Part] = []
        at = start
        for token in tokens:
            at = start.below(token.map[0]) if token.map else at
            if token.nesting == 1:
                opened.append((_container(token, at), parts))
                parts = []
            elif token.nesting == -1:
                inside, (node, parts) = close_gates(at_breaks(parts, self.dialect)), opened.pop()
                attributes.add_block(parts, node.but(children=inside), tight=token.hidden)
                for row, cells in token.meta.get("surplus", ()):
                    parts += foreign.surplus_cells(cells, start.below(row))
            else:
                parts += self._leaf(token, at, depth)
        return at_breaks(parts, self.dialect)

    def finish(self, node: Node, depth: int = 0) -> Parts:
        """The last pass: read what was left unread, and drop what must not be published."""
        if node.kind == "unread":
            if depth > MAX_NESTING:
                return too_deep(node.location)
            [inline] = self.md.parseInline(node.text, self.env)
            spans = attributes.in_line(read_spans(inline, node.location, self.directives))
            return rewrite(spans, lambda inner: self.finish(inner, depth + 1))
        if node.kind == "callout" and "hidden" in node.attrs:
            return ()
        if mark := self._unobeyed(node):
            message = f"{CANNOT_HIDE.format(brief(mark))}; {USE_A_DIV}"
            return (problem("error", node.location, message),)
        if self.dialect != "markdown" and raw_html.has_hiding_class(node):
            return raw_html.not_displayed(node)  # in plain Markdown, the class is the author's own
        if node.kind == "math":
            node = node.but(text=mend_tex(node.text))
        if node.attrs and node.kind not in ("tag", "image"):  # those are vetted as they are written
            node = node.but(attrs={k: clean_attribute(k, text) for k, text in node.attrs.items()})
        shown = [*node.attrs.values(), node.text if node.kind in ("math", "cite", "image") else ""]
        if node.attrs.get("class") == "foreign":
            shown += [part for part in node.children if isinstance(part, str)]
        notes = misplaced_roles(" ".join(shown), node.location, self.directives)
        return (rewrite_inside(node, lambda inner: self.finish(inner, depth)), *notes)

    def _unobeyed(self, node: Node) -> str:
        """Attributes that hide, on what is no div, span or listing, or that were not read."""
        words = "".join(part for part in node.children if isinstance(part, str))
        if ".content-" in words and node.kind not in ("code", "pre"):
            return hiding_in(words, self.holding)
        if node.kind == "html" and "prose" in node.attrs:
            return hiding_in(node.text, self.holding)
        mark = node.attrs.get("attributes", "") if node.kind == "problem" else ""
        if node.kind == "tag" and CONDITIONAL.search(node.attrs.get("class", "")):
            pairs = (f'{key}="{text}"' for key, text in node.attrs.items() if key != "style")
            mark = f"{{{' '.join(pairs)}}}"
        return mark if mark and is_hidden(mark, self.holding) else ""

    def _leaf(self, token: Token, at: Location, depth: int) -> Parts:
        match token.type:
            case "inline" if broken := BROKEN_FENCE.search(token.content):
                message = "a backtick fence cannot have a backtick in its title; fence it with :::"
                line = at.below(token.content.count("\n", 0, broken.start()))
                return (problem("fault", line, message), *read_spans(token, at, self.directives))
            case "inline":
                return read_spans(token, at, self.directives)
            case "math":
                label = token.meta["label"]
                return (Node("math", at, token.content, {"display": "block"}, label=label),)
            case "code_block":
                return (listing(token.content, "", at),)
            case "fence" if is_hidden(fences.attributes_of(token), self.holding):
                return self._hidden(token, at, depth)
            case "fence" if token.markup.startswith(":") or token.info.strip().startswith("{"):
                return (*self._fenced(token, at, depth), *fences.left_open(token, at))
            case "fence":
                return _code(token, at)
            case "callout":
                written, notes = foreign.alert(token, at)
                return (*notes, *self._callout(self._with_body(written, depth)))
            case "target":
                return (Node("target", at, label=token.content),)
            case "cell_break" | "table_caption":
                return (Node(token.type, at, token.content),)
            case "html_block":
                return raw_html.read_block(token.content, at)
            case "comment":
                return raw_html.read_comment(token.content, at)
        return (element(token.tag, at),)

    def _hidden(self, token: Token, at: Location, depth: int) -> Parts:
        if token.markup.startswith(":") and fences.left_open(token, at):
            message = "this hidden div is never closed, so what it should hide could be published"
            advice = "; tag its cells `remove-cell` instead" if at.cell else ""
            return (problem("error", at, message + advice),)
        return foreign.hidden_block(token, at), *fences.left_open(token, at)

    def _fenced(self, token: Token, at: Location, depth: int) -> Parts:
        written = fences.take_apart(token, at)
        if not written.name and not token.markup.startswith(":"):
            return foreign.pandoc_code(written)
        if not written.name:
            written, note = foreign.pandoc_div(self._with_body(written, depth))
            row = self.directives.get(written.name.replace("info", "note"))
            if written.argument or (row and row.make is self.directives["note"].make):
                return (note, *self._callout(written))
            return (note, written.node("group", written.body))
        if self.dialect != "markdown" and written.name in ("index", "raw", "raw-cell"):
            return of_jupyter_book(written)
        row = self.directives.get(written.name)
        bare, notes = fences.take_options(written)
        if not row and foreign.may_be_hidden(bare):
            return foreign.left_out(bare)
        classes = bare.argument if bare.name in ("div", "container") else ""
        classes += "".join(f" {bare.options[key]}" for key in OF_THE_WHOLE if key in bare.options)
        if removes(classes) and (not row or row.make):
            if not bare.name.endswith(("-start", "-end")):
                return ()
            bare = bare._replace(options={**bare.options, "hidden": ""})  # with all up to its end
        if written.name in foreign.NOT_MARKDOWN and not row:
            return foreign.unknown(written, (listing(written.text, written.name, at),))
        if not row or row.body == "role":
            options = uncommented(written.text.removesuffix(bare.text)).strip("\n")
            return foreign.unknown(bare, self._with_body(bare, depth).body, options)
        written = self._with_body(bare, depth) if row.body == "markdown" else bare
        if row.name == "code-cell":
            written = with_metadata(written, row, free=self.dialect in ("myst", "jupytext"))
        if row.name == "code-cell" and has_options(written.text):
            made = read_chunk(written, {}, self.directives)
        else:
            made = row.make(written) if row.make else (fences.embed(written, row),)
        made = as_figure(made, decoded(bare.options)) if row.name == "code-cell" else made
        return (*made, *notes, *fences.unknown_options(written, row))

    def _with_body(self, written: Written, depth: int) -> Written:
        start = written.location._replace(line=written.text_line)
        return written._replace(body=self.blocks(written.text, start, depth + 1))

    def _callout(self, written: Written) -> Parts:
        """Other tools' boxes may have any name, and are all made as a note is."""
        make = self.directives["note"].make
        return make(written) if make else written.body


def _container(token: Token, at: Location) -> Node:
    match token.type:
        case "paragraph_open":
            return Node("paragraph", at)
        case "heading_open":
            return Node("heading", at, attrs={"level": token.tag[1]})
        case "footnote_reference_open":
            return Node("footnote", at, token.meta["label"])
        case "list_item_open" if "checked" in token.meta:
            return Node("task", at, "done" if token.meta["checked"] else "to_do")
    return Node(token.tag, at, attrs={key: str(value) for key, value in token.attrs.items()})


def _code(token: Token, at: Location) -> Parts:
    language = next(iter(unescapeAll(token.info).split()), "")
    if language == "math":
        return (Node("math", at, "\n" + token.content, {"display": "block"}),)
    title = re.search(r'\btitle="([^"]+)"', token.info)
    code = listing(token.content, language, at, unread(title[1] if title else "", at))
    if "foreign" in token.meta:
        return (foreign.warning(at, token.meta["foreign"], "Liquid or Hugo", "code"), code)
    if language in foreign.DIAGRAMS:
        return (foreign.warning(at, language, "a diagram tool's", "code"), code)
    return (code,)
