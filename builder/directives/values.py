"""The hidden Python of a page: {setup}, values and claims, and the numbers of checkpoints."""

import re
from typing import Any, NamedTuple

from builder.execute.executor import STOPPED, Executor, Job
from builder.problems import Problems
from builder.resolve.embeds import Embed

CLAIM = re.compile(r".*?(?:^|\s)<(?P<assertion>.+)>", re.DOTALL)
NUMBERS = ("check:number", "check:wrong")  # a wrong choice has no argument


class Prose(NamedTuple):
    texts: dict[Embed, str]
    numbers: dict[Embed, float]
    runs: list[tuple[str, dict[str, Any]]]  # each lab that it ran, with the state
    read: set[str]  # the project's files


def run_prose(embeds: list[Embed], executor: Executor, problems: Problems, lenient: bool) -> Prose:
    """With `lenient`, for another tool's page, a value that fails is left to inline.py."""
    prose = Prose({embed: "" for embed in embeds if embed.kind == "setup"}, {}, [], set())
    snippets = {embed: snippet for embed in embeds if (snippet := _snippet(embed, problems))}
    if not snippets:
        return prose
    [result] = executor.run([Job("prose:evaluate", list(snippets.values()))])
    prose.read.update(result.used("read") & executor.files.sizes.keys())
    for embed, answer in zip(snippets, [*result.answers, None], strict=False):
        if answer is None:
            problems.error(embed.location, STOPPED)
            break
        prose.runs.extend(answer["runs"])
        if "text" in answer:
            prose.texts[embed] = answer["text"]
        elif "number" in answer:
            prose.numbers[embed] = answer["number"]
        elif "error" not in answer:
            continue
        elif embed.kind == "setup":
            problems.error(embed.line(answer["line"]), answer["error"])
            break  # what follows would only report the names that this left undefined
        elif embed.kind == "eval" and lenient:
            continue
        else:
            wanted = f"the argument of {{{embed.kind}}} must give a finite number: "
            problems.error(embed.location, wanted * (embed.kind in NUMBERS) + answer["error"])
    return prose


def _snippet(embed: Embed, problems: Problems) -> tuple[str, str] | None:
    if embed.kind == "setup" and embed.argument not in ("", "python"):
        problems.error(embed.location, "the code of a {setup} starts on the line below its fence")
    if embed.kind == "setup" or (embed.kind == "eval" and not embed.argument):
        return embed.kind, embed.text
    if embed.kind in NUMBERS and embed.argument and embed.parent:
        numeric = any(part.kind == "check:number" for part in embed.parent.children)
        return ("number", embed.argument) if numeric else None
    if embed.kind == "claim":
        if claim := CLAIM.fullmatch(embed.text.strip()):
            return "claim", claim["assertion"]
        problems.error(embed.location, "write a claim as {claim}`words <assertion>`")
    return None
