"""The inside of a paragraph: formulas, roles, links, images and citations."""

import re
from bisect import bisect_left

from markdown_it.token import Token

from builder.problems import Location
from builder.read.directive import Directives, misplaced_roles
from builder.read.markdown import attributes, foreign, raw_html
from builder.read.markdown.roles import read_role
from builder.read.tree import Node, Part, Parts, element, problem, unread

OPENING = ("(", "[", "“", "‘", "（")
FAILED_DEFINITION = re.compile(r"\[[^\]]*\]: <")  # its <address> stays as CommonMark has it
CLOSING = re.compile(r"[.,;:!?)\]”’，。、；：）]{1,3}|-|th\b")


def read_spans(inline: Token, start: Location, directives: Directives) -> Parts:
    breaks = [found.start() for found in re.finditer("\n", inline.content)]
    tokens = inline.children or []
    closed = {t.content.strip("</ >").lower() for t in tokens if t.content.startswith("</")}
    prose = any(token.type == "text" and token.content.strip() for token in tokens)
    prose &= not FAILED_DEFINITION.match(inline.content)
    opened: list[tuple[Node, list[Part]]] = []
    parts: list[Part] = []
    at, verbatim = start, False
    for token in tokens:
        source, is_html = token.content, token.type == "html_inline"
        if "at" in token.meta:
            at = start.below(bisect_left(breaks, token.meta["at"]))
        if token.nesting == 1:
            attrs = {key: str(value) for key, value in token.attrs.items()}
            opened.append((Node("link" if token.tag == "a" else token.tag, at, "", attrs), parts))
            parts = []
        elif token.nesting == -1:
            inside, (node, parts) = attributes.in_line(_keep_punctuation(parts)), opened.pop()
            parts.append(node.but(children=inside))
        elif is_html and raw_html.is_left_open(source, closed):
            parts += [raw_html.unclosed(at), source]
        elif is_html and prose and raw_html.is_placeholder(source, closed):
            parts.append(source)
        elif is_html:
            verbatim = raw_html.is_verbatim_after(source, verbatim)
            parts += raw_html.read_tag(source, at)
        elif verbatim and (token.type == "text" or "at" in token.meta):
            parts.append(source)
        else:
            parts += _span(token, at, directives)
        if lines := source.count("\n") + token.type.endswith("break"):
            at = at.below(lines)
    return _keep_punctuation(parts)


def _keep_punctuation(parts: list[Part]) -> Parts:
    """Browsers would break a line between a formula and the bracket or comma that it touches."""
    kept: list[Part] = []
    for index, part in enumerate(parts):
        if isinstance(part, str) or part.kind != "math" or "display" in part.attrs:
            kept.append(part)
            continue
        before = after = ""
        if kept and isinstance(kept[-1], str) and kept[-1].endswith(OPENING):
            kept[-1], before = kept[-1][:-1], kept[-1][-1]
        text = parts[index + 1] if index + 1 < len(parts) else ""
        if isinstance(text, str) and (closing := CLOSING.match(text)):
            parts[index + 1], after = text[closing.end() :], closing[0]
        glued = element("span", part.location, before, part, after, class_="glued")
        kept.append(glued if before or after else part)
    return tuple(filter(None, kept))


def _span(token: Token, at: Location, directives: Directives) -> Parts:
    source, meta = token.content, token.meta
    match token.type:
        case "text":
            return source, *foreign.strays(source, at)
        case "softbreak":
            return ("",) if meta.get("joins") else ("\n",)
        case "hardbreak":
            return element("br", at), "\n"
        case "code_inline":
            return (element("code", at, source),)
        case "math_inline":
            return (Node("math", at, meta["tex"], {"display": "span"} if meta["display"] else {}),)
        case "tex_role" if meta["name"] == "ref":  # LaTeX's gives a bare number
            return (Node("reference", at, meta["text"], {"style": "number"}),)
        case "role" | "tex_role":
            message = f"a role takes no options, so `{meta.get('options')}` is left out"
            notes = (problem("warning", at, message),) if meta.get("options") else ()
            return *read_role(meta["name"], meta["text"], at, directives), *notes
        case "broken_role":
            return source, *misplaced_roles(f"{source}`", at, directives)
        case "image":
            attrs = {key: str(value) for key, value in token.attrs.items()}
            return (Node("image", at, source, attrs | {"alt": _alternative(token.children or [])}),)
        case "spaced_image":
            return (Node("image", at, meta["alt"], {"src": meta["path"], "alt": meta["alt"]}),)
        case "footnote_ref":
            return (Node("footnote_ref", at, meta["name"]),)
        case "inline_footnote":
            name = f"{at} {meta['at']} {source[:40]}"
            text = element("paragraph", at, *unread(source[2:-1], at))
            return Node("footnote_ref", at, name), Node("footnote", at, name, {}, (text,))
        case "citation":
            return (Node("cite", at, meta["text"], {"style": "bracketed", "written": source}),)
        case "bracketed":
            return (Node(token.type, at, meta["text"], {"attributes": meta["attributes"]}),)
        case "subscript" | "superscript":
            return (element(token.type[:3], at, *unread(meta["text"], at)),)
        case "mention" | "attributes" | "shortcode":
            return (Node(token.type, at, meta.get("text", source)),)
        case "raw_text":
            return raw_html.read_block(source, at)
        case "open_comment":
            return raw_html.unclosed_comment(at), source
    return foreign.read_span(token, at)


def _alternative(tokens: list[Token]) -> str:
    """An image's description as text, with formulas and roles as they were written."""
    words = {"softbreak": "\n", "hardbreak": "\n"}
    return "".join(
        _alternative(token.children) if token.children else words.get(token.type, token.content)
        for token in tokens
        if not token.content.startswith("<!--")
    )
