"""Quarto's Markdown: chunks, Pandoc's divs and captions, and shortcodes."""

import re
from collections.abc import Collection, Mapping
from functools import partial

from markdown_it.token import Token

from builder.problems import Location
from builder.project.hiding import OUR_FORMATS, classes_in, is_hidden, without_hidden
from builder.read.cell_options import is_solution, marked_solution
from builder.read.directive import Directives, Written
from builder.read.markdown import Reader, fences, foreign, knitr, raw_html
from builder.read.markdown.chunks import is_removed, read_chunk
from builder.read.markdown.grammar.formulas import DEFINITION
from builder.read.markdown.grid_tables import read_grid_table
from builder.read.tree import (
    Node,
    Part,
    Parts,
    as_written,
    brief,
    element,
    listing,
    nodes_in,
    plain_text,
    problem,
    rewrite,
    unread,
    walk,
)

CHUNK = re.compile(r"\{([a-zA-Z]\w*)(?:[\s,]+(.*))?\}")
LANGUAGES = ("python", "python3", "r", "julia", "bash", "sh", "sql")
DIAGRAMS = ("mermaid", "dot")
NO_LANGUAGES = (*DIAGRAMS, *foreign.HIDING_DIRECTIVES, "raw", "index")
INLINE = re.compile(r"\{python\}\s+(\S.*)", re.DOTALL)
STATEMENTS = {"thm": "theorem", "lem": "lemma", "cor": "corollary", "prp": "proposition"}
STATEMENTS |= {"cnj": "conjecture", "def": "definition", "exm": "example", "exr": "exercise"}
STATEMENTS |= {"rem": "remark", "alg": "algorithm", "sol": "solution"}
BOXES = {"proof": "proof", "solution": "solution", "remark": "remark", "callout": "admonition"}
BOXES |= {"column-margin": "margin", "aside": "aside"}
BOXES |= {f"callout-{n}": n for n in ("note", "tip", "warning", "caution", "important")}


def read_quarto(
    text: str,
    start: Location,
    directives: Directives,
    smartquotes: bool,
    defaults: Mapping[str, str],
    holding: Collection[str],
) -> Parts:
    reader = QuartoReader(directives, smartquotes, "quarto", defaults, holding)
    return rewrite(reader.blocks(text, start, 0), reader.finish)


class QuartoReader(Reader):
    def __init__(
        self,
        directives: Directives,
        smartquotes: bool,
        dialect: str,
        defaults: Mapping[str, str],
        holding: Collection[str],
    ) -> None:
        super().__init__(directives, smartquotes, dialect, holding)
        self.defaults = defaults  # for the options of every chunk

    def ungated(self, text: str, start: Location, depth: int) -> list[Part]:
        blocks: list[Part] = []
        for block in super().ungated(text, start, depth):
            self._add(blocks, block)
        return blocks

    def _add(self, blocks: list[Part], block: Part) -> None:
        """A picture that stands alone is a figure, and `: Words` below a table is its caption."""
        if isinstance(block, Node) and block.kind == "paragraph":
            parts = [p for p in block.children if p not in nodes_in(block.children, "problem")]
            alone = parts[0] if len(parts) == 1 and isinstance(parts[0], Node) else block
            if alone.kind == "image" and alone.text and self.dialect == "quarto":
                block = element("figure", block.location, alone)
                block = block.but(caption=unread(alone.text, block.location))
            elif all(part == "\n" or _is_include(part) for part in parts):
                block = block.but(kind="group")
        elif isinstance(block, Node) and block.kind == "table_caption":
            words, _, rest = block.text.partition("{#")
            attributes = "".join(re.findall(r"\{[^{}]*\}(?=\s*$)", block.text))
            label = re.split(r"[\s}]", rest)[0]
            caption = unread(re.sub(r"\{[\w-]+=[^{}]*\}\s*$", "", words).strip(), block.location)
            attrs = {"of": "table", "counter": "table" if label else ""}
            block = Node("figure", block.location, "", attrs, (blocks.pop(),), caption, label)
            if is_hidden(attributes, self.holding):
                return
        blocks.append(block)

    def finish(self, node: Node, depth: int = 0) -> Parts:
        at = node.location
        if node.kind == "problem" and self._is_needless(node) and not self._unobeyed(node):
            return ()
        if node.kind == "problem" and "comment" in node.attrs and self.dialect == "quarto":
            return (problem("error", at, node.text),)  # for Pandoc it does end, and so is hidden
        if node.kind == "shortcode":
            return _shortcode(node)
        if node.kind == "bracketed" and is_hidden(node.attrs["attributes"], self.holding):
            return ()
        if node.kind == "bracketed":
            label = foreign.label_in(node.attrs["attributes"])
            node = Node("group", at, children=unread(node.text, at), label=label)
        if node.kind == "image":  # its description is never read as Markdown
            node = node.but(text=without_hidden(node.text, self.holding))
        for key in node.attrs.keys() & {"alt", ":alt"}:
            shown = without_hidden(node.attrs[key], self.holding)
            node = node.but(attrs={**node.attrs, key: shown})
        if node.kind == "code" and (inline := INLINE.fullmatch(plain_text(node.children))):
            attrs = {"kind": "eval", "argument": "python", "text_line": str(at.line)}
            return (Node("embed", at, inline[1], attrs),)
        return super().finish(node, depth)

    def _is_needless(self, note: Node) -> bool:
        """No warning is due for Pandoc's syntax, or for text that only looks like a tool's."""
        tool, shown = note.attrs.get("tool", ""), note.attrs.get("shown")
        return (tool.startswith("Pandoc") and not shown) or tool == "another tool's"

    def _leaf(self, token: Token, at: Location, depth: int) -> Parts:
        if token.type == "grid_table":
            return read_grid_table(token.content, at, partial(self.blocks, depth=depth + 1))
        return super()._leaf(token, at, depth)

    def _hidden(self, token: Token, at: Location, depth: int) -> Parts:
        """Quarto's guide puts macros in a div of the class `hidden`."""
        notes, written = super()._hidden(token, at, depth), fences.take_apart(token, at)
        if "hidden" not in classes_in(written.argument):
            return notes
        formulas = nodes_in(walk(self._with_body(written, depth).body), "math")
        return *notes, *(node for node in formulas if DEFINITION.match(node.text.strip()))

    def _fenced(self, token: Token, at: Location, depth: int) -> Parts:
        written, head = fences.take_apart(token, at), token.info.strip()
        if token.markup.startswith(":"):
            made = super()._fenced(token, at, depth) if written.name else self._div(written, depth)
            if not is_solution(classes_in(head)):
                return made
            unclosed = (
                [Node("group", at, attrs={"unclosed": ""})] if fences.left_open(token, at) else []
            )
            return *marked_solution(made, at), *unclosed
        if written.name in DIAGRAMS and is_removed(written.text):
            return ()
        if chunk := self._chunk(head):
            if self.dialect == "jupyter":  # only a code cell runs there
                return (listing(written.text, chunk[1], at),)
            cell = written._replace(argument=chunk[1].lower(), options={})
            return read_chunk(cell, self.defaults, self.directives, knitr.arguments(chunk[2] or ""))
        if head.startswith("{="):  # raw, for one kind of output
            return raw_html.read_block(written.text, at) if head[2:-1] in OUR_FORMATS else ()
        if not written.name:
            language, name = re.search(r"[.{](?:\{|)([a-zA-Z][\w+]*)", head), foreign.pairs(head)
            caption = unread(name.get("lst-cap", name.get("filename", "")), at)
            code = listing(written.text, language[1] if language else "", at, caption)
            return (code.but(label=foreign.label_in(head)),)
        return super()._fenced(token, at, depth)

    def _chunk(self, head: str) -> re.Match[str] | None:
        """In Quarto's own files, a chunk may be in any language."""
        chunk = CHUNK.fullmatch(head)
        name = chunk[1].lower() if chunk else ""
        is_other = self.dialect == "quarto" and name not in (*self.directives, *NO_LANGUAGES)
        return chunk if name in LANGUAGES or is_other else None

    def _div(self, written: Written, depth: int) -> Parts:
        head = written.argument
        classes, settings = classes_in(head), foreign.pairs(head)
        div = self._with_body(written, depth)._replace(label=foreign.label_in(head))
        prefix = div.label.partition("-")[0]
        if box := STATEMENTS.get(prefix) or next((BOXES[c] for c in classes if c in BOXES), ""):
            folds = {"true": {"class": "dropdown"}, "false": {"class": "dropdown", "open": ""}}
            title = settings.get("title", settings.get("name", ""))
            options = folds.get(settings.get("collapse", ""), {})
            return self._callout(div._replace(name=box, argument=title, options=options))
        if prefix in ("fig", "tbl"):
            last = nodes_in(div.body[1:][-1:], "paragraph")
            kind = "figure" if prefix == "fig" else "table"
            content = div.body[: len(div.body) - len(last)]
            return (div.node("figure", content, tuple(last), counter=kind, of=kind),)
        if div.label == "refs":
            return (div.node("bibliography"),)
        return (div.node("group", _tabs(div.body) if "panel-tabset" in classes else div.body),)


def _tabs(body: Parts) -> Parts:
    """Each tab is a drop-down, which also prints and needs no script. The first is open."""
    headings = nodes_in(body, "heading")
    starts = [body.index(h) for h in headings if h.attrs["level"] == headings[0].attrs["level"]]
    tabs = list(body[: starts[0]] if starts else body)
    for start, end in zip(starts, [*starts[1:], len(body)], strict=False):
        [title] = nodes_in([body[start]], "heading")
        attrs = {"name": "tab", "tone": "tab", "fold": "open" if start == starts[0] else "closed"}
        inside = body[start + 1 : end]
        tabs.append(title.but(kind="callout", attrs=attrs, children=inside, caption=title.children))
    return tuple(tabs)


def _is_include(part: Part) -> bool:
    return any(code.text.split()[:1] == ["include"] for code in nodes_in([part], "shortcode"))


def _shortcode(node: Node) -> Parts:
    at, (name, _, rest) = node.location, node.text.strip().partition(" ")
    if name == "include":  # its path starts at the main file, also in an included one
        return (Node("include", at, rest.strip(" \"'"), {"from-page": ""}),)
    if name == "video" and (address := re.search(r"https?://[^\s\"']+", rest)):
        return (element("link", at, address[0], href=address[0]),)
    if name == "pagebreak":
        return ()
    message = f"labpress has no shortcode `{brief(name)}`; it is shown as it stands"
    return problem("unknown", at, message), as_written(at, f"{{{{<{node.text}>}}}}")
