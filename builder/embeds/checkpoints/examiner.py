"""Working out each checkpoint's answer, and proving that it can be both failed and passed."""

import json
import math
from dataclasses import dataclass, field
from typing import Any

from builder.document.embed import Embed
from builder.document.highlighting import highlight
from builder.embeds.cells.plan import importable, obstacle
from builder.embeds.editable import (
    Cell,
    ask,
    code_of,
    complaint,
    golden,
    line_in,
    seconds_of,
    unique_key,
)
from builder.embeds.labs.placing import Placement, read_state
from builder.goldens import Golden
from builder.oven import Oven
from builder.problems import Problems
from lab_core.kit.display.numbers import rounded
from lab_core.kit.words import say

DEFAULT_TOLERANCE = "1%"
AS_JSON = "__import__('json').dumps(np.asarray(({})).item())"


@dataclass
class Checkpoint:
    embed: Embed
    kind: str
    id: str
    key: str  # under which the page keeps the reader's answer
    sound: bool = True
    answer: dict[str, Any] = field(default_factory=dict)  # what its kind's template needs

    @property
    def name(self) -> str:
        return say("checkpoint.name", number=self.embed.number)

    @property
    def predict(self) -> bool:
        return self.embed.options.get("predict", "false").lower() != "false"

    def parts(self, *kinds: str) -> list[Embed]:
        return [part for part in self.embed.children if part.kind.removeprefix("check:") in kinds]


class Examiner:
    def __init__(self, embeds: list[Embed], oven: Oven, problems: Problems) -> None:
        self.embeds, self.oven, self.problems = embeds, oven, problems
        self.placement = Placement(embeds, problems)
        self.goldens: list[Golden] = []
        self._keys: set[str] = set()

    def examine(self, points: list[Checkpoint]) -> None:
        numeric = [point for point in points if point.kind == "number"]
        values = self._values({part for p in numeric for part in p.parts("number", "wrong")})
        for point in points:
            if point.kind == "number":
                point.answer = self._number(point, values)
            elif point.kind == "lab":
                point.answer = self._task(point)
            elif point.kind == "code":
                point.answer = self._exercise(point)
            point.sound = point.kind == "choice" or bool(point.answer)

    def _values(self, parts: set[Embed]) -> dict[Embed, float]:
        if not parts:
            return {}
        last = max(index for index, embed in enumerate(self.embeds) if embed in parts)
        asked = [e for e in self.embeds[: last + 1] if e.kind == "setup" or e in parts]
        pieces = [
            ("setup", e.text) if e.kind == "setup" else ("eval", AS_JSON.format(e.argument))
            for e in asked
        ]
        request = {"op": "values", "pieces": pieces, "lab_keys": self.oven.lab_keys}
        values: dict[Embed, float] = {}
        answers = ask(self.oven, request, asked[-1], self.problems)["answers"]
        for embed, answer in zip(asked, answers, strict=True):
            if embed.kind == "setup":
                if "error" in answer:
                    break  # which is reported with the values in the prose
                continue
            value = json.loads(answer.get("text", "null"))
            if type(value) in (int, float) and abs(value) < 1e300:
                values[embed] = value
            else:
                found = answer.get("error", f"it is {value!r}") if embed.argument else "it has none"
                message = f"the argument of {{{embed.kind}}} must give a finite number: {found}"
                self.problems.error(embed.location, message)
        return values

    def _number(self, point: Checkpoint, values: dict[Embed, float]) -> dict[str, Any]:
        [part], wrongs = point.parts("number"), point.parts("wrong")
        if not values.keys() >= {part, *wrongs}:
            return {}
        value = values[part]
        allowed = part.options.get("tolerance", "0" if type(value) is int else DEFAULT_TOLERANCE)
        try:
            size = float(allowed.removesuffix("%"))
        except ValueError:
            size = math.nan
        if not 0 <= size < math.inf:
            self.problems.error(part.location, f":tolerance: is like 0.05 or 2%, not {allowed!r}")
            return {}

        def interval(centre: float) -> tuple[float, float]:
            # A hair more, so that an answer right on the edge is not lost to rounding.
            reach = abs(centre) * size / 100 if allowed.endswith("%") else size
            reach += 4 * math.ulp(abs(centre) + reach)
            return centre - reach, centre + reach

        low, high = interval(value)
        for wrong in wrongs:
            if not wrong.text.strip():
                self.problems.error(wrong.location, "a wrong answer needs feedback as its body")
            if low <= values[wrong] <= high:
                message = f"this wrong answer, {values[wrong]}, counts as the right one, {value}"
                self.problems.error(wrong.location, message)
        shown = _shown(value, low, high)
        if size:
            shown = say("checkpoint.within", number=shown, tolerance=allowed)
        mistakes = [(wrong, interval(values[wrong])) for wrong in wrongs]
        return {"range": (low, high), "shown": shown, "mistakes": mistakes}

    def _task(self, point: Checkpoint) -> dict[str, Any]:
        [part] = point.parts("lab")
        if not (lab := self.placement.find(part.argument, part)):
            return {}
        if "solution" not in part.options:
            self.problems.error(part.location, 'a task needs a :solution: such as {"degree": 2}')
            return {}
        changes = read_state(part.options["solution"], part, self.problems)
        for stage, state in (("opening state", lab.state), ("solution", lab.state | changes)):
            request = {"op": "task", "subject": lab.lab, "state": state, "tests": code_of(part)}
            reply = ask(self.oven, request | {"describe": list(changes)}, part, self.problems)
            if "error" in reply or "test_line" in reply:
                message = f"with the {stage}: {reply.get('error') or reply['verdict']}"
                self.problems.error(line_in(part, reply.get("test_line")), message)
                return {}
            if reply["passed"] != (stage == "solution"):
                outcome = "passes already" if reply["passed"] else f"fails: {reply['verdict']}"
                self.problems.error(part.location, f"this task's {stage} {outcome}")
            # A verdict may print numbers, which only some labs give to the last digit.
            text = json.dumps({"passed": reply["passed"]}, separators=(",", ":"))
            self.goldens.append(Golden(f"{point.name} {stage}", request | {"compare": True}, text))
        settings = "; ".join(reply["settings"])
        return {"lab": lab.id, "tests": code_of(part), "link": reply["link"], "settings": settings}

    def _exercise(self, point: Checkpoint) -> dict[str, Any]:
        [starter], [tests], [solution] = map(point.parts, ("starter", "tests", "solution"))
        for part in (starter, tests, solution):
            if reason := obstacle("python", code_of(part), importable(self.oven)):
                self.problems.error(part.location, f"this code cannot run in the page: {reason}")
                return {}
        for part in (starter, solution):
            request = {"op": "cell", "name": point.name, "code": code_of(part), "seeded": True}
            request["tests"] = code_of(tests)
            reply = ask(self.oven, request, part, self.problems)
            if part is starter and reply.get("passed"):
                self.problems.error(part.location, "the starter passes the tests already")
            elif part is solution and "verdict" in reply:
                cause = f" ({complaint(reply)})" if "fault" in reply else ""
                message = f"the solution fails this test: {reply['verdict']}{cause}"
                self.problems.error(line_in(tests, reply["test_line"]), message)
            elif part is solution and not reply.get("passed"):
                where = line_in(part, reply.get("fault", {}).get("line"))
                self.problems.error(where, f"the solution failed: {complaint(reply)}")
            name = f"{point.name} {part.kind.removeprefix('check:')}"
            self.goldens.append(golden(name, request, reply, "ending"))
        cell = Cell(
            name=point.name,
            code=code_of(starter),
            key=unique_key(f"exercise {code_of(starter)}", point.embed.label, self._keys),
            seconds=seconds_of(point.embed, self.problems),
            tests=code_of(tests),
        )
        return {"cell": cell, "solution": highlight(code_of(solution), "python")}


def _shown(value: float, low: float, high: float) -> str:
    """The answer with four digits, or as many more as it takes to be accepted."""
    if type(value) is int:
        return str(value).replace("-", "−")
    digits = next(n for n in range(4, 18) if low <= float(f"{value:.{n}g}") <= high)
    return rounded(value, digits)
