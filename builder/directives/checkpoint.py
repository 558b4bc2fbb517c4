"""Checkpoints: a question, then the parts that say how it is answered."""

from collections.abc import Mapping

from builder.directives import answers
from builder.directives.answers import part_of, parts_of
from builder.directives.editable import Cell, Reply, cell_job, code_of, seconds_of, unique_key
from builder.directives.outcome import Drawing, Filled, Outcome
from builder.directives.outputs import live_scripts
from builder.directives.placing import Placement, read_state
from builder.execute.executor import STOPPED, Executor, Job
from builder.goldens import Golden, golden_file
from builder.problems import Problems
from builder.read.tree import nodes_in
from builder.resolve.embeds import Embed
from lab_core.kit.display.markup import formulas_in, label_html
from lab_core.kit.display.tex import vouched
from lab_core.kit.words import say

# For each kind of checkpoint: the parts of which it has exactly one, and any number.
SHAPES = {
    "code": ({"starter", "tests", "solution"}, set[str]()),
    "lab": ({"lab"}, set[str]()),
    "number": ({"number"}, {"wrong"}),
    "choice": (set[str](), {"right", "wrong"}),
}
BARE_SHAPES = {  # without solutions
    "code": ({"starter"}, set[str]()),
    "lab": ({"lab"}, set[str]()),
    "number": ({"number"}, set[str]()),
    "choice": (set[str](), {"choice"}),
}


def bake_checkpoints(
    embeds: list[Embed],
    placement: Placement,
    numbers: Mapping[Embed, float],
    executor: Executor,
    problems: Problems,
) -> Outcome:
    drawings: dict[Embed, Drawing] = {e: "" for e in embeds if e.kind.startswith("check:")}
    for part in drawings:
        if not (part.parent and part.parent.kind == "checkpoint"):
            problems.error(part.location, f"{{{part.kind}}} belongs directly in a {{checkpoint}}")
    kinds = {e: kind for e in embeds if e.kind == "checkpoint" and (kind := _kind(e, problems))}
    requests = {e: _requests(e, kind, placement, problems) for e, kind in kinds.items()}
    live = executor.run([_job(request) for each in requests.values() for request in each])
    replies = (result.answers[0] if result.answers else {"error": STOPPED} for result in live)
    keys, goldens = set[str](), list[Golden]()

    for embed, kind in kinds.items():
        name, trials = _name(embed), [(request, next(replies)) for request in requests[embed]]
        key = unique_key(embed.text, embed.label, keys)  # under which the page keeps the answer
        answer: Reply = {}
        if kind == "choice":
            several = len(parts_of(embed, "right")) > 1 or "several" in embed.node.attrs
            answer = {"choices": _choices(embed, problems), "several": several}
        elif is_withheld(embed):
            answer = _unchecked(embed, kind, placement, keys, problems)
        elif kind == "number":
            answer = answers.number_answer(embed, numbers, problems)
        elif kind == "code":
            goldens += answers.exercise_goldens(name, embed, trials, problems)
            cell = _exercise(embed, trials[0][0]["tests"], keys, problems)
            answer = {"cell": cell, "solution": trials[1][0]["code"]}
        elif trials:
            part, solved = part_of(embed, "lab"), trials[1][1]
            goldens += (proven := answers.task_goldens(name, part, trials, problems))
            if proven and (lab := placement.find(part.argument, part)):
                answer = {"lab": lab.id, "tests": code_of(part), "link": solved["link"]}
                answer["settings"] = "; ".join(solved["settings"])
        if answer:
            predict = embed.options.get("predict", "false").lower() != "false"
            shown: Reply = {"kind": "predict" if predict else kind, "name": name, "key": key}
            with vouched():
                title = label_html(embed.argument)
            shown |= {
                "title": title,
                "formulas": formulas_in(title),
                "withheld": is_withheld(embed),
            }
            drawings[embed] = Filled("checkpoint.html", shown | {"answer": answer})

    scripts = live_scripts() if "code" in kinds.values() else Outcome()
    config = {"checkpoints": len(kinds), **scripts.config} if kinds else {}
    files = [golden_file("checkpoints", goldens)] if goldens else []
    return Outcome(drawings, live, assets=scripts.assets, goldens=files, config=config)


def is_withheld(embed: Embed) -> bool:
    return "withheld" in embed.node.attrs


def _unchecked(
    embed: Embed, kind: str, placement: Placement, keys: set[str], problems: Problems
) -> Reply:
    """What the page needs to take an answer that it cannot check."""
    if kind == "code":
        return {"cell": _exercise(embed, "", keys, problems)}
    if kind == "number":
        return {"range": ()}
    part = part_of(embed, "lab")
    return {"lab": lab.id} if (lab := placement.find(part.argument, part)) else {}


def _exercise(embed: Embed, tests: str, keys: set[str], problems: Problems) -> Cell:
    starter = code_of(part_of(embed, "starter"))
    key = unique_key(f"exercise {starter}", embed.label, keys)
    return Cell(_name(embed), starter, key, seconds=seconds_of(embed, problems), tests=tests)


def _job(request: Reply) -> Job:
    return cell_job([request]) if request["op"] == "cell" else Job("requests:answer", request)


def _name(checkpoint: Embed) -> str:
    return say("checkpoint.name", number=checkpoint.number)


def _requests(embed: Embed, kind: str, placement: Placement, problems: Problems) -> list[Reply]:
    """One that must fail and one that must pass, for a checkpoint that Python judges.

    Without its solution an exercise is still run, so that the page gets what its starter uses.
    """
    if kind == "code":
        tests = "".join(map(code_of, parts_of(embed, "tests")))
        run = {"op": "cell", "name": _name(embed), "seeded": True, "tests": tests}
        codes = [*parts_of(embed, "starter"), *parts_of(embed, "solution")]
        return [run | {"code": code_of(part)} for part in codes]
    for part in () if is_withheld(embed) else parts_of(embed, "lab"):
        if "solution" not in part.options:
            problems.error(part.location, 'a task needs a :solution: such as {"degree": 2}')
        elif lab := placement.find(part.argument, part):
            changes = read_state(part.options["solution"], part, problems)
            task = {
                "op": "task",
                "subject": lab.lab,
                "tests": code_of(part),
                "describe": [*changes],
            }
            return [task | {"state": state} for state in (lab.state, lab.state | changes)]
    return []


def _kind(embed: Embed, problems: Problems) -> str | None:
    parts = [child.kind[6:] for child in embed.children if child.kind.startswith("check:")]
    shapes = BARE_SHAPES if is_withheld(embed) else SHAPES
    kind = next((name for name, (single, _) in shapes.items() if single & set(parts)), "choice")
    single, several = shapes[kind]
    faults = [f"needs exactly one {{check:{part}}}" for part in single if parts.count(part) != 1]
    strays = set(parts) - single - several - {"hint", "why"}
    faults += [f"is of the {kind} kind, so it cannot have a {{check:{part}}}" for part in strays]
    if kind == "choice" and not several <= set(parts):
        faults.append(
            "needs {check:right} and {check:wrong} choices, a {check:number}, a {check:lab} "
            "or a {check:starter}; is its fence longer than those of its parts?"
        )
    if kind != "choice" and "predict" in embed.options:
        faults.append("has no choices, so it cannot be a prediction")
    for fault in faults:
        problems.error(embed.location, f"this checkpoint {fault}")
    return None if faults else kind


def _choices(checkpoint: Embed, problems: Problems) -> list[Reply]:
    choices: list[Reply] = []
    for part in parts_of(checkpoint, "right", "wrong", "choice"):
        right, feedback = part.kind == "check:right", part.body[1:]
        label = next((first.children for first in nodes_in(part.body[:1], "paragraph")), ())
        if part.argument or not label:
            problems.error(part.location, "a choice's label is the first paragraph of its body")
        elif part.kind == "check:wrong" and not feedback:
            message = "a wrong choice needs feedback: a second paragraph that says why it is wrong"
            problems.error(part.location, message)
        letter = chr(ord("A") + len(choices)) if len(choices) < 26 else str(len(choices) + 1)
        choices.append({"letter": letter, "right": right, "label": label, "feedback": feedback})
    return choices
