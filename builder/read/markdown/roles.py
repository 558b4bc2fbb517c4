"""MyST's roles, {name}`text`."""

import re

from builder.problems import Location
from builder.read.directive import Directives
from builder.read.tree import Node, Parts, as_written, element, problem, unread

REFERENCES = {"eq": "eq", "eqref": "eq", "math:numref": "eq", "numref": "numref", "ref": "ref"}
REFERENCES |= dict.fromkeys(["autoref", "cref", "Cref", "prf:ref"], "numref")
CITATIONS = {
    **dict.fromkeys(["cite", "citep", "cite:p", "cite:ps", "footcite", "footcite:p"], "bracketed"),
    **dict.fromkeys(["citet", "cite:t", "cite:ts", "cite:ct", "cite:cts"], "narrative"),
    "footcite:t": "narrative",
    **{f"cite:{style}": style for style in ("author", "year", "yearpar")},
}
ELEMENTS = {
    **{name: name for name in ("sub", "sup", "kbd", "code", "del", "u", "strong")},
    **{"subscript": "sub", "superscript": "sup", "emphasis": "em", "underline": "u"},
    **{"delete": "del", "strike": "del", "literal": "code", "file": "code", "command": "code"},
}
TITLED = re.compile(r"(.*)<([^<>]+)>", re.DOTALL)


def read_role(name: str, text: str, at: Location, directives: Directives) -> Parts:
    text, row = text.replace("\n", " ").strip(), directives.get(name)
    if row and row.body == "role":
        words = unread(re.split(r"(?:^|\s)<", text)[0], at) if row.titled else ()
        return (Node("embed", at, text, {"kind": name, "text_line": str(at.line)}, words),)
    if name == "math":
        return (Node("math", at, text),)
    title, target = titled.groups() if (titled := TITLED.fullmatch(text)) else ("", text)
    if name in (*REFERENCES, "doc"):
        style = {"style": REFERENCES.get(name, name)}
        return (Node("reference", at, target, style, unread(title.strip(), at)),)
    if name == "download":
        return (element("link", at, *unread(title.strip(), at) or (target,), href=target),)
    if name == "index":  # there is none, so only its words are left
        return unread(title.strip() or text, at)
    if name in CITATIONS:
        return (Node("cite", at, _as_pandoc_citation(text), {"style": CITATIONS[name]}),)
    if name in ELEMENTS:
        return (element(ELEMENTS[name], at, text),)
    if name == "abbr":
        short, _, long = text.removesuffix(")").partition(" (")
        return (element("abbr", at, short, title=long),)
    message = f"labpress has no role {{{name}}}; its text is shown as it stands"
    title, bracket, target = text.partition(" <")
    rest = (" ", as_written(at, f"<{target}")) if bracket else ()
    return problem("unknown", at, message), title, *rest


def _as_pandoc_citation(text: str) -> str:
    """`{see}a{p. 3}, b` to `see @a, p. 3; @b`."""
    items = re.findall(r"(?:\{([^{}]*)\})?([^\s,;{}]+)(?:\{([^{}]*)\})?", text)
    return "; ".join(
        f"{before} @{key.lstrip('@')}{after and ', '}{after}".strip()
        for before, key, after in items
    )
