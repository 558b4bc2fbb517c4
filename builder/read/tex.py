"""The TeX of a BibTeX field, and the HTML that exporters leave in it, to text and styles."""

import html
import logging
import re
from contextlib import suppress
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec  # type: ignore[import-untyped]

from builder.problems import Location
from builder.read.tree import Node, Parts, problem

COMMANDS = {"i": "textit", "em": "emph", "b": "textbf", "code": "texttt"}  # by element
COMMANDS |= {"sub": "textsubscript", "sup": "textsuperscript"}
# The library gives text, in which a private character stands for each tag.
MARKS = {kind: (chr(0xF0000 + n), chr(0xF0010 + n)) for n, kind in enumerate(COMMANDS)}
TAGS = {MARKS[kind][n]: f"<{'/' * n}{kind}>" for kind in MARKS for n in (0, 1)}
SIGNS = {  # those that the library leaves out or gets wrong
    **{"textless": "<", "textgreater": ">", "textbar": "|", "textunderscore": "_", "TeX": "TeX"},
    **{"textbraceleft": "{", "textbraceright": "}", "textquotedbl": '"', "LaTeX": "LaTeX"},
    **{"textasciicircum": "^", "&": "&", "ne": "≠ ", "textminus": "−", "-": "", "/": ""},
    **dict.fromkeys(["relax", "protect", "rm", "sc", "tt", "sf", "upshape", "scshape"], ""),
    **dict.fromkeys(["vphantom", "raisebox", "em", "it", "bf"], ""),
}
FORMS = {  # with a slot for each argument; Crossref writes MathML's mfrac, msup and msub
    **{name: "{}".join(MARKS[kind]) for kind, name in COMMANDS.items()},
    **dict.fromkeys(["ensuremath", "textrm", "mathrm", "text", "textsc", "mbox"], "{}"),
    **dict.fromkeys(["frac", "tfrac", "dfrac", "mfrac"], "({}/{})"),
    **{f"m{kind}": "{}" + "{}".join(MARKS[kind]) for kind in ("sub", "sup")},
}
SMALL = {MARKS["sub"][0]: "₀₁₂₃₄₅₆₇₈₉₊₋", MARKS["sup"][0]: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"}
SMALL_NUMBER = re.compile(f"([{''.join(SMALL)}])([0-9+-]+)[{MARKS['sub'][1]}{MARKS['sup'][1]}]")
# Zotero escapes the brackets of its tags, which must be plain to be found.
ALIASES = {r"{\em ": r"\textit{", r"{\it ": r"\textit{", r"{\bf ": r"\textbf{"}
ALIASES |= {r"\overline": r"\bar", r"{\textless}": "<", r"{\textgreater}": ">"}

MATHML = re.compile(r"<(/?)mml:(?:m(?:ath|row|[ino]|text|style|space)\b|(\w+))[^<>]*?(/?)>")
PAIRED_TAGS = re.compile(r"<(i|em|b|sub|sup|scp|span)\b[^<>]*>(.*?)</\1>")
ADDRESS = re.compile(r"\\(?:url|href)\{([^{}]*)\}(?:\{([^{}]*)\})?|(https?://[^\s{}]+)")
FORMULA = re.compile(r"\\\$|\$(?:[^$\\]|\\.)+\$|\\ensuremath\{(?:[^{}]|\{[^{}]*\})*\}|(\$)")
SCRIPT = re.compile(r"(?<!\\)([_^])(\\[a-zA-Z]+(?:\{[^{}]*\})?|[^{\\]|(?=\{))")

GRAMMAR = latexwalker.get_default_latex_context_db()
ARITIES = {name: form.count("{}") for name, form in FORMS.items()} | {"vphantom": 1, "raisebox": 1}
SPECS = [macrospec.MacroSpec(name, "{" * count) for name, count in ARITIES.items()]
GRAMMAR.add_context_category("labpress", SPECS, prepend=True)
KNOWN = latex2text.get_default_latex_context_db()
AS_WRITTEN = {"between-latex-constructs": True}  # in a formula, spaces stay: \log n
SPACES = {**AS_WRITTEN, "between-macro-and-chars": True, "in-equations": AS_WRITTEN}
logging.getLogger("pylatexenc").setLevel(logging.ERROR)  # its notes name no file or line


class Converter(latex2text.LatexNodes2Text):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(KNOWN, strict_latex_spaces=SPACES)
        self.unknown: list[str] = []

    def macro_node_to_text(self, node: Any) -> str:
        name, given = node.macroname, getattr(node.nodeargd, "argnlist", [])
        if name in SIGNS:
            return SIGNS[name]
        with suppress(LookupError, TypeError, AttributeError):  # it may lack its arguments
            if name in FORMS:
                texts = [self.node_to_text(each) for each in given]
                return FORMS[name].format(*map(_bracketed, texts) if "frac" in name else texts)
            text = super().macro_node_to_text(node)
            if text or (KNOWN.get_macro_spec(name) and not given):
                return str(text)
        self.unknown.append(name)
        wraps = re.match(r"\{[^}]", node.parsing_state.s[node.pos + node.len :])
        return str(self.nodelist_to_text(list(filter(None, given)))) or name * (not wraps)


def read_tex(tex: str, at: Location) -> Parts:
    """An unknown command is shown as its name, with a warning."""
    if not re.search(r"[\\{}$&~<`']|--", tex):  # most fields, and the library is slow
        return (tex,) if tex else ()
    for written, meant in ALIASES.items():
        tex = tex.replace(written, meant)
    tex = MATHML.sub(_group, tex)
    while PAIRED_TAGS.search(tex):
        tex = PAIRED_TAGS.sub(lambda tag: rf"\{COMMANDS.get(tag[1], 'textrm')}{{{tag[2]}}}", tex)
    tex = re.sub(r"\\?&(?:amp;)?(#?\w+;)", lambda entity: html.unescape(f"&{entity[1]}"), tex)
    tex = FORMULA.sub(_formula, ADDRESS.sub(_address, tex))
    tex = re.sub(r"(?<!\\)[%&]", r"\\\g<0>", tex)
    converter = Converter()
    text = SMALL_NUMBER.sub(_small, converter.latex_to_text(tex, latex_context=GRAMMAR))
    pieces = filter(None, re.split(f"([{''.join(TAGS)}])", text))
    message = "is a command that labpress does not know; write out what it means"
    notes = (problem("warning", at, f"\\{name} {message}") for name in converter.unknown)
    return *(Node("html", at, TAGS[p]) if p in TAGS else p for p in pieces), *notes


def _small(number: re.Match[str]) -> str:
    return number[2].translate(str.maketrans("0123456789+-", SMALL[number[1]]))


def _bracketed(part: str) -> str:
    """On one line, a fraction needs brackets around a part that has several signs."""
    return part if len(part) == 1 or part.isdecimal() else f"({part})"


def _group(tag: re.Match[str]) -> str:
    """An element is a group. One that lays out its children starts with a command of its name."""
    return "}" if tag[1] else "{" + (f"\\{tag[2]} " if tag[2] else "") + "}" * len(tag[3])


def _address(found: re.Match[str]) -> str:
    """As words, in which a tilde is no space."""
    address = re.sub(r"\\(?=\W|_)", "", found[1] or found[3] or "")
    words = address.replace("~", r"\textasciitilde{}").replace("-", "{-}").replace("$", r"\$")
    return f"{found[2]} ({words})" if found[2] else words


def _formula(found: re.Match[str]) -> str:
    """The library writes scripts as x_1, and takes a lone dollar to open a formula."""

    def script(sign: re.Match[str]) -> str:
        command = "\\" + COMMANDS["sub" if sign[1] == "_" else "sup"]
        return f"{command}{{{sign[2]}}}" if sign[2] else command

    return r"\$" if found[1] else SCRIPT.sub(script, found[0])
