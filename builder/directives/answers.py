"""Working out each checkpoint's answer, and proving that it can be both failed and passed."""

import json
import math
from collections.abc import Mapping

from builder.directives.editable import Reply, complaint, golden
from builder.goldens import Golden
from builder.problems import Problems
from builder.resolve.embeds import Embed
from lab_core.kit.display.numbers import rounded
from lab_core.kit.words import say

type Trial = tuple[Reply, Reply]  # a request and its reply

DEFAULT_TOLERANCE = "1%"


def parts_of(checkpoint: Embed, *kinds: str) -> list[Embed]:
    return [part for part in checkpoint.children if part.kind.removeprefix("check:") in kinds]


def part_of(checkpoint: Embed, kind: str) -> Embed:
    return parts_of(checkpoint, kind)[0]


def number_answer(checkpoint: Embed, values: Mapping[Embed, float], problems: Problems) -> Reply:
    part, wrongs = part_of(checkpoint, "number"), parts_of(checkpoint, "wrong")
    for each in (part, *wrongs):
        if not each.argument:
            message = f"the argument of {{{each.kind}}} must give a finite number: it has none"
            problems.error(each.location, message)
    if not values.keys() >= {part, *wrongs}:
        return {}
    value = values[part]
    allowed = part.options.get("tolerance", "0" if type(value) is int else DEFAULT_TOLERANCE)
    try:
        size = float(allowed.removesuffix("%"))
    except ValueError:
        size = math.nan
    if not 0 <= size < math.inf:
        problems.error(part.location, f":tolerance: is like 0.05 or 2%, not {allowed!r}")
        return {}

    def interval(centre: float) -> tuple[float, float]:
        # A hair more, so that an answer right on the edge is not lost to rounding.
        reach = abs(centre) * size / 100 if allowed.endswith("%") else size
        reach += 4 * math.ulp(abs(centre) + reach)
        return centre - reach, centre + reach

    low, high = interval(value)
    for wrong in wrongs:
        if not wrong.text.strip():
            problems.error(wrong.location, "a wrong answer needs feedback as its body")
        if low <= values[wrong] <= high:
            message = f"this wrong answer, {values[wrong]}, counts as the right one, {value}"
            problems.error(wrong.location, message)
    # Four digits, or as many more as it takes to be accepted.
    digits = (n for n in range(4, 18) if low <= float(f"{value:.{n}g}") <= high)
    shown = str(value).replace("-", "−") if type(value) is int else rounded(value, next(digits))
    shown = say("checkpoint.within", number=shown, tolerance=allowed) if size else shown
    mistakes = [(wrong, interval(values[wrong])) for wrong in wrongs]
    return {"range": (low, high), "shown": shown, "mistakes": mistakes}


def task_goldens(name: str, part: Embed, trials: list[Trial], problems: Problems) -> list[Golden]:
    goldens = []
    for stage, (request, reply) in zip(("opening state", "solution"), trials, strict=True):
        if "error" in reply or "test_line" in reply:
            message = f"with the {stage}: {reply.get('error') or reply['verdict']}"
            problems.error(part.line(reply.get("test_line")), message)
            return []
        if reply["passed"] != (stage == "solution"):
            outcome = "passes already" if reply["passed"] else f"fails: {reply['verdict']}"
            problems.error(part.location, f"this task's {stage} {outcome}")
        # A verdict may print numbers, which only some labs give to the last digit.
        text = json.dumps({"passed": reply["passed"]}, separators=(",", ":"))
        goldens.append(Golden(f"{name} {stage}", request | {"compare": True}, text))
    return goldens


def exercise_goldens(
    name: str, checkpoint: Embed, trials: list[Trial], problems: Problems
) -> list[Golden]:
    starter, tests, solution = (part_of(checkpoint, k) for k in ("starter", "tests", "solution"))
    (_, started), (_, reply) = trials
    if started.get("passed"):
        problems.error(starter.location, "the starter passes the tests already")
    elif "ending" not in started:
        problems.error(starter.location, complaint(started))
    if "verdict" in reply:
        cause = f" ({complaint(reply)})" if "fault" in reply else ""
        message = f"the solution fails this test: {reply['verdict']}{cause}"
        problems.error(tests.line(reply["test_line"]), message)
    elif not reply.get("passed"):
        where = solution.line(reply.get("fault", {}).get("line"))
        problems.error(where, f"the solution failed: {complaint(reply)}")
    stages = zip(("starter", "solution"), trials, strict=True)
    return [golden(f"{name} {stage}", *trial, "ending") for stage, trial in stages]
