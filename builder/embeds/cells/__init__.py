"""Code cells: run at build time, and editable in the page."""

import json
import re

from builder.document.embed import Embed
from builder.document.highlighting import highlight
from builder.embeds import Baked
from builder.embeds.cells.plan import plan
from builder.embeds.editable import (
    Cell,
    Reply,
    ask,
    code_of,
    complaint,
    editor_script,
    golden,
    line_in,
    seconds_of,
    unique_key,
)
from builder.goldens import Golden, golden_file
from builder.oven import Oven, Request
from builder.problems import Problems
from builder.templates import fill
from lab_core.kit.words import say

ABSENCES = ("NameError", "FileNotFoundError", "ModuleNotFoundError")
CHANGEABLE = re.compile(
    r"\b(time|timeit|datetime|uuid|secrets|urandom|getpid|tempfile|tracemalloc|SystemRandom)\b"
    r"|\b(id|empty|empty_like)\(|\b(Random|seed)\(\)"
)


def bake(embeds: list[Embed], oven: Oven, problems: Problems) -> Baked:
    languages = [_language(embed, oven) for embed in embeds]
    skipped = ["skip-execution" in _tags(embed) for embed in embeds]
    steps = plan(list(zip(languages, map(code_of, embeds), skipped, strict=True)), oven)
    cells: dict[Embed, Cell] = {}
    goldens: list[Golden] = []
    scripts: dict[str, bytes] = {}
    keys: set[str] = set()
    left_out: set[Embed] = set()  # these might have made a name or a file
    broken: set[int] = set()

    for place, (embed, step) in enumerate(zip(embeds, steps, strict=True)):
        if step.obstacle:
            problems.warning(embed.location, f"this cell is shown but not run: {step.obstacle}")
            left_out.add(embed)
        if step.code is None or broken.intersection(step.needs):
            continue  # after a broken cell, it would only repeat the error
        cell = _cell(embed, len(cells) + 1, keys, problems)
        if step.obstacle:
            cell = Cell(cell.name, step.code, cell.key, tags=frozenset({"remove-cell"}))
        before = [cells[embeds[at]] for at in step.needs if embeds[at] in cells]
        request = {"op": "cell", "name": cell.name, "code": cell.code, "seeded": True}
        request["before"] = [[earlier.name, earlier.code] for earlier in before]
        reply = ask(oven, request, embed, problems)
        expected = reply.get("ending") == "raised" and "raises-exception" in cell.tags
        if reply.get("ending") != "done" and not expected:
            fault = reply.get("fault", {})
            where = line_in(embed, fault.get("line"))
            if oven.project.for_another_tool or (left_out and fault.get("type") in ABSENCES):
                problems.warning(where, f"this cell is shown but not run: {complaint(reply)}")
            else:
                problems.error(where, f"this cell failed: {complaint(reply)}")
                broken.add(place)
            continue
        cells[embed] = cell
        exact = _fill_outputs(cell, request, reply, oven, embed, problems)
        name = f"{cell.name} ({embed.location.file})"
        goldens.append(golden(name, request, reply, "output" if exact else "ending"))
        scripts[f"cells/cell_{len(cells):02}.py"] = _script(len(cells), [*before, cell])

    def draw(embed: Embed, _: str) -> str:
        live = cells[embed].html() if embed in cells else ""
        if live and embed not in left_out:
            return live
        code = highlight(code_of(embed), _language(embed, oven))
        return live + fill("cell-static.html", embed=embed, code=code, tags=_tags(embed))

    if not any(cell.tags.isdisjoint({"remove-cell", "remove-input"}) for cell in cells.values()):
        return Baked({"code-cell": draw})
    editor = editor_script()
    checks = [golden_file("cells", goldens)]
    return Baked({"code-cell": draw}, True, [editor], checks, {"editor": editor.path}, scripts)


def _language(embed: Embed, oven: Oven) -> str:
    return str(embed.argument or oven.project.settings.get("kernelspec") or "python").lower()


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


def _fill_outputs(
    cell: Cell, request: Request, reply: Reply, oven: Oven, embed: Embed, problems: Problems
) -> bool:
    """Returns whether the page must give the very same output."""
    if cell.tags & {"remove-output", "remove-cell"}:
        return False
    codes = [code for _, code in request["before"]] + [cell.code]
    again = request | {"again": True}
    if any(map(CHANGEABLE.search, codes)) and ask(oven, again, embed, problems) != reply:
        problems.warning(
            embed.location, "this cell's output changes with each run, so none is baked"
        )
        cell.note = say("cell.unsteady")
        return False
    removed = {tag.removeprefix("remove-") for tag in cell.tags if tag.startswith("remove-")}
    removed |= {"warning"} if "stderr" in removed else set()
    cell.outputs = [output for output in reply["outputs"] if output["kind"] not in removed]
    if "fault" in reply:
        cell.outputs.append({"kind": "error", "text": reply["fault"]["text"]})
    cell.note = say("cell.platform") if "platform-dependent" in cell.tags else ""
    return not cell.note


def _script(number: int, cells: list[Cell]) -> bytes:
    parts = [f"# Run this with: python -m cells.cell_{number:02}"]
    parts += ["display = print"] * any("display(" in cell.code for cell in cells)
    for cell in cells:
        fails = "raises-exception" in cell.tags and cell is not cells[-1]
        code = f"try:\n    exec({cell.code!r})\nexcept Exception:\n    pass" if fails else cell.code
        parts.append(f"# {cell.name}\n{code}")
    return ("\n\n".join(parts) + "\n").encode()
