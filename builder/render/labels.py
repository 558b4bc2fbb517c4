"""The formulas in labs' labels and checkpoints' titles, which come as the kit's placeholders.

A drawing lists its own under "formulas". They are typeset after the prose, with all its macros.
"""

import html
import re
from collections.abc import Mapping

from builder.assets import script_json
from builder.directives.outcome import Drawing
from builder.read.page import Page
from builder.read.tree import Node
from builder.render.katex import DEFINITION
from builder.resolve.embeds import Embed
from lab_core.kit.display.markup import PLACEHOLDER


def label_formulas(drawings: Mapping[Embed, Drawing]) -> list[Node]:
    """Each once, at the first embed that has it."""
    nodes: dict[str, Node] = {}
    for embed, drawing in drawings.items():
        for tex in () if isinstance(drawing, str) else drawing.values.get("formulas", ()):
            nodes.setdefault(tex, Node("math", embed.location, tex))
    return [*nodes.values()]


def with_labels(body: str, labels: list[Node], typeset: Mapping[Node, str]) -> str:
    ready = {node.text: typeset[node] for node in labels}

    def fill(found: re.Match[str]) -> str:
        formula = ready.get(html.unescape(found[1]))
        start = f'<span class="tex" data-tex="{found[1]}" data-set="baked">'
        return f"{start}{formula}</span>" if formula else found[0]

    return re.sub(PLACEHOLDER, fill, body) if ready else body


def macros_script(page: Page, prose: list[Node], drawings: Mapping[Embed, Drawing]) -> str:
    """What the page needs to typeset a live label as the build would."""
    if not any(not isinstance(d, str) and d.values.get("typesets") for d in drawings.values()):
        return ""
    definitions = [node.text for node in prose if DEFINITION.search(node.text)]
    chapter = script_json({"macros": page.settings.get("math", {}), "definitions": definitions})
    return f'<script type="application/json" id="labpress-macros">{chapter}</script>\n'
