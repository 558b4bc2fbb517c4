"""Checkpoints: a question, then the parts that say how it is answered."""

from builder.document.embed import Embed
from builder.embeds import Baked
from builder.embeds.checkpoints.examiner import Checkpoint, Examiner
from builder.embeds.editable import editor_script, unique_key
from builder.embeds.kinds import CHECKPOINTS
from builder.goldens import golden_file
from builder.oven import Oven
from builder.problems import Problems
from builder.templates import fill
from lab_core.kit.display.markup import escape, tag

# For each kind of checkpoint: the parts of which it has exactly one, and any number.
SHAPES = {
    "code": ({"starter", "tests", "solution"}, set[str]()),
    "lab": ({"lab"}, set[str]()),
    "number": ({"number"}, {"wrong"}),
    "choice": (set[str](), {"right", "wrong"}),
}


def bake(embeds: list[Embed], oven: Oven, problems: Problems) -> Baked:
    checkpoints: dict[Embed, Checkpoint] = {}
    keys: set[str] = set()
    for embed in embeds:
        if embed.kind == "checkpoint" and (kind := _kind(embed, problems)):
            name = embed.label or f"checkpoint-{embed.number}"
            key = unique_key(embed.text, embed.label, keys)
            checkpoints[embed] = Checkpoint(embed, kind, name, key)
        elif embed.kind.startswith("check:") and not _is_part(embed):
            problems.error(embed.location, f"{{{embed.kind}}} belongs directly in a {{checkpoint}}")
    examiner = Examiner(embeds, oven, problems)
    examiner.examine(list(checkpoints.values()))
    bodies: dict[Embed, str] = {}

    def draw(embed: Embed, body: str) -> str:
        if embed.kind != "checkpoint":
            bodies[embed] = body
            return tag("span", "", id=embed.label) if embed.label else ""
        if embed not in checkpoints or not checkpoints[embed].sound:
            return body + escape(embed.argument)
        point = checkpoints[embed]
        choices = _choices(point, bodies, problems) if point.kind == "choice" else []
        return fill("checkpoint.html", point=point, question=body, bodies=bodies, choices=choices)

    kinds = {point.kind for point in checkpoints.values()}
    editor = [editor_script()] if "code" in kinds else []
    return Baked(
        {kind.name: draw for kind in CHECKPOINTS},
        live=bool(kinds & {"code", "lab"}),
        assets=editor,
        goldens=[golden_file("checkpoints", examiner.goldens)] if examiner.goldens else [],
        config={"editor": editor[0].path} if editor else {"checkpoints": len(checkpoints)},
    )


def _is_part(embed: Embed) -> bool:
    return embed.parent is not None and embed.parent.kind == "checkpoint"


def _kind(embed: Embed, problems: Problems) -> str | None:
    parts = [child.kind[6:] for child in embed.children if child.kind.startswith("check:")]
    kind = next((name for name, (single, _) in SHAPES.items() if single & set(parts)), "choice")
    single, several = SHAPES[kind]
    faults = [f"needs exactly one {{check:{part}}}" for part in single if parts.count(part) != 1]
    strays = set(parts) - single - several - {"hint", "why"}
    faults += [f"is of the {kind} kind, so it cannot have a {{check:{part}}}" for part in strays]
    if kind == "choice" and not {"right", "wrong"} <= set(parts):
        faults.append(
            "needs {check:right} and {check:wrong} choices, a {check:number}, a {check:lab} "
            "or a {check:starter}; is its fence longer than those of its parts?"
        )
    if kind != "choice" and "predict" in embed.options:
        faults.append("has no choices, so it cannot be a prediction")
    for fault in faults:
        problems.error(embed.location, f"this checkpoint {fault}")
    return None if faults else kind


def _choices(
    point: Checkpoint, bodies: dict[Embed, str], problems: Problems
) -> list[dict[str, object]]:
    choices: list[dict[str, object]] = []
    for part in point.parts("right", "wrong"):
        body, right = bodies[part].strip(), part.kind == "check:right"
        label, _, feedback = body.removeprefix("<p>").partition("</p>")
        if part.argument or not body.startswith("<p>"):
            problems.error(part.location, "a choice's label is the first paragraph of its body")
        elif not right and not feedback.strip():
            message = "a wrong choice needs feedback: a second paragraph that says why it is wrong"
            problems.error(part.location, message)
        letter = chr(ord("A") + len(choices)) if len(choices) < 26 else str(len(choices) + 1)
        choices.append({"letter": letter, "right": right, "label": label, "feedback": feedback})
    return choices
