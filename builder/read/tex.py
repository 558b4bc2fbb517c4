"""The TeX of a BibTeX field, and the HTML that exporters leave in it, to text and styles."""

import html
import logging
import re
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec  # type: ignore[import-untyped]

from builder.problems import Location
from builder.read.tree import Part, Parts, element, plain_text, problem

COMMANDS = {"i": "textit", "em": "emph", "b": "textbf", "code": "texttt"}  # by element
COMMANDS |= {"sub": "textsubscript", "sup": "textsuperscript"}
STYLES = {name: kind for kind, name in COMMANDS.items()} | {"it": "i", "em": "i", "bf": "b"}
SIGNS = {  # those that the library leaves out or gets wrong
    **{"textless": "<", "textgreater": ">", "textbar": "|", "textunderscore": "_", "TeX": "TeX"},
    **{"textbraceleft": "{", "textbraceright": "}", "textquotedbl": '"', "LaTeX": "LaTeX"},
    **{"textasciicircum": "^", "&": "&", "ne": "≠ ", "textminus": "−", "-": "", "/": ""},
    **dict.fromkeys(["relax", "protect", "rm", "sc", "tt", "sf", "upshape", "scshape"], ""),
    **dict.fromkeys(["vphantom", "raisebox"], ""),
}
REWRITTEN = {  # with a slot for each argument; Crossref writes MathML's mfrac, msup and msub
    **dict.fromkeys(["ensuremath", "textrm", "mathrm", "text", "textsc", "mbox"], "{}"),
    **dict.fromkeys(["frac", "tfrac", "dfrac", "mfrac"], "({}/{})"),
    **{"msup": r"{}\textsuperscript{}", "msub": r"{}\textsubscript{}", "overline": r"\bar{}"},
}
SMALL = {"sub": "₀₁₂₃₄₅₆₇₈₉₊₋", "sup": "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"}
DIGITS = "0123456789+-"

MATHML = re.compile(r"<(/?)mml:(?:m(?:ath|row|[ino]|text|style|space)\b|(\w+))[^<>]*?(/?)>")
PAIRED_TAGS = re.compile(r"<(i|em|b|sub|sup|scp|span)\b[^<>]*>(.*?)</\1>")
ADDRESS = re.compile(r"\\(?:url|href)\{([^{}]*)\}(?:\{([^{}]*)\})?|(https?://[^\s{}]+)")
FORMULA = re.compile(r"\\\$|\$(?:[^$\\]|\\.)+\$|\\ensuremath\{(?:[^{}]|\{[^{}]*\})*\}|(\$)")
SCRIPT = re.compile(r"(?<!\\)([_^])(\\[a-zA-Z]+(?:\{[^{}]*\})?|[^{\\]|(?=\{))")

GRAMMAR = latexwalker.get_default_latex_context_db()
ARITIES = dict.fromkeys([*COMMANDS.values(), "vphantom", "raisebox"], 1)
ARITIES |= {name: form.count("{}") for name, form in REWRITTEN.items()}
SPECS = [macrospec.MacroSpec(name, "{" * count) for name, count in ARITIES.items()]
GRAMMAR.add_context_category("labpress", SPECS, prepend=True)
CONVERTER = latex2text.LatexNodes2Text()
logging.getLogger("pylatexenc").setLevel(logging.ERROR)  # its notes name no file or line


def read_tex(tex: str, at: Location) -> Parts:
    """An unknown command is shown as its name, with a warning."""
    if not re.search(r"[\\{}$&~<`']|--", tex):  # most fields, and the library is slow
        return (tex,) if tex else ()
    tex = re.sub(r"\{\\text(less|greater)\}", lambda sign: SIGNS[f"text{sign[1]}"], tex)
    tex = MATHML.sub(_group, tex)
    while PAIRED_TAGS.search(tex):
        tex = PAIRED_TAGS.sub(lambda tag: rf"\{COMMANDS.get(tag[1], 'textrm')}{{{tag[2]}}}", tex)
    tex = re.sub(r"\\?&(?:amp;)?(#?\w+;)", lambda entity: html.unescape(f"&{entity[1]}"), tex)
    tex = FORMULA.sub(_formula, ADDRESS.sub(_address, tex))
    return _parse(re.sub(r"(?<!\\)[%&]", r"\\\g<0>", tex), at)


def _parse(tex: str, at: Location) -> Parts:
    return _read(latexwalker.LatexWalker(tex, GRAMMAR).get_latex_nodes()[0], at)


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


def _read(nodes: list[Any], at: Location) -> Parts:
    parts: list[Part] = []
    for index, node in enumerate(nodes):
        name = getattr(node, "macroname", "")
        inside = getattr(getattr(node, "nodeargd", None), "argnlist", [])
        if name in SIGNS:
            parts.append(SIGNS[name])
        elif name in STYLES and not inside:  # {\em the rest of its group}
            return *parts, _styled(STYLES[name], _read(nodes[index + 1 :], at), at)
        elif name in STYLES:
            parts.append(_styled(STYLES[name], _read(inside, at), at))
        elif hasattr(node, "nodelist"):
            parts += _read(node.nodelist, at)
        elif name in REWRITTEN and len(inside) == ARITIES[name]:
            groups = [_argument(each, name.endswith("frac"), at) for each in inside]
            parts += _parse(REWRITTEN[name].format(*groups), at)
        elif (text := _text(node)) or not name:
            spaced = name and node.parsing_state.in_math_mode  # as in \log n
            parts.append(text + node.macro_post_space if spaced else text)
        elif any(inside) or not CONVERTER.latex_context.get_macro_spec(name):
            message = f"\\{name} is a command that labpress does not know; write out what it means"
            wraps = any(getattr(each, "nodelist", None) for each in nodes[index + 1 : index + 2])
            parts += [problem("warning", at, message), *(_read(inside, at) or [name * (not wraps)])]
    return tuple(filter(None, parts))


def _argument(node: Any, in_fraction: bool, at: Location) -> str:
    """On one line, a fraction needs brackets around a part that has several signs."""
    tex, text = node.latex_verbatim(), plain_text(_read([node], at)) if in_fraction else "1"
    return f"{{{tex}}}" if len(text) == 1 or text.isdecimal() else f"({tex})"


def _text(node: Any) -> str:
    try:
        return str(CONVERTER.node_to_text(node))
    except (LookupError, TypeError, AttributeError):  # a command that lacks its arguments
        return ""


def _styled(kind: str, parts: Parts, at: Location) -> Part:
    text = plain_text(parts)
    if kind in SMALL and set(text) <= set(DIGITS):
        return text.translate(str.maketrans(DIGITS, SMALL[kind]))
    return element(kind, at, *parts)
