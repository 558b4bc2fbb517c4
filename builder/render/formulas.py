"""A page's formulas as HTML, with a problem for each that cannot be typeset."""

import re
from collections import defaultdict

from builder.read.page import Page, Report
from builder.read.tree import Node, brief
from builder.render.katex import DEFINITION, Typeset, typeset
from builder.render.markup import escape
from builder.resolve.equations import is_balanced

MAX_FORMULA = 20_000  # characters
PIECE = '<span class="katex-base">'  # a line may break between two
SHORT_INLINE = 20  # characters of TeX that are kept on one line
LONG_INLINE = 60  # characters of TeX from which a formula may be wider than a phone
BROKEN_ANYWHERE = re.compile(r"Unexpected end of input|Double su|Expected '\\right'|Expected group")
HOW_TO_DEFINE = " (macros go under `math` in the front matter)"
RUNAWAY = "this formula is too large, or its macros expand without end"


def typeset_formulas(
    nodes: list[Node], page: Page, report: Report
) -> tuple[dict[Node, str], dict[str, set[str]]]:
    """The HTML of each, and the characters that they use, by font."""
    bounded = [node if len(node.text) <= MAX_FORMULA else node.but(text="") for node in nodes]
    results = typeset(bounded, page.settings.get("math", {}), str(page.root / page.source))
    html, glyphs = {}, defaultdict[str, set[str]](set)
    for node, result in zip(nodes, results, strict=True):
        _report(node, result, report)
        html[node] = _html(node, result)
        for font, characters in result.get("glyphs", {}).items():
            glyphs[font].update(characters)
    return html, glyphs


def _html(node: Node, result: Typeset) -> str:
    if "html" not in result:
        return f'<code class="untypeset">{escape(node.text.strip())}</code>'
    if not result["glyphs"] and DEFINITION.search(node.text):
        return ""  # only definitions
    if "katex-tag" in result["html"]:  # a class, since :has() restyles the page at each change
        return result["html"].replace('class="katex-html"', 'class="katex-html tagged"')
    if "display" in node.attrs or len(node.text) <= SHORT_INLINE:
        return result["html"]
    html = result["html"].replace(f"</span>{PIECE}", f"</span><wbr>{PIECE}")
    long = len(node.text) > LONG_INLINE
    return f'<span class="scroll long" tabindex="0">{html}</span>' if long else html


def _report(node: Node, result: Typeset, report: Report) -> None:
    if len(node.text) > MAX_FORMULA:
        report("error", node.location, f"this formula is over {MAX_FORMULA} characters")
    elif result.get("runaway"):
        report("error", node.location, RUNAWAY)
    elif error := result.get("error"):
        at = node.location.below(node.text.rstrip().count("\n", 0, result.get("position") or 0))
        severity = "dangling" if BROKEN_ANYWHERE.match(error) else "fault"
        hint = HOW_TO_DEFINE if error.startswith("Undefined control") else ""
        message = f"cannot typeset `{brief(node.text)}`: {error}{hint}"
        report(severity if is_balanced(node.text) else "error", at, message)
