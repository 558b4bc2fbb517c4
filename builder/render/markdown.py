"""A resolved tree to the cells of a notebook, in Markdown that Jupyter understands.

It is written from the tree and never from the source, so it holds nothing that the page leaves out.
"""

import re
from base64 import b64encode
from collections.abc import Mapping
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from builder.assets import Asset
from builder.directives.outcome import Drawing, Filled
from builder.project.files import LOCAL_PATH
from builder.read.cell_options import tags_in
from builder.read.tree import Node, Part, Parts, nodes_in, plain_text, walk
from builder.render.markup import escape, start_tag
from builder.resolve.embeds import Embed
from builder.resolve.index import name_of
from lab_core.kit.words import say

SPECIAL = re.compile(r"[\\`*|~]|<(?=\S)|&(?=[\w#])|\](?=[(\[:])|(?<![^\W_])_|_(?![^\W_])")
LEADING_SIGN = re.compile(r"(?m)^( *\d*)((?<=\d)[.)](?= )|(?<!\d)[-+=#>])")
MARKS = {"em": "*", "strong": "**", "s": "~~"}
UNSEEN = ("problem", "footnote", "title", "subtitle", "end")
BLOCKS = (
    *("paragraph", "heading", "listing", "table", "figure"),
    *("callout", "unknown", "group"),
    *("blockquote", "ul", "ol", "dl", "dt", "dd", "hr", "pre"),
)
HARMLESS = (
    *("align", "alt", "color", "colspan", "height", "href", "id", "name", "rowspan"),
    *("style", "title", "width"),
)
LOADS = re.compile(r"(?i)</?(?:script|style|link|base|meta|iframe|object|embed)\b")
PYTHON = re.compile(r"(?i)(?:i?python3?|py)")


class Code(NamedTuple):
    source: str
    metadata: dict[str, Any]
    key: str = ""  # of the cell in the page that may hold the reader's edit


type Block = str | Code


class MarkdownWriter:
    def __init__(
        self,
        tree: Parts,
        drawings: Mapping[Embed, Drawing],
        pictures: Mapping[Node, Asset | str],
        language: str,
    ) -> None:
        self.nodes, self.pictures, self.language = walk(tree), pictures, language
        self.drawings = {embed.node: (embed, drawing) for embed, drawing in drawings.items()}
        self.linked = {node.attrs.get("href") for node in self.nodes}
        self.attachments: dict[str, dict[str, str]] = {}

    def blocks(self, parts: Parts) -> list[Block]:
        blocks: list[Block] = []
        for is_block, group in groupby(parts, _is_block):
            run = tuple(group)
            if is_block:
                for node in nodes_in(run, *BLOCKS, "math", "embed"):
                    blocks += [self._anchor(node.label), *self._block(node)]
            else:  # raw HTML, or the words of a tight list's item
                is_raw = not any(isinstance(part, str) for part in run)
                blocks.append(self.inline(run, is_raw).strip())
        return [block for block in blocks if block]

    def end_matter(self) -> list[Block]:
        blocks: list[Block] = []
        for note in sorted(nodes_in(self.nodes, "footnote"), key=lambda note: int(note.number)):
            inside = [self._anchor(f"fn-{note.number}"), *self.blocks(note.children)]
            blocks += _indented([block for block in inside if block], f"{note.number}. ")
        for end in nodes_in(self.nodes, "end"):
            blocks += self.blocks(end.children)
        return blocks

    def inline(self, parts: Parts, is_raw: bool = False) -> str:
        """Within raw HTML, Markdown is not read."""
        pieces, in_script = [], False
        for part in parts:
            if isinstance(part, str):
                pieces.append(SPECIAL.sub(r"\\\g<0>", part).replace("$", r"\\$"))
            elif part.kind == "tag" and part.text in ("script", "style"):
                in_script = True
            elif in_script:
                in_script = not LOADS.match(part.text)
            elif part.kind not in UNSEEN:
                pieces.append(self._anchor(part.label) + self._span(part, is_raw))
        return "".join(pieces)

    def _span(self, node: Node, is_raw: bool) -> str:
        kind, inside = node.kind, self.inline(node.children, is_raw)
        match kind:
            case "math":
                return inside + _formula(node, " ")
            case "image":
                return self._image(node, is_raw)
            case "html":
                return "" if LOADS.match(node.text) else node.text
            case "tag":
                kept = {k: v for k, v in node.attrs.items() if k in HARMLESS and _is_public(v)}
                return "" if LOADS.match(f"<{node.text}") else start_tag(node.text, kept)
            case "embed" if isinstance(value := self.drawings.get(node, (0, 0))[1], str):
                return self.inline((value,))
            case "code":
                code = plain_text(node.children)
                ticks = _ticks(code, 1)
                return f"`{code}`" if ticks == "`" else f"{ticks} {code} {ticks}"
            case "a":
                return f"[{inside}]({quote(node.attrs['href'], safe='%/:?#&=@+,;~!')})"
            case "br":
                return "<br>"
            case "footnote_ref":
                return f"<sup>{inside}</sup>"
            case "sub" | "sup" | "kbd" | "del" | "u":
                return f"<{kind}>{inside}</{kind}>"
        return MARKS.get(kind, "") + inside + MARKS.get(kind, "")

    def _block(self, node: Node) -> list[Block]:
        match node.kind:
            case "paragraph":
                return [LEADING_SIGN.sub(r"\1\\\2", self.inline(node.children).strip())]
            case "heading":
                return [f"{'#' * int(node.attrs['level'])} {self._line(node.children)}"]
            case "math":
                return [self.inline(node.children), _formula(node, "\n")]
            case "listing":
                return [*self.blocks(node.caption), _fenced(node.text, node.attrs["language"])]
            case "pre":
                return [_fenced(plain_text(node.children), "")]
            case "hr":
                return ["***"]
            case "table":
                return [self._table(node)]
            case "ul" | "ol":
                return self._list(node)
            case "blockquote":
                return _indented(self.blocks(node.children), "> ", "> ")
            case "callout":
                return self._callout(node)
            case "embed":
                return self._embed(node)
        return self.blocks(node.children) + self.blocks(node.caption)

    def _line(self, parts: Parts) -> str:
        return self.inline(parts).strip().replace("\n", " ")

    def _table(self, table: Node) -> str:
        rows = [nodes_in(row.children, "th", "td") for row in nodes_in(walk([table]), "tr")]
        if not rows:
            return ""
        texts = [[self._line(cell.children).replace("\\|", "|") for cell in row] for row in rows]
        lines = [[text.replace("|", "\\|") for text in row] for row in texts]
        rules = {"text-align:right": "--:", "text-align:center": ":-:", "text-align:left": ":--"}
        lines.insert(1, [rules.get(cell.attrs.get("style", ""), "---") for cell in rows[0]])
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def _list(self, node: Node) -> list[Block]:
        blocks: list[Block] = []
        items = nodes_in(node.children, "li", "task")
        gap = "\n\n" if any(nodes_in(item.children, "paragraph") for item in items) else "\n"
        for number, item in enumerate(items, int(node.attrs.get("start", 1))):
            mark = f"{number}. " if node.kind == "ol" else "- "
            inside = self.blocks(item.children) or [""]
            if isinstance(inside[0], str):
                box = {"done": "[x] ", "to_do": "[ ] "}.get(item.text, "")
                inside[0] = box + self._anchor(item.label or item.attrs.get("id", "")) + inside[0]
            blocks += _indented(_joined(inside, gap), mark)
        return _joined(blocks, gap)

    def _callout(self, node: Node) -> list[Block]:
        name, title = name_of(node.attrs["name"], node.number), self._line(node.caption)
        if node.number or node.attrs["name"] == "solution":
            title = f"{name} ({title})" if title else name
        body = self.blocks(node.children)
        if node.attrs.get("fold") == "closed" and all(isinstance(block, str) for block in body):
            words = escape(plain_text(node.caption) or name)
            return [f"<details><summary>{words}</summary>", *body, "</details>"]
        return _indented([f"**{title or name}**", *body], "> ", "> ")

    def _embed(self, node: Node) -> list[Block]:
        embed, drawing = self.drawings.get(node, (None, ""))
        if embed is None or not isinstance(drawing, Filled):
            return []
        if embed.kind == "code-cell":
            return self._code_cell(embed, drawing.values.get("cell"))
        if embed.kind != "checkpoint":
            return [f"*{say('page.not_in_notebook')}*", *self.blocks(node.children)]
        answer = drawing.values["answer"]
        title = self._line((f"{drawing.values['name']} {embed.argument}",))
        blocks = [f"**{title}**", *self.blocks(node.children)]
        blocks += [f"{c['letter']}\\. {self._line(c['label'])}" for c in answer.get("choices", ())]
        if cell := answer.get("cell"):  # it may fail until the reader has finished it
            blocks.append(Code(cell.code, {"tags": ["raises-exception"]}, cell.key))
        return blocks

    def _code_cell(self, embed: Embed, cell: Any) -> list[Block]:
        """A cell has a key only if the page holds its code."""
        tags, key = tags_in(embed.options.get("tags", "")), cell.key if cell else ""
        is_removed, language = (
            tags & {"remove-cell", "remove-input"},
            embed.argument or self.language,
        )
        if is_removed and not key:
            return []
        if "skip-execution" in tags or not PYTHON.fullmatch(language):
            return [_fenced(embed.text, language)]
        metadata: dict[str, Any] = {"tags": sorted(tags & {"raises-exception"})}
        if is_removed or tags & {"hide-cell", "hide-input"}:
            metadata["jupyter"] = {"source_hidden": True}
        caption = "" if "remove-cell" in tags else embed.options.get("caption", "")
        return [Code(embed.text.rstrip(), metadata, key), self.inline((caption,))]

    def _image(self, node: Node, is_raw: bool) -> str:
        picture, alt = self.pictures.get(node), " ".join(node.attrs.get("alt", "").split())
        alt = alt if _is_public(alt) else ""
        if isinstance(picture, Asset):
            name = PurePosixPath(picture.path)
            kind = {".jpg": "jpeg", ".svg": "svg+xml"}.get(name.suffix, name.suffix[1:])
            self.attachments[name.name] = {f"image/{kind}": b64encode(picture.data).decode()}
            picture = f"attachment:{name.name}"
        elif picture and (data := re.fullmatch(r"data:([^;,]+);base64,(.*)", picture, re.DOTALL)):
            picture = f"attachment:picture-{len(self.attachments)}.{data[1][6:].split('+')[0]}"
            self.attachments[picture.partition(":")[2]] = {data[1]: data[2]}
        elif not picture:
            return escape(alt) if is_raw else self.inline((alt,))
        size = {side: node.attrs[side] for side in ("width", "height") if side in node.attrs}
        if is_raw or size:
            return start_tag("img", {"src": picture, "alt": alt, **size})
        return f"![{self.inline((re.sub(r'[][]', '', alt),))}]({picture})"

    def _anchor(self, label: str) -> str:
        return f'<a id="{escape(label)}"></a>' if label and f"#{label}" in self.linked else ""


def _is_block(part: Part) -> bool:
    if isinstance(part, str):
        return False
    is_directive = part.kind == "embed" and "argument" in part.attrs
    return part.kind in BLOCKS or is_directive or part.attrs.get("display") == "block"


def _is_public(value: str) -> bool:
    return not (
        LOCAL_PATH.search(unquote(value)) or re.match(r"(?i)\s*(?:javascript|data):", value)
    )


def _formula(node: Node, space: str) -> str:
    """Jupyter would end a formula at a blank line."""
    tex = space.join(filter(None, map(str.strip, node.text.split("\n"))))
    tex += f" \\tag{{{node.number}}}" if node.number else ""
    return f"$${space}{tex}{space}$$" if "display" in node.attrs else f"${tex}$"


def _ticks(code: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def _fenced(code: str, language: str) -> str:
    return f"{_ticks(code, 3)}{language}\n{code.rstrip()}\n{_ticks(code, 3)}"


def _joined(blocks: list[Block], gap: str) -> list[Block]:
    joined: list[Block] = []
    for is_text, group in groupby(blocks, lambda block: isinstance(block, str)):
        run = list(group)
        joined += [gap.join(map(str, run))] if is_text else run
    return joined


def _indented(blocks: list[Block], first: str, rest: str = "") -> list[Block]:
    """A code cell cannot be inside a quote or a list, so it interrupts them."""
    lines = "\n" + (rest or " " * len(first))
    return [
        first + block.replace("\n", lines)
        if isinstance(block, str) and (rest or not place)
        else block
        for place, block in enumerate(_joined(blocks, "\n\n"))
    ]
