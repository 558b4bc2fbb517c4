"""Inline rules, most of them one pattern. Their tokens keep their position."""

import re
from collections.abc import Callable

from markdown_it.helpers import parseLinkLabel
from markdown_it.rules_inline import StateInline

from builder.project.files import LOCAL_PATH
from builder.read.markdown.grammar.formulas import formula_at, jupyter_formula_at

Rule = Callable[[StateInline, bool], bool]
KEY = r"\w(?:[\w:./+&-]*\w)?"
ATTRIBUTE = r"""(?:[#.][^\W\d][\w:.-]*|[\w-]+=(?:"[^"{}]*"|'[^'{}]*'|[^\s"'{}]+))"""
CODE = r"(?P<ticks>`++)(?P<text>(?s:.){1,4000}?)(?<!`)(?P=ticks)(?!`)"

ROLE = r"\{(?P<name>[a-zA-Z][\w:+-]*)(?: (?P<options>[^{}`\n]*))?\}" + CODE
BROKEN_ROLE = r"\{ *[\w:-]+ *\}(?=\s*`)"  # with a stray space, or never closed
SPHINX_ROLE = r"(?<!\w):(?P<name>[a-z][\w:-]{0,30}):" + CODE
TEX_ROLE = r"\\(?P<name>eqref|ref|autoref|[cC]ref|cite[pt]?)\{(?P<text>[^{}]+)\}"
TEMPLATE = r"\{%(?:[^%{]|%(?!\})|\{(?!%))*+%\}|\{\{(?:[^{}]|\{[^{}]*\})*+\}\}"
ATTRIBUTES = rf"\{{(?::[^{{}}]+|-|\s*(?:{ATTRIBUTE}\s*){{1,20}}+)\}}"
UNPUBLISHED = (  # of an inline <svg>: its metadata, and a title or description that names a file
    r"(?s:<metadata\b(?:(?!</?metadata).)*+</metadata>)"
    rf"|<(?:title|desc)\b[^<>]*>(?=[^<>]*?{LOCAL_PATH.pattern})[^<>]*</\w+>"
)
RAW_TEXT = rf"(?is)<(script|style)\b(?:(?!</?\1).)*+</\1\s*>|{UNPUBLISHED}"
FOOTNOTE_REF = r"\[\^(?P<name>[^\s\[\]]+)\]"
WIKI_LINK = r"!?\[\[(?P<page>[^\W][^\[\]|`\n]*)(?:\|(?P<text>[^\[\]`\n]*))?\]\]"
CITATION = rf"\[(?P<text>(?:[^\[\]@]*[\s;])?-?@{KEY}[^\[\]]*+)\]"
TEMPLATE_IMAGE = r"!\[(?P<alt>[^\[\]]*)\]\((?P<tag>\{\{[^{}]*\}\})(?P<path>[^()\s]*)\)"
SPACED_IMAGE = r"!\[(?P<alt>[^\[\]]*)\]\((?P<path>(?:[^()<>\n]|\([^()\n]*\))+?\.[a-zA-Z]{3,4})\)"
MENTION = rf"(?<![\w/@.])@(?P<text>{KEY})"
SHORTCODE = r"\{\{<(?P<text>[^<>{}]+)>\}\}"
BRACKETED = rf"\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\])*+)\](?P<attributes>{ATTRIBUTES})"
SUBSCRIPT, SUPERSCRIPT = r"(?<!~)~(?P<text>[^\s~/]+)~(?!~)", r"\^(?P<text>[^\s^\[$]+)\^"
ONLY_IN = {  # the rules that apply only in some dialects
    **dict.fromkeys(["template", "template_image", "wiki_link"], ("markdown", "myst", "jupytext")),
    **dict.fromkeys(["shortcode", "bracketed"], ("quarto", "jupyter")),
    **dict.fromkeys(["subscript", "superscript"], ("quarto",)),
}


def _take(state: StateInline, silent: bool, kind: str, end: int, **meta: object) -> bool:
    if not silent:
        token = state.push(kind, "", 0)
        token.content, token.meta = state.src[state.pos : end], {"at": state.pos, **meta}
    state.pos = end
    return True


def pattern(kind: str, source: str) -> Rule:
    """A rule that makes a token of this kind, with the pattern's named groups."""
    match, dialects = re.compile(source).match, ONLY_IN.get(kind)

    def rule(state: StateInline, silent: bool) -> bool:
        found = match(state.src, state.pos, state.posMax)
        # A bracket found while measuring a link's text would pass for a link inside a link.
        if found is None or (silent and found[0].startswith("[")):
            return False
        if dialects and state.env["dialect"] not in dialects:
            return False
        return _take(state, silent, kind, found.end(), **found.groupdict(""))

    return rule


def formula(state: StateInline, silent: bool) -> bool:
    find = jupyter_formula_at if state.env["dialect"] == "jupyter" else formula_at
    found = state.src[state.pos] in "$\\" and find(state.src, state.pos, state.posMax)
    if not found:
        return False
    return _take(state, silent, "math_inline", found.end, tex=found.tex, display=found.display)


def jupyter_dollar(state: StateInline, silent: bool) -> bool:
    r"""In Jupyter a dollar sign is often escaped twice, as \\$, for Markdown and for MathJax."""
    if state.env["dialect"] != "jupyter" or not state.src.startswith("\\\\$", state.pos):
        return False
    state.pending += "" if silent else "$"
    state.pos += 3
    return True


def inline_footnote(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("^[", state.pos):
        return False
    end = parseLinkLabel(state, state.pos + 1)
    if end < 0 or state.src[end + 1 : end + 2] in ("(", "["):  # a raised link
        return False
    return _take(state, silent, "inline_footnote", end + 1)


def placed(built_in: Rule) -> Rule:
    """Make one of markdown-it's rules record where its token starts."""

    def rule(state: StateInline, silent: bool) -> bool:
        position, count = state.pos, len(state.tokens)
        found = built_in(state, silent)
        if found:
            for token in state.tokens[count : count + 2]:  # pending text may come first
                if token.type in ("link_open", "image", "html_inline"):
                    token.meta.setdefault("at", position)
        return found

    return rule
