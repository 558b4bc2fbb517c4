"""Values in another tool's sentences, such as Quarto's `{python} x`. They see the cells above."""

from collections.abc import Mapping, Sequence

from builder.directives.editable import Cell, Reply, cell_job, complaint
from builder.directives.outcome import Outcome
from builder.execute.executor import STOPPED, Executor
from builder.problems import Problems
from builder.resolve.embeds import Embed
from lab_core.cells.comparing import comparable
from lab_core.cells.outputs import PLAIN

SHOW = """\
(lambda value: __import__("IPython").display.display(
    {{"text/plain": getattr(value, "_repr_markdown_", lambda: f"{{value}}")()}}, raw=True))((
{}
))"""


def bake_inline(
    order: Sequence[Embed],
    requests: Mapping[Embed, Reply],
    baked: Mapping[Embed, tuple[Cell, Reply]],
    executor: Executor,
    problems: Problems,
) -> Outcome:
    """`order` has the values among the cells, whose `requests` gave the `baked` replies.

    The page runs no such value, so they have a run of their own, and what it uses is not published.
    """
    if all(embed in requests for embed in order):
        return Outcome()
    asked = [requests.get(e) or {"code": SHOW.format(e.text), "stored": True} for e in order]
    [result] = executor.run([cell_job([{"name": ""} | request for request in asked])])
    texts, latest = {}, None
    for place, embed in enumerate(order):
        reply = result.answers[place] if place < len(result.answers) else {"error": STOPPED}
        if embed not in requests:
            latest, texts[embed] = embed, _text(embed, reply, problems)
        elif latest and baked[embed][0].steady:
            cell, first = baked[embed]
            if comparable(reply, "output", cell.removed) != comparable(
                first, "output", cell.removed
            ):
                message = f"this or a value above it changes the output at {embed.location}"
                problems.error(
                    latest.location, f"{message}; work it out in a cell, and name it here"
                )
                latest = None
    return Outcome(texts)


def _text(embed: Embed, reply: Reply, problems: Problems) -> str:
    if reply.get("ending") == "done":
        values = [each["data"] for each in reply["outputs"] if each["kind"] == "value"]
        return next((str(data[PLAIN]) for data in values[::-1] if [*data] == [PLAIN]), "")
    problems.warning(embed.location, f"{complaint(reply)}; the expression is shown instead")
    return embed.text
