"""Raw HTML: its tags, formulas and roles become nodes, and its comments go."""

import html
import re

from markdown_it.common.html_blocks import block_names

from builder.problems import Location
from builder.project.hiding import always_hide
from builder.read.markdown import foreign
from builder.read.markdown.grammar.formulas import formula_at
from builder.read.markdown.grammar.inlines import BROKEN_ROLE, ROLE, UNPUBLISHED
from builder.read.solutions.marks import marker_in
from builder.read.tree import Node, Part, Parts, element, nodes_in, problem, unread

TAG = r"""<(?P<tag>[a-zA-Z][^\s/<>]*+)(?:[^<>"']|"[^"]*"|'[^']*'|["'])*+>"""
PIECE = re.compile(
    rf"(?s:<!--(?:-?>|.*?(?:--!?>|\Z))|{UNPUBLISHED})"
    rf"|</[a-zA-Z][^<>]*>|{TAG}|(?P<role>{ROLE}|{BROKEN_ROLE}\s*`)|(?P<tex>\$|\\)"
)
ATTRIBUTE = re.compile(r"""([^\s"'<>/=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?""")
RAW_TEXT = ("script", "style", "textarea", "title", "xmp", "plaintext")
VERBATIM = re.compile(r"<(/?)(?:pre|code|kbd|samp|tt|script|style|textarea)[\s>]", re.IGNORECASE)
ELEMENT = re.compile(
    "a|abbr|area|audio|b|bd[io]|big|br|button|canvas|cite|code|data|datalist|del|dfn|em|embed|font"
    "|hgroup|i|img|input|ins|kbd|label|map|mark|math|meta|meter|nobr|noscript|object|output|picture"
    "|pre|progress|q|r[pt]|ruby|s|samp|select|slot|small|source|span|strike|strong|su[bp]|svg"
    f"|template|time|tt|u|var|video|wbr|{'|'.join([*RAW_TEXT, *block_names])}"
)


def is_verbatim_after(tag: str, verbatim: bool) -> bool:
    found = VERBATIM.match(tag)
    return not found[1] if found else verbatim


def read_comment(source: str, at: Location) -> Parts:
    """It shows nothing, but a marker such as BEGIN SOLUTION in it still counts."""
    markers = filter(None, map(marker_in, source.splitlines()))
    return tuple(Node("html", at, "", {"marker": marker}) for marker in markers)


def read_tag(source: str, at: Location) -> Parts:
    if source.startswith("<!--") or re.match(UNPUBLISHED, source):
        return read_comment(source, at)
    tag, written = re.match(TAG, source), Node("html", at, source)
    if tag is None:
        return (written,)
    name, attrs = tag["tag"].lower(), dict[str, str]()
    for key, *values in ATTRIBUTE.findall(source, tag.end("tag"), len(source) - 1):
        attrs.setdefault(key.lower(), html.unescape("".join(values)))
    if name == "img":
        for side in {"width", "height"} & attrs.keys():  # a browser reads 400vw as 400 pixels
            attrs[side] = re.sub(r"(?<=\d)v[wh]$", "", attrs[side])
        return (Node("image", at, "", attrs),)
    return (Node("tag", at, name, attrs, (written,)),)


def has_hiding_class(node: Node) -> bool:
    return node.kind in ("tag", "image") and always_hide(node.attrs.get("class", "").split())


def not_displayed(node: Node) -> Parts:
    """Our style sheets have no such class, so a tag gets the attribute `hidden`."""
    if node.kind == "image":
        return ()
    [written] = nodes_in(node.children, "html")
    if "hidden" not in node.attrs:
        written = written.but(text=re.sub(r"^<[^\s/>]+", r"\g<0> hidden", written.text))
    return (node.but(attrs={"hidden": "", **node.attrs}, children=(written,)),)


def read_block(text: str, at: Location) -> Parts:
    parts: list[Part] = []
    done, position, verbatim = 0, 0, False
    while found := PIECE.search(text, position):
        start, position, source = found.start(), found.end(), found[0]
        formula = found["tex"] and not verbatim and formula_at(text, start, len(text))
        if found["role"] and verbatim:
            position = start + 1
            continue
        if not source.startswith("<") and not (formula or found["role"]):
            position += text.startswith(("\\$", "\\\\"), start)
            continue
        parts += _words(text[done:start], at, verbatim)
        at, name = at.below(text.count("\n", done, start)), (found["tag"] or "").lower()
        if formula:
            display = {"display": "span"} if formula.display else {}
            parts.append(Node("math", at, html.unescape(formula.tex), display))
            position = formula.end
        elif found["role"]:
            parts += unread(source, at)
        elif name in RAW_TEXT:
            closer = re.compile(rf"</{name}\s*>", re.IGNORECASE).search(text, position)
            if closer is None:
                return *parts, unclosed(at), element("pre", at, text[start:])
            parts += _raw_text(name, source, text[position : closer.start()], closer[0], at)
            position = closer.end()
        elif source.startswith("<!--") and not source.endswith(("-->", "--!>")):
            return *parts, unclosed_comment(at), element("pre", at, source)
        else:
            verbatim = is_verbatim_after(source, verbatim)
            parts += read_tag(source, at)
        at, done = at.below(text.count("\n", start, position)), position
    rest = text[done:] if parts else text[done:].lstrip("\n")  # a comment leaves nothing behind
    return *parts, *_words(rest, at, verbatim)


def _raw_text(name: str, tag: str, text: str, closer: str, at: Location) -> Parts:
    """An element that holds no HTML, such as a script."""
    if name == "script" and "math/tex" in tag:  # as kramdown wrote for MathJax
        display = {"display": "span"} if "mode=display" in tag else {}
        return (Node("math", at, re.sub(r"% <!\[CDATA\[|%\]\]>", "", text), display),)
    if name == "style":
        text = _without_comments(text, "css")
    elif name == "script" and re.search(r"(?is)javascript|module|^(?!.*\btype\s*=)", tag):
        text = _without_comments(text, "javascript")
    return *read_tag(tag, at), Node("html", at, text), Node("html", at, closer)


def _without_comments(code: str, language: str) -> str:
    """A comment leaves its line breaks, at which a statement may end, or else a space."""
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment

    comments = (Comment, Comment.Single, Comment.Multiline)
    tokens = get_lexer_by_name(language, stripnl=False, ensurenl=False).get_tokens(code)
    return "".join("\n" * t.count("\n") or " " if kind in comments else t for kind, t in tokens)


def _words(text: str, at: Location, verbatim: bool) -> Parts:
    lines = enumerate([] if verbatim else text.split("\n"))
    notes = [note for offset, line in lines for note in foreign.strays(line, at.below(offset))]
    return (Node("html", at, text, {} if verbatim else {"prose": ""}), *notes) if text else ()


def is_left_open(tag: str, closed: set[str]) -> bool:
    """Whether a tag within a paragraph would hide the rest, as in "the <title> element"."""
    name = re.split(r"[\s/>]", tag[1:], maxsplit=1)[0].lower()
    return name in (*RAW_TEXT, "template", "noscript", "select", "dialog") and name not in closed


def is_placeholder(tag: str, closed: set[str]) -> bool:
    """List<T>, <eos> and <your name> are no HTML, and a browser would show nothing of them."""
    words = re.fullmatch(r"<([a-z]\w*)[\w ]*>", tag.lower())
    return words is not None and words[1] not in closed and not ELEMENT.fullmatch(words[1])


def unclosed(at: Location) -> Node:
    message = "this HTML is never closed and would swallow the page, so it is shown as text"
    return problem("warning", at, message)


def unclosed_comment(at: Location) -> Node:
    message = "this comment does not end in its paragraph, so readers would see it"
    note = problem("fault", at, f"{message}; start it on a line of its own, after a blank one")
    return note.but(attrs={**note.attrs, "comment": ""})
