"""Computed values and asserted claims in the prose, and the hidden Python behind them."""

import json
import re

from builder.document.embed import Embed
from builder.embeds import Baked
from builder.embeds.kinds import VALUES
from builder.oven import Oven
from builder.problems import Location, Problems
from lab_core.kit.display.markup import escape

CLAIM = re.compile(r".*?(?:^|\s)<(?P<assertion>.+)>", re.DOTALL)


def bake(embeds: list[Embed], oven: Oven, problems: Problems) -> Baked:
    shown: dict[Embed, str] = {}
    code: dict[Embed, str] = {}
    for embed in embeds:
        if embed.kind != "claim":
            code[embed] = embed.text
        elif claim := CLAIM.fullmatch(embed.text.strip()):
            code[embed] = claim["assertion"]
        else:
            problems.error(embed.location, "write a claim as {claim}`words <assertion>`")
    pieces = [(embed.kind, text) for embed, text in code.items()]
    reply = oven.ask({"op": "values", "pieces": pieces, "lab_keys": oven.lab_keys})
    for embed, answer in zip(code, json.loads(reply)["answers"], strict=True):
        if "text" in answer:
            shown[embed] = answer["text"]
        elif "error" in answer and embed.kind == "setup":
            line = embed.text_line + answer["line"] - 1
            problems.error(Location(embed.location.file, line), answer["error"])
            break  # what follows would only report the names that this left undefined
        elif "error" in answer and embed.kind == "eval" and oven.project.for_another_tool:
            problems.warning(embed.location, f"{answer['error']}; the expression is shown instead")
            shown[embed] = embed.text
        elif "error" in answer:
            problems.error(embed.location, answer["error"])

    def draw(embed: Embed, words: str) -> str:
        return escape(shown.get(embed, "")) + words

    return Baked({kind.name: draw for kind in VALUES})
