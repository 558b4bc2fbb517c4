"""Cells that cannot run in a page: which they are, why, and what is shown in their place."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from math import isclose
from pathlib import Path
from typing import Any

from builder.directives.editable import Cell, Reply, complaint
from builder.directives.outputs import described
from builder.execute.files import Files
from builder.problems import Location, Problems
from builder.project import Project
from builder.resolve.embeds import Embed
from lab_core.cells.inert import without_scripts
from lab_core.cells.outputs import MOST_CHARACTERS, PLAIN, Output
from lab_core.cells.skipping import ANY_NAME
from lab_core.cells.steady import as_on_a_terminal
from lab_core.kit.replies.numerals import words_and_numbers
from lab_core.kit.words import say

ABSENCES = ("NameError", "FileNotFoundError")  # of what a cell that did not run might have made
# What the error says, which libraries wrap in errors of their own, and what the reader is told.
REFUSED = {"cell.no_network": "cell.stored_network", "cell.no_shell": "cell.stored_shell"}
NAME_IT = "if the page should have it, name its package under `packages` or with --with"
RENAME_IT = "{} is not used, since Python or labpress has a module of that name; rename it"
MAY_BE_TYPOS = ("ModuleNotFoundError", "ImportError", "UsageError")
# Versions print these differently: names such as np.float64, and the shape of a long array.
NO_RESULTS = re.compile(r"\bshape=\([\d, ]*\)|\b[A-Za-z_]\w*")
is_near = partial(isclose, rel_tol=1e-6, abs_tol=1e-12)  # machines round differently
QUOTED = re.compile(r"'([^']*)'")


@dataclass
class Cause:
    location: Location
    message: str
    others: int = 0  # how many cells below are stored for it too
    excused: bool = False  # the code is sound, and only cannot run in a page


def expected_error(embed: Embed, cell: Cell, project: Project) -> Reply:
    """A cell whose saved output is an error is there to show it, and stays live if it does.

    Another tool's leave to fail does not extend to what fails only here, such as a download.
    """
    if "unfinished" in embed.node.attrs:  # so is one that lacks a solution, whatever its error
        return {"raises": "*"}
    errors = [output["data"][PLAIN] for output in embed.outputs if output["kind"] == "error"]
    saved = errors[0].partition(":")[0] if errors else ""
    if "raises-exception" not in cell.tags:
        return {"raises": saved} if saved else {}
    if not project.for_another_tool:
        return {"stored": False}
    return {"raises": saved if saved == "ModuleNotFoundError" else "*"}


class Stored:
    def __init__(self, project: Project, files: Files, problems: Problems) -> None:
        self._project, self._files, self._problems = project, files, problems
        self._reasons: dict[Embed, str] = {}  # for the reader
        self._causes: dict[str, Cause] = {}  # for the author
        self._lost: dict[str, str] = {}  # the cause for which each name is forgotten
        self._lacking: Location | None = None  # the first cell that misses a library
        self._catching: Location | None = None  # the first that goes on without something

    def in_language(self, embed: Embed, language: str) -> None:
        message = f"its language is {language}, and only Python runs"
        reason = say("cell.stored", reason=say("cell.stored_language", language=language))
        self._store(embed, None, message, reason, excused=True)

    def mark(self, cells: dict[Embed, Cell], replies: dict[Embed, Reply]) -> bool:
        """Mark the cells that are stored, name each cause once, and say if no other one failed."""
        sound, gap, latest = True, False, ""
        for place, (embed, reply) in enumerate(replies.items()):
            cell, fault, ending = cells[embed], reply.get("fault", {}), reply.get("ending")
            self._warn_of_kept_out(embed, fault)
            if ending == "raised" and "forgot" not in reply:
                cell.tags |= {"raises-exception"}
            if ending == "done" or (ending == "raised" and "forgot" not in reply):
                continue
            unrun = place != cell.number  # a cell above was never tried, so it might set any name
            gap |= unrun
            missing = "".join(QUOTED.findall(fault.get("summary", ""))[:1])
            out_of_turn = fault.get("summary") == say("cell.out_of_turn")
            follows = gap and (out_of_turn or fault.get("type") in ABSENCES)
            if fault.get("type") == "FileNotFoundError" and self._project.is_notebook:
                follows &= self._might_make(missing)
            if fault.get("type") == "NameError":
                follows &= unrun or bool({missing, ANY_NAME} & self._lost.keys())
            cell.stored = gap = True
            if ending and follows:
                unknown = f"it needs a cell that is not run ({complaint(reply)})"
                latest = self._lost.get(missing) or latest or unknown
                if sound:
                    reason = say("cell.stored", reason=say("cell.stored_follows"))
                    self._store(embed, fault.get("line"), latest, reason)
            elif ending and (fault.get("obstacle") or self._project.for_another_tool):
                latest, reason = self._explain(reply, missing)
                if fault["type"] == "ModuleNotFoundError":
                    self._lacking = self._lacking or embed.location
                # A module or a magic that is not found may be misspelt.
                sure = fault["obstacle"] and not fault["type"].endswith(MAY_BE_TYPOS)
                self._store(embed, fault.get("line"), latest, reason, sure)
            else:
                message = f"this cell failed: {complaint(reply)}"
                self._problems.error(embed.line(fault.get("line")), message)
                sound = False
            self._lost |= dict.fromkeys(reply.get("forgot", ()), latest)
        for cause in self._causes.values():
            more = f" and {cause.others} more below it are" if cause.others else " is"
            tell = self._problems.note if cause.excused else self._problems.warning
            tell(cause.location, f"this cell{more} shown but not run: {cause.message}")
        return sound

    def _warn_of_kept_out(self, embed: Embed, fault: Reply) -> None:
        """Jupyter might have imported the author's file, where the cell gets another module."""
        for name, path in self._files.kept_out.items():
            pattern = rf"(?m)^\s*(from +{name}\b[\w.]* +import|import +([\w. ]+, *)*{name})\b"
            is_explained = f"No module named '{name}'" in fault.get("summary", "")
            if re.search(pattern, embed.text) and not is_explained:
                self._problems.warning(embed.location, RENAME_IT.format(path))

    def note_caught(self, embed: Embed, lacks: Iterable[tuple[str, str]]) -> None:
        """A cell that catches an error may fall back on something that its author never saw."""
        for what in [*filter(None, (self._only_here(*lack) for lack in lacks))][:1]:
            self._catching = self._catching or embed.location
            message = "this cell catches an error, so its result may not be the one you saw"
            self._problems.note(embed.location, f"{message}: {what}")

    def _only_here(self, kind: str, name: str) -> str:
        """Words for the lack, unless it would be the same on the author's computer."""
        if kind == "module" and name in self._files.kept_out:
            return ""  # the author has been warned
        if kind == "module":
            return f"there is no module {name}; {NAME_IT}"
        if kind == "file" and (why := self._files.left_out.get(self._files.name_of(name))):
            return f"{name} {why}"
        if kind == "obstacle":
            return name.rstrip(".")
        lost = self._might_make(name) if kind == "file" else {name, ANY_NAME} & self._lost.keys()
        return f"{name} would come from a cell that is not run" if lost else ""

    def check_against_saved(self, embed: Embed, cell: Cell) -> None:
        """What a missing library or a caught error has changed, only the saved output can show."""
        if self._lacking and self._lacking < embed.location:
            word, cause = "cell.unlike_saved", f"{self._lacking} is not run"
        elif self._catching:
            word, cause = "cell.unlike_saved_caught", f"{self._catching} catches an error"
        else:
            return
        saved, live = _numbers(embed.outputs), _numbers(cell.outputs)
        same = len(saved) == len(live) and all(map(is_near, saved, live))
        if has_run(embed) and not same and cell.steady and "%time" not in cell.code:
            cell.note = say(word)
            message = "this cell prints other numbers than the notebook saved, perhaps because "
            self._problems.note(embed.location, f"{message}the one at {cause}")

    def shown(self, embed: Embed, is_live: bool) -> dict[str, Any]:
        """The values of cell-static.html that stand for a run."""
        return {
            "outputs": [] if is_live else saved_outputs(embed),
            "reason": self._reasons.get(embed, ""),
        }

    def _store(
        self, embed: Embed, line: int | None, message: str, reason: str, excused: bool = False
    ) -> None:
        self._reasons[embed] = reason
        if message in self._causes:
            self._causes[message].others += 1
        else:
            self._causes[message] = Cause(embed.line(line), message)
        # A saved output shows that the code did run on the author's computer.
        self._causes[message].excused |= excused or has_run(embed)

    def _might_make(self, file: str) -> bool:
        """Whether a cell that is stored names that file, or would have fetched or run something."""
        name = self._files.name_of(file)
        if name in self._files.left_out or name.startswith(".."):
            return False
        return any(
            Path(file).name in embed.text or any(say(key) in reason for key in REFUSED.values())
            for embed, reason in self._reasons.items()
        )

    def _explain(self, reply: Reply, missing: str) -> tuple[str, str]:
        """What to tell the author, and what the reader."""
        fault, cause = reply["fault"], complaint(reply)
        advice, reason = "", say("cell.stored_error", cause=cause.partition("\n")[0][:300])
        if reply["ending"] == "flood":
            reason = say("cell.stored_flood")
        elif fault["type"] == "ModuleNotFoundError" and "." in missing:
            advice = f"the page's {missing.partition('.')[0]} has no such part, so mend the import"
        elif fault["type"] == "ModuleNotFoundError":
            path = self._files.kept_out.get(missing)
            advice = RENAME_IT.format(path) if path else NAME_IT
            reason = say("cell.stored_module", module=missing) if missing else reason
        elif fault["type"] == "ImportError" and fault["obstacle"]:
            advice = NAME_IT
        elif fault["obstacle"]:
            reason = next((say(REFUSED[key]) for key in REFUSED if say(key) in cause), cause)
        elif why := self._files.left_out.get(self._files.name_of(missing)):
            advice = f"{missing} {why}"
        elif fault["type"] == "FileNotFoundError" and self._files.name_of(missing)[:2] == "..":
            advice = "to reach above the notebook's folder, build the whole course as a book"
        elif fault["type"] == "FileNotFoundError" and Path(missing).name.startswith("."):
            advice = "hidden files are kept from a page's code, so that no secret is published"
        elif fault["type"] == "FileNotFoundError":
            advice = "put the file in the notebook's folder, or below it"
        else:
            advice = "mend it, or tag it `raises-exception` if the error is meant"
        return "; ".join(filter(None, [cause.rstrip(".") if advice else cause, advice])), say(
            "cell.stored", reason=reason
        )


def has_run(embed: Embed) -> bool:
    return bool(embed.outputs) and all(output["kind"] != "error" for output in embed.outputs)


def _numbers(outputs: Iterable[Output]) -> list[Decimal]:
    shown = [output["data"] for output in outputs if output["kind"] in ("stdout", "value")]
    text = " ".join(data.get(PLAIN, "") for data in shown if not any("image/" in k for k in data))
    return words_and_numbers(NO_RESULTS.sub("", as_on_a_terminal(text)))[1]


def saved_outputs(embed: Embed) -> list[Output]:
    return described(map(_fit_to_show, embed.outputs), embed.options.get("alt", ""))


def _fit_to_show(output: Output) -> Output:
    data = dict(output["data"])
    if text := data.get(PLAIN):
        text = as_on_a_terminal(text)
        if (excess := len(text) - MOST_CHARACTERS) > 0:
            text = f"{text[:MOST_CHARACTERS]}\n{say('cell.shortened', count=f'{excess:,}')}"
        data[PLAIN] = text
    if any(kind.startswith("image/") for kind in data):
        data[PLAIN] = say("cell.picture")  # its text alternative, for want of a better
        if "<script" in data.get("text/html", ""):
            del data["text/html"]  # without its script it shows nothing
    return {**output, "data": without_scripts(data)}
