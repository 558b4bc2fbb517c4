"""A document's formulas as HTML, with a problem for each that cannot be typeset."""

import re
from collections import defaultdict

from builder.document.equations import is_balanced
from builder.document.katex import DEFINITION, Formula, Typeset, typeset
from builder.document.model import Document, Judge
from builder.document.tree import Node, brief, escape
from builder.problems import Location

MAX_FORMULA = 20_000  # characters
PIECE = '<span class="katex-base">'  # a line may break between two
SHORT_INLINE = 20  # characters of TeX that are kept on one line
LONG_INLINE = 60  # characters of TeX from which a formula may be wider than a phone
REFERENCE = re.compile(r"\\(eq)?ref\s*\{([^{}]*)\}")
BROKEN_ANYWHERE = re.compile(r"Unexpected end of input|Double su|Expected '\\right'|Expected group")
HOW_TO_DEFINE = " (macros go under `math` in the front matter)"
RUNAWAY = "this formula is too large, or its macros expand without end"


class Formulas:
    def __init__(self, document: Document, judge: Judge) -> None:
        self.document, self.judge = document, judge
        self.glyphs: dict[str, set[str]] = defaultdict(set)
        nodes = document.of_kind("math")
        project = document.project
        formulas = [Formula(self._tex(node), "display" in node.attrs) for node in nodes]
        results = typeset(
            formulas, project.settings.get("math", {}), str(project.root / project.file)
        )
        self.html = {
            node: self._html(node, result) for node, result in zip(nodes, results, strict=True)
        }

    def _tex(self, node: Node) -> str:
        def number(found: re.Match[str]) -> str:
            target = self.document.labels.find(found[2])
            if target is None:
                self.judge.dangling(node.location, f"nothing has the label `{found[2]}`")
            text = target.number if target else "??"
            return f"\\text{{({text})}}" if found[1] else f"\\text{{{text}}}"

        if len(node.text) > MAX_FORMULA:
            self.judge.problems.error(
                node.location, f"this formula is over {MAX_FORMULA} characters"
            )
            return ""
        return REFERENCE.sub(number, node.text)

    def _html(self, node: Node, result: Typeset) -> str:
        self._report(node, result)
        if "html" not in result:
            return f'<code class="untypeset">{escape(node.text.strip())}</code>'
        for font, characters in result["glyphs"].items():
            self.glyphs[font].update(characters)
        if DEFINITION.search(node.text) and not result["glyphs"]:
            return ""  # only definitions
        if "katex-tag" in result["html"]:  # a class, since :has() restyles the page at each change
            return result["html"].replace('class="katex-html"', 'class="katex-html tagged"')
        if "display" in node.attrs or len(node.text) <= SHORT_INLINE:
            return result["html"]
        html = result["html"].replace(f"</span>{PIECE}", f"</span><wbr>{PIECE}")
        long = len(node.text) > LONG_INLINE
        return f'<span class="scroll long" tabindex="0">{html}</span>' if long else html

    def _report(self, node: Node, result: Typeset) -> None:
        if result.get("runaway"):
            self.judge.problems.error(node.location, RUNAWAY)
        elif "error" in result:
            offset = node.text.rstrip().count("\n", 0, result.get("position") or 0)
            location = Location(node.location.file, node.location.line + offset)
            report = self.judge.fault if is_balanced(node.text) else self.judge.problems.error
            if is_balanced(node.text) and BROKEN_ANYWHERE.match(result["error"]):
                report = self.judge.dangling
            hint = HOW_TO_DEFINE if result["error"].startswith("Undefined control") else ""
            report(location, f"cannot typeset `{brief(node.text)}`: {result['error']}{hint}")
