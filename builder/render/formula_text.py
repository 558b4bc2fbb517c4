"""A formula as plain text, where it cannot be typeset: in a search's results or a tab's name."""

import re
from html.entities import html5

from lab_core.kit.display.unicode_math import spelled

LONGEST = 40  # characters
OMITTED = "…"
STYLES = r"math[a-z]+|text[a-z]*|operatorname|boldsymbol|bm|left|right|[bB]igg?[lr]?|displaystyle"
UNSEEN = re.compile(rf"\\(?:{STYLES})(?![a-zA-Z]) ?|\\!")
COMMAND = re.compile(r"\\([a-zA-Z]+|.)")
SCRIPT = re.compile(r" *([_^])(?:\{([^{}]+)\}|([^{\s]))")
SMALL = {
    "^": dict(zip("0123456789+-()*iknpt⊤T", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾*ⁱᵏⁿᵖᵗᵀᵀ", strict=True)),
    "_": dict(zip("0123456789+-=aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)),
}
FUNCTIONS = ("sin", "cos", "tan", "exp", "log", "ln", "max", "min", "lim", "sup", "inf", "det")
# HTML names most other symbols as TeX does, such as alpha and leq.
SYMBOLS = {
    **{name: name for name in (*FUNCTIONS, "%", "$")},
    **dict.fromkeys(["dots", "ldots", "cdots"], "…"),
    **dict.fromkeys([",", ";", ":", " ", "quad"], " "),
    **{"cdot": "·", "infty": "∞", "to": "→", "partial": "∂", "neq": "≠", "circ": "∘", "|": "‖"},
    **{"{": "\ufe5b", "}": "\ufe5c"},  # small braces, which outlast those that only group
    **dict.fromkeys(["dot", "tilde", "breve", "acute", "grave", "check"], "\\"),  # accents
}
BRACES = str.maketrans("\ufe5b\ufe5c", "{}", "{}")


def formula_text(tex: str) -> str:
    """In an excerpt, one that is long or has no good spelling is an ellipsis."""
    text = COMMAND.sub(_symbol, UNSEEN.sub("", " ".join(tex.split())))
    text = SCRIPT.sub(_script, text).translate(BRACES)
    return OMITTED if "\\" in text or len(text) > LONGEST else text


def title_formula_text(tex: str) -> str:
    """A title may be little else, so there a rough spelling is better than none."""
    text = formula_text(tex)
    return spelled(tex) if text == OMITTED else " ".join(text.split())


def _script(found: re.Match[str]) -> str:
    small, text = SMALL[found[1]], found[2] or found[3]
    if small.keys() >= set(text):
        return "".join(small[character] for character in text)
    return found[1] + (f"({text})" if len(text) > 1 else text)


def _symbol(command: re.Match[str]) -> str:
    return SYMBOLS.get(command[1]) or html5.get(f"{command[1]};", command[0])
