"""Code cells: run at build time, and editable in the page."""

import json
import re

from builder.directives.editable import (
    Cell,
    Reply,
    code_of,
    complaint,
    editor_script,
    golden,
    seconds_of,
    unique_key,
)
from builder.directives.outcome import Drawing, Filled, Outcome
from builder.execute.executor import STOPPED, Executor, Job
from builder.goldens import golden_file
from builder.problems import Problems
from builder.project import Project
from builder.resolve.embeds import Embed
from lab_core.kit.words import say

PYTHONS = ("python", "python3", "py", "ipython", "ipython3")


def bake_cells(
    project: Project, embeds: list[Embed], executor: Executor, problems: Problems
) -> Outcome:
    drawings: dict[Embed, Drawing] = {}
    cells: dict[Embed, Cell] = {}
    keys: set[str] = set()
    for embed in (embed for embed in embeds if embed.kind == "code-cell"):
        language = str(embed.argument or project.settings.get("kernelspec") or "python").lower()
        shown = {"code": code_of(embed), "language": language, "tags": _tags(embed)}
        drawings[embed] = Filled("cell-static.html", shown)
        if language not in PYTHONS:
            reason = f"its language is {language}, and only Python runs"
            problems.warning(embed.location, f"this cell is shown but not run: {reason}")
        elif "skip-execution" not in _tags(embed):
            cells[embed] = _cell(embed, len(cells) + 1, keys, problems)
    if not cells:
        return Outcome(drawings)
    named = [[cell.name, cell.code] for cell in cells.values()]
    requests = [
        {"op": "cell", "name": name, "code": code, "seeded": True, "before": named[:place]}
        for place, (name, code) in enumerate(named)
    ]
    [result] = executor.run([Job("cells:run", requests)])
    goldens = []
    replies: list[Reply] = [*result.answers, {"error": STOPPED}]
    for (embed, cell), request, reply in zip(cells.items(), requests, replies, strict=False):
        expected = reply.get("ending") == "raised" and "raises-exception" in cell.tags
        if reply.get("ending") != "done" and not expected:
            where = embed.line(reply.get("fault", {}).get("line"))
            if project.for_another_tool:
                problems.warning(where, f"this cell is shown but not run: {complaint(reply)}")
                continue
            problems.error(where, f"this cell failed: {complaint(reply)}")
            break
        exact = _fill_outputs(cell, reply)
        name = f"{cell.name} ({embed.location.file})"
        goldens.append(golden(name, request, reply, "output" if exact else "ending"))
        drawings[embed] = Filled("cell.html", {"cell": cell})
    if not goldens:
        return Outcome(drawings)
    editor, checks = editor_script(), [golden_file("cells", goldens)]
    return Outcome(drawings, [result], [editor], checks, {"editor": editor.path})


def _tags(embed: Embed) -> frozenset[str]:
    """Authors write a YAML list, JSON or bare words, and older books have underscores."""
    return frozenset(re.findall(r"[\w-]+", embed.options.get("tags", "").replace("_", "-")))


def _cell(embed: Embed, number: int, keys: set[str], problems: Problems) -> Cell:
    return Cell(
        name=say("cell.name", number=number),
        code=code_of(embed),
        key=unique_key(code_of(embed), embed.label, keys),
        label=embed.label,
        seconds=seconds_of(embed, problems),
        tags=_tags(embed),
        caption=embed.options.get("caption") or _figure_caption(embed.options.get("mystnb", "")),
    )


def _figure_caption(mystnb: str) -> str:
    """Jupyter Book keeps a cell's caption among its own settings, which arrive as JSON."""
    caption = re.search(r'"caption": ("(?:[^"\\]|\\.)*")', mystnb)
    return str(json.loads(caption[1])).strip() if caption else ""


def _fill_outputs(cell: Cell, reply: Reply) -> bool:
    """Returns whether the page must give the very same output."""
    if cell.tags & {"remove-output", "remove-cell"}:
        return False
    removed = {tag.removeprefix("remove-") for tag in cell.tags if tag.startswith("remove-")}
    removed |= {"warning"} if "stderr" in removed else set()
    cell.outputs = [output for output in reply["outputs"] if output["kind"] not in removed]
    if "fault" in reply:
        cell.outputs.append({"kind": "error", "text": reply["fault"]["text"]})
    cell.note = say("cell.platform") if "platform-dependent" in cell.tags else ""
    return not cell.note
