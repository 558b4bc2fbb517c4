"""Code cells: run in order at build time, and editable in the page."""

import json
import re
from dataclasses import replace
from difflib import get_close_matches
from itertools import zip_longest

from builder.assets import payload_script
from builder.directives.editable import (
    Cell,
    Reply,
    cell_job,
    code_of,
    complaint,
    golden,
    seconds_of,
    unique_key,
)
from builder.directives.outcome import Drawing, Filled, Outcome, merged
from builder.directives.outputs import draw, live_scripts
from builder.execute.executor import STOPPED, Executor
from builder.goldens import golden_file
from builder.problems import Problems
from builder.project import Project
from builder.resolve.embeds import Embed
from lab_core.cells.comparing import comparable
from lab_core.cells.outputs import text_output
from lab_core.kit.words import say

PYTHONS = ("python", "python3", "py", "ipython", "ipython3")
PARTS = ("cell", "input", "output")
TAGS = ["platform-dependent", "raises-exception", "skip-execution", "remove-stdout"]
TAGS += ["remove-stderr", *(f"{verb}-{part}" for verb in ("hide", "remove") for part in PARTS)]
UNSEEN = {"remove-cell", "remove-input"}
ABSENCES = ("NameError", "FileNotFoundError")  # of what a cell that did not run might have made
RUN_ABOVE = b"""\
import contextlib, io, pathlib

def run_cells_above(file, names):
    names["display"] = print
    scripts = sorted(pathlib.Path(file).parent.glob("cell_*.py"), key=lambda f: int(f.stem[5:]))
    for script in scripts[: scripts.index(pathlib.Path(file))]:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(Exception):
            exec(script.read_text(encoding="utf-8").partition("\\n\\n")[2], names)
"""


def bake_cells(
    project: Project, embeds: list[Embed], executor: Executor, problems: Problems
) -> Outcome:
    drawings: dict[Embed, Drawing] = {}
    cells: dict[Embed, Cell] = {}
    keys: set[str] = set()
    for number, embed in enumerate(embed for embed in embeds if embed.kind == "code-cell"):
        language = str(embed.argument or project.settings.get("kernelspec") or "python").lower()
        tags = _tags(embed, project, problems)
        listing = {"code": code_of(embed), "language": language, "tags": tags, "cell": None}
        drawings[embed] = Filled("cell-static.html", listing)
        if language not in PYTHONS and "skip-execution" not in tags:
            _not_run(embed, None, f"its language is {language}, and only Python runs", problems)
        elif "skip-execution" not in tags:
            cells[embed] = _cell(embed, number, tags, keys, problems)
    if not cells:
        return Outcome(drawings)

    # What differs between two runs depends on the clock or the like.
    requests = [_request(cell) for cell in cells.values()]
    first, second = executor.run([cell_job(requests), cell_job(requests, watch=True)])
    replies = dict(zip(cells, [*first.answers, {"error": STOPPED}], strict=False))
    if not _judge(cells, replies, project, problems):
        return Outcome(drawings)
    for (embed, cell), again in zip_longest(cells.items(), second.answers):
        if not cell.stored:
            _fill_outputs(cell, replies[embed], again or {}, embed, problems)
    styles = draw([output for cell in cells.values() for output in cell.outputs])

    # Code that the reader does not see is published only for the sake of a cell that they can run.
    runnable = [n for n, c in enumerate(cells.values(), 1) if not (c.stored or c.tags & UNSEEN)]
    shipped = dict(list(cells.items())[: max(runnable, default=0)])
    for embed, cell in cells.items():
        if not (cell.stored or "remove-cell" in cell.tags):
            cell = cell if embed in shipped else replace(cell, code="", key="")
            drawings[embed] = Filled("cell.html", {"cell": cell})
        elif embed in shipped:
            listing = {"code": cell.code, "language": "python", "tags": cell.tags}
            hidden = replace(cell, tags=cell.tags | {"remove-cell"}, label=None, caption="")
            drawings[embed] = Filled("cell-static.html", listing | {"cell": hidden})
    if not shipped:
        return merged([Outcome(drawings), styles])
    # A file that only the cells below those read is not published either.
    live = [first] if shipped == cells else executor.run([cell_job(requests[: len(shipped)])])
    return merged([Outcome(drawings, live), styles, _for_the_page(shipped, replies)])


def _tags(embed: Embed, project: Project, problems: Problems) -> frozenset[str]:
    """Authors write a YAML list, JSON or bare words, and older books have underscores."""
    tags = frozenset(re.findall(r"[\w-]+", embed.options.get("tags", "").replace("_", "-")))
    for tag in sorted(tags.difference(TAGS)):
        meant = get_close_matches(tag.lower(), TAGS, 1, 0.75)
        if meant or not project.for_another_tool:  # other tools have tags of their own
            advice = f"did you mean `{meant[0]}`?" if meant else f"the tags are {', '.join(TAGS)}"
            problems.warning(embed.location, f"the tag `{tag}` has no effect; {advice}")
    return tags


def _cell(
    embed: Embed, number: int, tags: frozenset[str], keys: set[str], problems: Problems
) -> Cell:
    # Jupyter Book keeps a cell's caption among its own settings, which arrive as JSON.
    mystnb = re.search(r'"caption": ("(?:[^"\\]|\\.)*")', embed.options.get("mystnb", ""))
    return Cell(
        name=say("cell.name", number=number + 1),
        code=code_of(embed),
        key=unique_key(code_of(embed), embed.label, keys),
        number=number,
        label=embed.label,
        seconds=seconds_of(embed, problems),
        tags=tags,
        caption=embed.options.get("caption") or (json.loads(mystnb[1]).strip() if mystnb else ""),
    )


def _request(cell: Cell) -> Reply:
    stored = "raises-exception" not in cell.tags  # that is, if it should fail
    return {"op": "cell", "name": cell.name, "code": cell.code, "seeded": True, "stored": stored}


def _judge(
    cells: dict[Embed, Cell],
    replies: dict[Embed, Reply],
    project: Project,
    problems: Problems,
) -> bool:
    """Mark the cells that cannot run in a page, and return whether no other one failed."""
    sound, gap = True, False
    for place, (embed, reply) in enumerate(replies.items()):
        cell, fault = cells[embed], reply.get("fault", {})
        ending = reply.get("ending")
        if ending == "done" or (ending == "raised" and "raises-exception" in cell.tags):
            continue
        gap |= place != cell.number  # a cell above was skipped
        follows = gap and fault.get("type") in ABSENCES
        cell.stored = gap = True
        if ending and (follows or fault.get("obstacle") or project.for_another_tool):
            if sound or not follows:
                advice = "; if the page should have it, add it to the front matter's `packages`"
                cause = complaint(reply) + advice * (fault.get("type") == "ModuleNotFoundError")
                reason = f"it needs a cell that is not run ({cause})" if follows else cause
                _not_run(embed, fault.get("line"), reason, problems)
        else:
            problems.error(embed.line(fault.get("line")), f"this cell failed: {complaint(reply)}")
            sound = False
    return sound


def _not_run(embed: Embed, line: int | None, reason: str, problems: Problems) -> None:
    problems.warning(embed.line(line), f"this cell is shown but not run: {reason}")


def _fill_outputs(cell: Cell, reply: Reply, again: Reply, embed: Embed, problems: Problems) -> None:
    if cell.tags & {"remove-output", "remove-cell"}:
        return
    shown = [comparable(each, "output", cell.removed) for each in (reply, again) if each]
    if shown[1:] != shown[:1]:
        message = "this cell's output changes with each run, so none is baked"
        problems.warning(embed.location, message)
        cell.note = say("cell.unsteady")
        return
    cell.outputs = [output for output in reply["outputs"] if output["kind"] not in cell.removed]
    if fault := reply.get("fault"):  # its lines of code are in "text" alone
        cell.outputs.append(
            text_output("error", fault["summary" if cell.tags & UNSEEN else "text"])
        )
    cell.note = say("cell.platform") if "platform-dependent" in cell.tags else ""
    cell.steady, cell.clues = not cell.note, again["clues"]


def _for_the_page(cells: dict[Embed, Cell], replies: dict[Embed, Reply]) -> Outcome:
    """What the page and `verify` need to run these cells and to compare their outputs."""
    goldens, baked, scripts = [], {}, {"cells/__init__.py": RUN_ABOVE}
    for after, (embed, cell) in enumerate(cells.items()):
        scripts[f"cells/cell_{cell.number + 1:02}.py"] = (
            f"# Run this with: python -m cells.cell_{cell.number + 1:02}\n"
            f"__import__('cells').run_cells_above(__file__, globals())\n\n{cell.code}\n"
        ).encode()
        if not cell.stored:
            request = _request(cell) | {"after": after, "removed": cell.removed, "stored": False}
            name, depth = (
                f"{cell.name} ({embed.location.file})",
                "output" if cell.steady else "ending",
            )
            check = golden(name, request, replies[embed], depth)
            goldens.append(check._replace(clues=dict.fromkeys(cell.clues, ())))
            if cell.steady:
                facts = {"reply": json.loads(check.reply), "clues": cell.clues}
                baked[cell.name] = {"baked": facts, "removed": cell.removed}
    places = [str(embed.location) for embed, cell in cells.items() if cell.tags & UNSEEN]
    note = f"Publishing removed code, since the cells below it need it to run: {', '.join(places)}"
    script = payload_script("cells", baked)
    imports = {c.name: names for e, c in cells.items() if (names := replies[e].get("imports"))}
    own = Outcome(
        assets=[script],
        goldens=[golden_file("cells", goldens)],
        config={"bakedCells": script.path, "cellImports": imports},
        scripts=scripts,
        notes=[note] if places else [],
    )
    return merged([own, live_scripts()])
