"""The tree to HTML: one method for each of our kinds of node."""

import re
from collections.abc import Iterable, Iterator, Mapping

from builder.directives.outcome import Drawing
from builder.read.tree import Node, Part, nodes_in
from builder.render.highlighting import highlight
from builder.render.markup import escape, id_of, start_tag
from builder.render.media import Media
from builder.render.templates import fill
from builder.resolve.embeds import Embed
from builder.resolve.index import name_of
from builder.resolve.references import DOWNLOAD
from lab_core.kit.words import say

TONES = {
    **dict.fromkeys(["tip", "hint", "success", "check", "done"], "good"),
    **dict.fromkeys(["warning", "caution", "attention", "important"], "warn"),
    **dict.fromkeys(["danger", "error", "failure", "bug"], "bad"),
}
COLUMN_CHARACTERS = 82  # of code that fit the text's column
UNTITLED = ("admonition", "margin", "sidebar", "aside", "topic", "tab")
ELSEWHERE = ("problem", "footnote", "title", "subtitle", "end")  # not written where they stand
HOLD_BLOCKS = ("blockquote", "ul", "ol", "dl", "thead", "tbody", "tr")
BLOCKS = (*HOLD_BLOCKS, "li", "dt", "dd", "th", "td", "hr")
SIGNED_NUMBER = re.compile(r"(?<![\w.,)%-])[-+−±]\.?\d+(?:[.,]\d+)*(?:[eE][-+]?\d+)?%?")


class Writer:
    def __init__(
        self,
        nodes: list[Node],
        drawings: Mapping[Embed, Drawing],
        formulas: Mapping[Node, str],
        media: Media,
        right_to_left: bool,  # whether any of the text runs that way
        masthead: Node | None,  # a heading that the page shows above the text
    ) -> None:
        self.nodes, self.formulas, self.media = nodes, formulas, media
        self.right_to_left, self.masthead = right_to_left, masthead
        self.drawings = {embed.node: (embed, drawing) for embed, drawing in drawings.items()}
        self.inside: list[str] = []  # the plain elements that are open
        self.previous: Part = ""  # what was written just ahead of the node that is starting

    def html(self, parts: Iterable[Part]) -> str:
        pieces: list[str] = []
        previous: Part = ""
        for part in _ungrouped(parts):
            if isinstance(part, str):
                pieces.append(self._text(part))
            elif part.kind not in ELSEWHERE:
                self.previous = previous
                pieces.append(getattr(self, f"_{part.kind}", self._element)(part))
            else:
                continue
            previous = part if pieces[-1] else previous
        return "".join(pieces)

    def end_matter(self) -> str:
        """The footnotes, the references and, on paper, the checkpoints' answers."""
        notes = sorted(nodes_in(self.nodes, "footnote"), key=lambda note: int(note.number))
        items = "".join(
            f'<li id="fn-{n.number}">{self.html(n.children).rstrip()}</li>\n' for n in notes
        )
        section = start_tag("section", {"class": "footnotes", "aria-label": say("prose.footnotes")})
        rest = "".join(self.html(end.children) for end in nodes_in(self.nodes, "end"))
        if points := [pair for pair in self.drawings.values() if pair[0].kind == "checkpoint"]:
            rest += fill("answers.html", checkpoints=points, html=self.html, highlight=highlight)
        return f"{section}<ol>\n{items}</ol></section>\n" * bool(notes) + rest

    def _text(self, text: str) -> str:
        """Among words that run right to left, a number's sign would land on its right."""
        if self.right_to_left and "code" not in self.inside:
            return SIGNED_NUMBER.sub(r'<bdi dir="ltr">\g<0></bdi>', escape(text))
        return escape(text)

    def _element(self, node: Node) -> str:
        kind = node.kind
        start = start_tag(kind, {**node.attrs, "id": node.label} if node.label else node.attrs)
        self.inside.append(kind)
        inside = "\n" * (kind in HOLD_BLOCKS) + self.html(node.children)
        self.inside.pop()
        whole = start if kind in ("br", "hr") else f"{start}{inside}</{kind}>"
        return whole + "\n" * (kind in BLOCKS)

    def _a(self, node: Node) -> str:
        if DOWNLOAD not in node.attrs:
            return self._element(node)
        attrs = self.media.download(node, node.attrs)
        return self._element(node.but(attrs=attrs)) if "href" in attrs else self.html(node.children)

    def _paragraph(self, node: Node) -> str:
        return f"{start_tag('p', node.attrs)}{self.html(node.children)}</p>\n"

    def _html(self, node: Node) -> str:
        if self.right_to_left and "prose" in node.attrs:  # as in `_text`, but an SVG has no <bdi>
            return SIGNED_NUMBER.sub("\u2066\\g<0>\u2069", node.text)
        return node.text

    def _target(self, node: Node) -> str:
        return f"<span{id_of(node)}></span>" if node.label else ""

    def _after(self, kind: str) -> str:
        """For CSS, in place of `+`, with which one new block makes Chromium restyle them all."""
        before = [node for node in nodes_in([self.previous], kind) if node is not self.masthead]
        return f' data-after="{kind}"' * any(node.attrs.get("level", "") < "4" for node in before)

    def _heading(self, node: Node) -> str:
        if node is self.masthead:
            return self._target(node)  # so that links to it still land
        level, after = node.attrs["level"], self._after("heading")
        # The anchor repeats the contents list, so it is for the pointer alone.
        anchor = f'<a class="anchor" href="#{escape(node.label)}" aria-hidden="true" tabindex="-1">'
        words = self.html(node.children).strip()
        return f"<h{level}{id_of(node)}{after}>{words}{anchor}</a></h{level}>\n"

    def _math(self, node: Node) -> str:
        html = self.formulas[node]
        if "display" not in node.attrs or not html:
            return self._target(node) + html
        tag, after = "div" if node.attrs["display"] == "block" else "span", self._after("paragraph")
        number = f'<span class="equation-number">({node.number})</span>' if node.number else ""
        formula = f'<span class="scroll" tabindex="0">{self.html(node.children)}{html}</span>'
        return f'<{tag} class="equation"{id_of(node)}{after}>{formula}{number}</{tag}>\n'

    def _listing(self, node: Node) -> str:
        language = node.attrs["language"]
        code = start_tag("code", {"class": f"language-{language}"} if language else {})
        caption = f'<p class="code-caption">{self.html(node.caption)}</p>' if node.caption else ""
        listing = f'<pre tabindex="0">{code}{highlight(node.text, language)}</code></pre>'
        broad = " broad" * (max(map(len, node.text.split("\n"))) > COLUMN_CHARACTERS)
        return f'<div class="code{broad}"{id_of(node)}>{caption}{listing}</div>\n'

    def _table(self, node: Node) -> str:
        table = f"<table>\n{self.html(node.children)}</table>"
        return f'<div class="scroll table" tabindex="0"{id_of(node)}>{table}</div>\n'

    def _task(self, node: Node) -> str:
        label, checked = escape(say(f"prose.{node.text}")), " checked" * (node.text == "done")
        box = f'<input type="checkbox" disabled{checked} aria-label="{label}">'
        return f'<li class="task">{box} {self.html(node.children)}</li>\n'

    def _figure(self, node: Node) -> str:
        caption = f"<figcaption>{self.html(node.caption)}</figcaption>" if node.caption else ""
        content = self.html(node.children)
        inside = caption + content if node.attrs.get("of") == "table" else content + caption
        wide = " wide" if node.attrs.get("wide") else ""
        return f'<figure class="figure{wide}"{id_of(node)}>{inside}</figure>\n'

    def _callout(self, node: Node) -> str:
        title, body, kind = self.html(node.caption), self.html(node.children), node.attrs["name"]
        name, tone = escape(name_of(kind, node.number)), TONES.get(node.attrs["tone"], "plain")
        if node.number or kind in ("proof", "solution"):
            title, tone = name + (f" ({title})" if title else ""), "statement"
        elif not title and (kind not in UNTITLED or "fold" in node.attrs):
            title = name
        attrs = f'class="callout callout-{tone}"{id_of(node)}'
        if fold := node.attrs.get("fold"):
            attrs += " open" * (fold == "open")
            return f"<details {attrs}><summary>{title}</summary>\n{body}</details>\n"
        heading = f'<p class="callout-title">{title}</p>\n' if title else ""
        return f'<div {attrs} role="note">{heading}{body}</div>\n'

    def _unknown(self, node: Node) -> str:
        return f'<div class="unknown"{id_of(node)}>{self.html(node.children)}</div>\n'

    def _footnote_ref(self, node: Node) -> str:
        return f'<sup class="footnote-mark">{self.html(node.children)}</sup>'

    def _embed(self, node: Node) -> str:
        if node not in self.drawings:
            return self.html(node.children)
        embed, drawing = self.drawings[node]
        if isinstance(drawing, str):
            return self._target(node) + self._text(drawing)
        tools = {"embed": embed, "html": self.html, "highlight": highlight}
        return fill(drawing.template, **drawing.values, **tools)

    def _image(self, node: Node) -> str:
        return self.media.image(node, in_link="a" in self.inside)

    def _tag(self, node: Node) -> str:
        return self.media.tag(node)


def _ungrouped(parts: Iterable[Part]) -> Iterator[Part]:
    """A group, such as an included file, leaves no element of its own."""
    for part in parts:
        if isinstance(part, Node) and part.kind in ("group", "quote"):
            yield Node("target", part.location, label=part.label)
            yield from _ungrouped(part.children)
        else:
            yield part
