"""The tree to HTML: one method for each kind of node."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from builder.directives.outcome import Drawing
from builder.document.citations import Citations
from builder.document.embed import Embed
from builder.document.footnotes import Footnotes
from builder.document.formulas import Formulas
from builder.document.highlighting import highlight
from builder.document.media import Media
from builder.document.model import Document, Judge
from builder.document.references import References, numbered_name
from builder.document.tree import Node, Part, escape, plain_text, start_tag
from builder.render.templates import fill
from lab_core.kit.words import all_words, say

TONES = {
    **dict.fromkeys(["tip", "hint", "success", "check", "done"], "good"),
    **dict.fromkeys(["warning", "caution", "attention", "important"], "warn"),
    **dict.fromkeys(["danger", "error", "failure", "bug"], "bad"),
}
COLUMN_CHARACTERS = 82  # of code that fit the text's column
UNTITLED = ("admonition", "margin", "sidebar", "aside", "topic", "tab")


class Heading(NamedTuple):
    level: int
    id: str
    html: str  # without links, so that it can be one


class Writer:
    def __init__(self, document: Document, drawings: Mapping[Embed, Drawing], judge: Judge) -> None:
        self.document, self.drawings = document, drawings
        self.formulas = Formulas(document, judge)
        self.citations = Citations(document, judge)
        self.footnotes = Footnotes(document, judge)
        self.references = References(document, judge, self.title_of)
        self.media = Media(document.project, judge)
        self.headings: list[Heading] = []
        self.enclosing: list[str] = []  # the kinds of the nodes being written
        self.previous = ""  # the HTML just ahead of the node that is starting

    def body(self) -> str:
        """The whole document. Its notes and references come last, once all marks are known."""
        return "".join([*self._pieces(self.document.parts), self._end_matter()])

    def html(self, parts: list[Part]) -> str:
        return "".join(self._pieces(parts))

    def title_of(self, node: Node) -> str:
        """A heading or caption, fit to be the text of a link."""
        return self._quoted(node.children if node.kind == "heading" else node.caption).strip()

    def _end_matter(self) -> str:
        html = self.footnotes.section(self.html)
        if not self.citations.placed and (works := self.citations.reference_list()):
            title, location = escape(say("prose.references")), self.document.project.location_of("")
            label = self.document.labels.unused("references")
            heading = Node("heading", location, "", {"level": "2"}, [title], label=label)
            html += self.html([heading, works])
        return html

    def _pieces(self, parts: list[Part], previous: str = "") -> list[str]:
        pieces = []
        for part in parts:
            if isinstance(part, str):
                pieces.append(part)
            elif part.kind == "group":  # such as an included file, which is not worth a copy
                pieces += [self._target(part), *self._pieces(part.children, previous)]
            else:
                self.previous = previous
                pieces.append(self._node(part))
            previous = pieces[-1] or previous
        return pieces

    def _quoted(self, parts: list[Part]) -> str:
        pieces = []
        for part in parts:
            if isinstance(part, str):
                pieces.append(re.sub(r"</?(?:p|a)\b[^<>]*>", "", part))
            elif part.kind == "math":
                pieces.append(self.formulas.html[part])
            elif part.kind == "embed" and not part.children:
                pieces.append(escape(plain_text([self._embed(part)])))
            elif part.kind not in ("tag", "footnote"):
                pieces.append(self._quoted(part.children))
        return "".join(pieces)

    def _node(self, node: Node) -> str:
        self.enclosing.append(node.kind)
        html: str = getattr(self, f"_{node.kind}")(node)
        self.enclosing.pop()
        return html

    def _after(self, name: str, *endings: str) -> str:
        """For CSS, in place of `+`, with which one new block makes Chromium restyle them all."""
        return f' data-after="{name}"' * self.previous.endswith(endings)

    def _problem(self, node: Node) -> str:
        return ""

    _footnote = _title = _problem

    def _target(self, node: Node) -> str:
        return f"<span{_id(node)}></span>" if node.label else ""

    def _heading(self, node: Node) -> str:
        after = self._after("heading", "</h1>\n", "</h2>\n", "</h3>\n")
        level, title = node.attrs["level"], self.title_of(node)
        if set(self.enclosing) <= {"heading"} and title:
            self.headings.append(Heading(int(level), node.label, title))
        # The anchor repeats the contents list, so it is for the pointer alone.
        anchor = f'<a class="anchor" href="#{escape(node.label)}" aria-hidden="true" tabindex="-1">'
        words = self.html(node.children).strip()
        return f"<h{level}{_id(node)}{after}>{words}{anchor}</a></h{level}>\n"

    def _math(self, node: Node) -> str:
        html = self.formulas.html[node]
        if "display" not in node.attrs or not html:
            return self._target(node) + html
        tag = "div" if node.attrs["display"] == "block" else "span"
        after = self._after("paragraph", "</p>\n")
        number = f'<span class="equation-number">({node.number})</span>' if node.number else ""
        formula = f'<span class="scroll" tabindex="0">{self.html(node.children)}{html}</span>'
        return f'<{tag} class="equation"{_id(node)}{after}>{formula}{number}</{tag}>\n'

    def _code(self, node: Node) -> str:
        language = node.attrs.get("language", "")
        code = start_tag("code", {"class": f"language-{language}"} if language else {})
        caption = f'<p class="code-caption">{self.html(node.caption)}</p>' if node.caption else ""
        listing = f'<pre tabindex="0">{code}{highlight(node.text, language)}</code></pre>'
        broad = " broad" * (max(map(len, node.text.split("\n"))) > COLUMN_CHARACTERS)
        return f'<div class="code{broad}"{_id(node)}>{caption}{listing}</div>\n'

    def _grid(self, node: Node) -> str:
        table = f"<table>\n{self.html(node.children)}</table>"
        return f'<div class="scroll table" tabindex="0"{_id(node)}>{table}</div>\n'

    def _checkbox(self, node: Node) -> str:
        done = node.text == "True"
        label = escape(say("prose.done" if done else "prose.to_do"))
        return f'<input type="checkbox" disabled{" checked" * done} aria-label="{label}"> '

    def _figure(self, node: Node) -> str:
        counter = node.attrs["counter"]
        number = (
            f'<span class="caption-number">{escape(numbered_name(counter, node.number))}.</span> '
        )
        caption = f"<figcaption>{_lead_with(number, self.html(node.caption))}</figcaption>"
        content = self.html(node.children)
        wide = " wide" * ("wide" in node.attrs.get("class", "").split())
        inside = caption + content if counter == "table" else content + caption
        return f'<figure class="figure{wide}"{_id(node)}>{inside}</figure>\n'

    def _callout(self, node: Node) -> str:
        title, body = self.html(node.caption), self.html(node.children)
        if node.text == "solution" and (exercise := self.document.labels.find(title)):
            title = self._reference(
                Node("reference", node.location, exercise.id, {"style": "numref"})
            )
        key = f"prose.{node.text}"
        name = escape(say(key) if key in all_words() else node.text.capitalize())
        tone = TONES.get(node.attrs["tone"], "plain")
        if node.number or node.text in ("proof", "solution"):
            title = f"{name} {node.number}".strip() + (f" ({title})" if title else "")
            tone = "statement"
        elif not title and (node.text not in UNTITLED or "fold" in node.attrs):
            title = name
        attrs = f'class="callout callout-{tone}"{_id(node)}'
        if fold := node.attrs.get("fold"):
            attrs += " open" * (fold == "open")
            return f"<details {attrs}><summary>{title}</summary>\n{body}</details>\n"
        heading = f'<p class="callout-title">{title}</p>\n' if title else ""
        return f'<div {attrs} role="note">{heading}{body}</div>\n'

    def _unknown(self, node: Node) -> str:
        title = f'<p class="foreign">{{{escape(node.text)}}} {self.html(node.caption)}</p>'
        return f'<div class="unknown"{_id(node)}>{title}\n{self.html(node.children)}</div>\n'

    def _embed(self, node: Node) -> str:
        embed = self.document.embed_of[node]
        drawing = self.drawings.get(embed)
        if drawing is None:
            return self.html(node.children)
        if isinstance(drawing, str):
            return self._target(node) + escape(drawing)
        tools = {"embed": embed, "html": self.html, "highlight": highlight}
        return fill(drawing.template, **drawing.values, **tools)

    def _image(self, node: Node) -> str:
        return self.media.image(node, "link" in self.enclosing)

    def _tag(self, node: Node) -> str:
        return self.media.tag(node)

    def _link(self, node: Node) -> str:
        return self._target(node) + self.references.link(node, self.html(node.children))

    def _reference(self, node: Node) -> str:
        return self.references.reference(node, self.html(node.children))

    def _footnote_ref(self, node: Node) -> str:
        return self.footnotes.mark(node)

    def _cite(self, node: Node) -> str:
        if node.text.startswith("@") and self.document.labels.find(node.text[1:]):
            return self.references.mention(Node("mention", node.location, node.text[1:]))
        return self.citations.cite(node)

    def _mention(self, node: Node) -> str:
        if "link" in self.enclosing:
            return escape(f"@{node.text}")
        is_work = node.text in self.document.works
        return self.citations.cite(node) if is_work else self.references.mention(node)

    def _bibliography(self, node: Node) -> str:
        return self._target(node) + self.citations.reference_list()


def _id(node: Node) -> str:
    return f' id="{escape(node.label)}"' if node.label else ""


def _lead_with(words: str, html: str) -> str:
    return f"<p>{words}{html[3:]}" if html.startswith("<p>") else words + html
