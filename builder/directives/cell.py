"""Code cells: run in order at build time, and editable in the page."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import zip_longest
from typing import Any

from builder.assets import payload_script
from builder.directives.editable import (
    IMPORT_SECONDS,
    LONGEST_SECONDS,
    Cell,
    Reply,
    cell_job,
    code_of,
    golden,
    seconds_of,
    unique_key,
)
from builder.directives.inline import bake_inline
from builder.directives.moves import has_controls, try_moves
from builder.directives.outcome import Drawing, Filled, Outcome, merged
from builder.directives.outputs import described, draw, live_scripts
from builder.directives.stored import Stored, expected_error, has_run, saved_outputs
from builder.execute.executor import STOPPED, Executor, Result
from builder.goldens import golden_file
from builder.problems import Problems
from builder.project import Project
from builder.read.cell_options import is_left_out, is_solution
from builder.resolve.embeds import Embed
from lab_core.cells.comparing import comparable
from lab_core.cells.outputs import text_output
from lab_core.kit.words import say

PYTHONS = ("python", "python3", "py", "ipython", "ipython3")
PARTS = ("cell", "input", "output")
TAGS = ["platform-dependent", "raises-exception", "skip-execution", "remove-stdout"]
TAGS += ["remove-stderr", *(f"{verb}-{part}" for verb in ("hide", "remove") for part in PARTS)]
TAGS += ["remove-results", "remove-figures", "solution"]
NUMBERING = {"lineno-start", "emphasize-lines"}
UNSEEN = {"remove-cell", "remove-input"}
KEPT_TIMING = re.compile(r"%timeit( -\w+( \d+)?)* -\w*[ov]")  # its result is a value
RUN_ABOVE = b"""\
import contextlib, io, os, pathlib, sys

def run_cells_above(file, names, folder):
    os.makedirs(folder, exist_ok=True)
    os.chdir(folder)
    sys.path.insert(0, os.getcwd())
    names["display"] = print
    scripts = sorted(pathlib.Path(file).parent.glob("cell_*.py"), key=lambda f: int(f.stem[5:]))
    for script in scripts[: scripts.index(pathlib.Path(file))]:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(Exception):
            exec(script.read_text(encoding="utf-8").partition("\\n\\n")[2], names)
"""


def bake_cells(
    project: Project,
    embeds: list[Embed],
    executor: Executor,
    problems: Problems,
    inline: Collection[Embed] = (),
) -> Outcome:
    """`inline` are the values in the prose that are to see the cells' names."""
    listings: dict[Embed, dict[str, Any]] = {}
    cells: dict[Embed, Cell] = {}
    keys: set[str] = set()
    stored = Stored(project, executor.files, problems)
    for number, embed in enumerate(embed for embed in embeds if embed.kind == "code-cell"):
        language = str(embed.argument or project.settings.get("kernelspec") or "python").lower()
        tags = _tags(embed, project, problems)
        for option in sorted(NUMBERING & embed.options.keys()):
            problems.warning(
                embed.location, f":{option}: has no effect on a cell, which readers edit"
            )
        listings[embed] = {"code": code_of(embed), "language": language, "tags": tags, "cell": None}
        if language not in PYTHONS and "skip-execution" not in tags:
            stored.in_language(embed, language)
        elif "skip-execution" not in tags:
            cells[embed] = _cell(embed, number, tags, keys, problems)

    requests = {e: _request(cell) | expected_error(e, cell, project) for e, cell in cells.items()}
    first, second = _run_past_slow_cells(requests, executor, twice=not project.is_notebook)
    replies = dict(zip(cells, [*first.answers, {"error": STOPPED}], strict=False))
    if not stored.mark(cells, replies):
        cells = {}
    for (embed, cell), again in zip_longest(cells.items(), second.answers[: len(cells)]):
        cell.too_slow = "too_slow" in requests[embed]
        if not cell.stored:
            _fill_outputs(cell, replies[embed], again or {}, embed, problems)
            if replies[embed]["ending"] == "done":
                stored.note_caught(embed, (again or {}).get("lacks", ()))
            if not replies[embed]["unseeded"]:
                stored.check_against_saved(embed, cell)
        if project.is_notebook and "timeout" not in embed.options:
            cell.seconds = LONGEST_SECONDS  # Jupyter has no limit, so its cells may well be slow
        elif replies[embed].get("imports") and "timeout" not in embed.options:
            cell.seconds += IMPORT_SECONDS
    is_live = [embed in cells and not cells[embed].stored for embed in listings]
    outputs = [output for cell in cells.values() for output in cell.outputs]
    for embed, runs in zip(listings, is_live, strict=True):
        listings[embed] |= stored.shown(embed, runs)
        outputs += listings[embed]["outputs"]
    drawn = draw(outputs)._replace(cells=is_live)
    order = [embed for embed in embeds if embed in cells or embed in inline]
    baked = {embed: (cell, replies[embed]) for embed, cell in cells.items()}
    drawn = merged([drawn, bake_inline(order, requests, baked, executor, problems)])
    drawings: dict[Embed, Drawing] = {
        embed: Filled("cell-static.html", listing) for embed, listing in listings.items()
    }

    # Code that the reader does not see is published only for the sake of what they can run or move.
    runnable = [n for n, c in enumerate(cells.values(), 1) if not (c.stored or c.tags & UNSEEN)]
    runnable += [n for n, cell in enumerate(cells.values(), 1) if has_controls(cell)]
    shipped = dict(list(cells.items())[: max(runnable, default=0)])
    for embed, cell in cells.items():
        if not (cell.stored or "remove-cell" in cell.tags):
            cell = cell if embed in shipped else replace(cell, code="", key="")
            drawings[embed] = Filled("cell.html", {"cell": cell})
        elif embed in shipped:
            hidden = replace(cell, tags=cell.tags | {"remove-cell"}, label=None, caption="")
            drawings[embed] = Filled("cell-static.html", listings[embed] | {"cell": hidden})
    if not shipped:
        return merged([Outcome(drawings), drawn])
    live, folder = [_up_to(len(shipped), first)], executor.files.folder or "."
    moves = try_moves([*shipped.values()], [*requests.values()], first.answers, executor)
    return merged([Outcome(drawings, live), drawn, moves, _for_the_page(shipped, replies, folder)])


def _run_past_slow_cells(
    requests: dict[Embed, Reply], executor: Executor, twice: bool
) -> Sequence[Result]:
    """A cell that stops the run is stored if it has a saved output, and its request says so."""
    while True:
        runs = _run([*requests.values()], executor, twice)
        slow = [*requests, None][len(runs[0].answers)]
        if not slow or not has_run(slow) or "too_slow" in requests[slow]:
            return runs
        requests[slow] |= {"too_slow": True, "stored": True, "raises": None}


def _run(requests: list[Reply], executor: Executor, twice: bool) -> Sequence[Result]:
    """Two runs, of which the second has clues. What differs depends on the clock or the like.

    A notebook may take minutes, so one run serves as both unless there is cause for doubt.
    """
    if not requests:
        return [Result([], True, [])] * 2
    plain, watched = cell_job(requests), cell_job(requests, watch=True)
    if twice or any(KEPT_TIMING.search(request["code"]) for request in requests):
        return executor.run([plain, watched])
    [only] = executor.run([watched])
    doubt = only.used("unsteady") or any("chance" in reply["clues"] for reply in only.answers)
    return [*executor.run([plain]), only] if doubt else [only, only]


def _up_to(count: int, run: Result) -> Result:
    """The run without what only its later cells used, which is not to be published."""
    later = {used for reply in run.answers[count:] for used in reply["used"]}
    later |= {("imported", name) for reply in run.answers[count:] for name in reply["imports"]}
    return run._replace(inputs=[used for used in run.inputs if used not in later])


def _tags(embed: Embed, project: Project, problems: Problems) -> frozenset[str]:
    """Authors write a YAML list, JSON or bare words, and older books have underscores."""
    tags = frozenset(re.findall(r"[\w-]+", embed.options.get("tags", "").replace("_", "-")))
    for tag in sorted(tag for tag in tags.difference(TAGS) if not is_solution([tag])):
        meant = get_close_matches(tag.lower(), TAGS, 1, 0.75)
        if meant or not project.for_another_tool:  # other tools have tags of their own
            advice = f"did you mean `{meant[0]}`?" if meant else f"the tags are {', '.join(TAGS)}"
            problems.warning(embed.location, f"the tag `{tag}` has no effect; {advice}")
    return tags


def _cell(
    embed: Embed, number: int, tags: frozenset[str], keys: set[str], problems: Problems
) -> Cell:
    return Cell(
        name=say("cell.name", number=number + 1),
        code=code_of(embed),
        key=unique_key(code_of(embed) + embed.node.attrs.get("withheld", ""), embed.label, keys),
        number=number,
        label=embed.label,
        seconds=seconds_of(embed, problems),
        tags=tags,
        caption=embed.options.get("caption", ""),
        alt=embed.options.get("alt", ""),
    )


def _request(cell: Cell) -> Reply:
    return {"op": "cell", "name": cell.name, "code": cell.code, "seeded": True, "stored": True}


def _fill_outputs(cell: Cell, reply: Reply, again: Reply, embed: Embed, problems: Problems) -> None:
    if cell.tags & {"remove-output", "remove-cell"}:
        return
    if "unfinished" in embed.node.attrs and "fault" in reply:
        cell.note = say("cell.awaits_answer", cause=reply["fault"]["summary"])
        return
    shown = [comparable(each, "output", cell.removed) for each in (reply, again) if each]
    if shown[1:] != shown[:1]:
        instead = "the saved one is shown" if embed.outputs else "none is baked"
        problems.warning(embed.location, f"this cell's output changes with each run, so {instead}")
        cell.outputs = saved_outputs(embed)
        cell.note = say("cell.unsteady_saved" if embed.outputs else "cell.unsteady")
        return
    kept = [output for output in reply["outputs"] if not is_left_out(output, cell.tags)]
    cell.outputs = described(kept, cell.alt)
    if fault := reply.get("fault"):  # its lines of code are in "text" alone
        text = fault["summary" if cell.tags & UNSEEN else "text"]
        cell.outputs.append(text_output("error", text))
    cell.note = say("cell.platform") if "platform-dependent" in cell.tags else ""
    cell.steady, cell.clues = not cell.note, again["clues"]


def _for_the_page(cells: dict[Embed, Cell], replies: dict[Embed, Reply], folder: str) -> Outcome:
    """What the page and `verify` need to run these cells and to compare their outputs."""
    goldens, baked, scripts = [], {}, {"cells/__init__.py": RUN_ABOVE}
    for after, (embed, cell) in enumerate(cells.items()):
        scripts[f"cells/cell_{cell.number + 1:02}.py"] = (
            f"# Run this with: python -m cells.cell_{cell.number + 1:02}\n"
            f"__import__('cells').run_cells_above(__file__, globals(), {folder!r})\n\n{cell.code}\n"
        ).encode()
        if not cell.stored:
            request = _request(cell) | {"after": after, "removed": cell.removed, "stored": False}
            depth = "output" if cell.steady else "ending"
            check = golden(f"{cell.name} ({embed.location.file})", request, replies[embed], depth)
            goldens.append(check._replace(clues=dict.fromkeys(cell.clues, ())))
            if cell.steady:
                facts = {"reply": json.loads(check.reply), "clues": cell.clues}
                baked[cell.name] = {"baked": facts, "removed": cell.removed}
    places = [str(embed.location) for embed, cell in cells.items() if cell.tags & UNSEEN]
    note = f"Publishing removed code, since the page needs it to run: {', '.join(places)}"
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
