"""A formula as one line of plain text: `\\frac{\\pi}{2} x^2` is "π/2 x²".

It runs in the page for each frame, where a whole TeX parser would be a large download. A command
that it does not know, such as `\\sin` or an author's macro, reads as its name.
"""

import re
from collections import deque
from functools import lru_cache

TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "varsigma sigma tau upsilon phi chi psi omega"
)
SIGNS = (
    "times× cdot· pm± mp∓ le≤ leq≤ ge≥ geq≥ ne≠ neq≠ approx≈ sim∼ propto∝ equiv≡ infty∞ partial∂ "
    "nabla∇ sum∑ prod∏ int∫ sqrt√ in∈ to→ rightarrow→ mapsto↦ mid| vert| lvert| rvert| Vert‖ "
    "lVert‖ rVert‖ |‖ langle⟨ rangle⟩ circ∘ degree° dots… ldots… cdots… ell\u2113 hbarħ top⊤ "
    "perp⊥ prime′ varepsilonε varphiφ varthetaθ"
)
SYMBOLS = {
    **{name: chr(ord("α") + place) for place, name in enumerate(GREEK.split())},
    **{name.title(): chr(ord("Α") + place) for place, name in enumerate(GREEK.split())},
    **{pair[:-1]: pair[-1] for pair in SIGNS.split()},
    **dict.fromkeys([",", ";", ":", " ", "\\", "quad", "qquad"], " "),
}
UNSPOKEN = re.compile(
    r"(math|text)(rm|bf|it|sf|tt|bb|cal|frak|scr)?|operatorname|boldsymbol|bm|ce|left|right"
    r"|[bB]igg?[lr]?|\w+style|!"
)
ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "dot": "\u0307", "ddot": "\u0308"}
ACCENTS |= {"vec": "\u20d7", "widehat": "\u0302", "overline": "\u0304"}
SCRIPTS = {
    "^": dict(zip("0123456789+−ni∘⊤′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱ°ᵀ′", strict=True)),
    "_": dict(zip("0123456789+−ijknt", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₙₜ", strict=True)),
}


@lru_cache(maxsize=256)
def spelled(tex: str) -> str:
    return " ".join(_group(deque(TOKEN.findall(tex))).split())


def _group(tokens: deque[str]) -> str:
    text = ""
    while tokens and tokens[0] != "}":
        text += _next(tokens)
    if tokens:
        tokens.popleft()
    return text


def _argument(tokens: deque[str]) -> str:
    while tokens and tokens[0].isspace():
        tokens.popleft()
    return _next(tokens).strip() if tokens else ""


def _next(tokens: deque[str]) -> str:
    token = tokens.popleft()
    if token == "{":
        return _group(tokens)
    if token in SCRIPTS:
        script, small = _argument(tokens), SCRIPTS[token]
        return (
            "".join(map(small.__getitem__, script))
            if {*script} <= {*small}
            else token + _whole(script)
        )
    if not token.startswith("\\"):
        return {"-": "−", "~": " "}.get(token, token)
    name = token[1:]
    if name in ("frac", "tfrac", "dfrac"):
        return f"{_whole(_argument(tokens))}/{_whole(_argument(tokens))}"
    if name == "sqrt":
        return "√" + _whole(_argument(tokens))
    if name in ACCENTS:
        return _argument(tokens) + ACCENTS[name]
    if UNSPOKEN.fullmatch(name):
        return ""
    return SYMBOLS.get(name, f" {name}" if name.isalpha() else name)


def _whole(text: str) -> str:
    """In brackets, unless it is one sign, number or word."""
    return (
        text
        if len(text) < 2 or text.isdigit() or (text.isalpha() and text.isascii())
        else f"({text})"
    )
