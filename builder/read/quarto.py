"""Quarto's Markdown: chunks, Pandoc's divs and captions, and shortcodes."""

import re
from collections.abc import Collection, Mapping
from functools import partial

from markdown_it.token import Token

from builder.problems import Location
from builder.read.cell_options import is_solution, marked_solution
from builder.read.chunks import read_chunk
from builder.read.directive import Directives, Written
from builder.read.markdown import Reader, fences, foreign, raw_html
from builder.read.markdown.grammar.formulas import DEFINITION
from builder.read.markdown.grammar.inlines import BRACKETED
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

CHUNK = re.compile(r"\{(python3?|r|julia|bash|sh|sql)(?:[\s,]+(.*))?\}", re.IGNORECASE)
INLINE = re.compile(r"\{python\}\s+(\S.*)", re.DOTALL)
CLASS = re.compile(r"(?<![^\s{])\.([\w-]+)")
STATEMENTS = {"thm": "theorem", "lem": "lemma", "cor": "corollary", "prp": "proposition"}
STATEMENTS |= {"cnj": "conjecture", "def": "definition", "exm": "example", "exr": "exercise"}
STATEMENTS |= {"rem": "remark", "alg": "algorithm", "sol": "solution"}
BOXES = {"proof": "proof", "solution": "solution", "remark": "remark", "callout": "admonition"}
BOXES |= {"column-margin": "margin", "aside": "aside"}
BOXES |= {f"callout-{n}": n for n in ("note", "tip", "warning", "caution", "important")}
OUR_FORMATS = ("html", "html:js", "html5")
NOT_DISPLAYED = re.compile(r"display *: *none")
CANNOT_HIDE = (
    "labpress cannot tell how much `{}` hides here, so that could be published; "
    "put it in a `::: {{.content-hidden}}` or `::: {{.content-visible}}` div instead"
)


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
        super().__init__(directives, smartquotes, dialect)
        self.defaults = defaults  # for the options of every chunk
        self.holding = {*holding, *(f"format={name}" for name in OUR_FORMATS)}  # conditions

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
            label = re.split(r"[\s}]", rest)[0]
            caption = unread(re.sub(r"\{[\w-]+=[^{}]*\}\s*$", "", words).strip(), block.location)
            attrs = {"of": "table", "counter": "table" if label else ""}
            block = Node("figure", block.location, "", attrs, (blocks.pop(),), caption, label)
        blocks.append(block)

    def finish(self, node: Node, depth: int = 0) -> Parts:
        at = node.location
        if (attributes := _unobeyed(node)) and self._is_hidden(attributes):
            return (problem("error", at, CANNOT_HIDE.format(brief(attributes))),)
        if node.kind == "problem" and self._is_needless(node):
            return ()
        if node.kind == "shortcode":
            return _shortcode(node)
        if node.kind == "bracketed" and self._is_hidden(node.attrs["attributes"]):
            return ()
        if node.kind == "bracketed":
            label = foreign.label_in(node.attrs["attributes"])
            node = Node("group", at, children=unread(node.text, at), label=label)
        if node.kind == "image" and "]{" in (alt := node.attrs.get("alt", "")):
            attrs = {**node.attrs, "alt": self._without_hidden(alt)}
            node = node.but(text=self._without_hidden(node.text), attrs=attrs)
        if node.kind == "code" and (inline := INLINE.fullmatch(plain_text(node.children))):
            attrs = {"kind": "eval", "argument": "python", "text_line": str(at.line)}
            return (Node("embed", at, inline[1], attrs),)
        return super().finish(node, depth)

    def _without_hidden(self, text: str) -> str:
        """A picture's description is never read as Markdown, so its spans are still in it."""

        def shown(span: re.Match[str]) -> str:
            return "" if self._is_hidden(span["attributes"]) else self._without_hidden(span["text"])

        return re.sub(BRACKETED, shown, text)

    def _is_needless(self, note: Node) -> bool:
        """No warning is due for Pandoc's syntax, or for text that only looks like a tool's."""
        tool, shown = note.attrs.get("tool", ""), note.attrs.get("shown")
        return (tool.startswith("Pandoc") and not shown) or tool == "another tool's"

    def _leaf(self, token: Token, at: Location, depth: int) -> Parts:
        if token.type == "grid_table":
            return read_grid_table(token.content, at, partial(self.blocks, depth=depth + 1))
        return super()._leaf(token, at, depth)

    def _fenced(self, token: Token, at: Location, depth: int) -> Parts:
        written, head = fences.take_apart(token, at), token.info.strip()
        if token.markup.startswith(":") and self._is_hidden(head) and fences.left_open(token, at):
            message = "this hidden div is never closed, so what it should hide could be published"
            advice = "; tag its cells `remove-cell` instead" if at.cell else ""
            return (problem("error", at, message + advice),)
        if token.markup.startswith(":"):
            made = super()._fenced(token, at, depth) if written.name else self._div(written, depth)
            if not is_solution(_classes(head) or [head]):
                return made
            unclosed = (
                [Node("group", at, attrs={"unclosed": ""})] if fences.left_open(token, at) else []
            )
            return *marked_solution(made, at), *unclosed
        if chunk := CHUNK.fullmatch(head):
            if self.dialect == "jupyter":  # only a code cell runs there
                return (listing(written.text, chunk[1], at),)
            options = dict(re.findall(r"([\w.-]+) *= *(\w+)", chunk[2] or ""))
            cell = written._replace(argument=chunk[1].lower(), options={})
            return read_chunk(cell, {**self.defaults, **options}, self.directives)
        if head.startswith("{="):  # raw, for one kind of output
            return raw_html.read_block(written.text, at) if head[2:-1] in OUR_FORMATS else ()
        if not written.name:
            language, name = re.search(r"[.{](?:\{|)([a-zA-Z][\w+]*)", head), foreign.pairs(head)
            caption = unread(name.get("lst-cap", name.get("filename", "")), at)
            code = listing(written.text, language[1] if language else "", at, caption)
            return () if self._is_hidden(head) else (code.but(label=foreign.label_in(head)),)
        return super()._fenced(token, at, depth)

    def _div(self, written: Written, depth: int) -> Parts:
        head = written.argument if "{" in written.argument else f".{written.argument}"
        if "hidden" in _classes(head):  # Quarto's guide puts macros in such a div
            formulas = nodes_in(walk(self._with_body(written, depth).body), "math")
            return tuple(node for node in formulas if DEFINITION.match(node.text.strip()))
        if self._is_hidden(head):
            return ()
        classes, settings = _classes(head), foreign.pairs(head)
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

    def _is_hidden(self, head: str) -> bool:
        """Whether Quarto would hide it when writing HTML. Speaker's notes count too."""
        classes, settings = _classes(head), foreign.pairs(head)
        holds = all(
            (f"{key.partition('-')[2]}={value}" in self.holding) == key.startswith("when-")
            for key, value in settings.items()
            if key.startswith(("when-", "unless-"))
        )
        conditional = ("content-hidden" if holds else "content-visible") in classes
        return conditional or _is_always_hidden(classes, settings)


def _is_always_hidden(classes: list[str], settings: Mapping[str, str]) -> bool:
    return (
        not {"hidden", "notes"}.isdisjoint(classes)
        or [name for name in classes if name.startswith("d-")] == ["d-none"]  # at every width
        or "hidden" in settings
        or settings.get("visibility") == "hidden"
        or bool(NOT_DISPLAYED.search(settings.get("style", "")))
    )


def _classes(head: str) -> list[str]:
    return CLASS.findall(head) + foreign.pairs(head).get("class", "").split()


def _unobeyed(node: Node) -> str:
    """The attributes of what is no div, span or listing. A browser obeys all but Quarto's own."""
    if node.kind == "tag":
        written = "".join(html.text for html in nodes_in(node.children, "html"))
        return written if re.search(r"\bcontent-(hidden|visible)\b", written) else ""
    return node.attrs.get("attributes", "") if node.kind == "problem" else ""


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
