"""Labs, static figures of them, and links that put a lab in a state."""

import json
from collections import Counter

from builder.directives.editable import Reply
from builder.directives.outcome import Drawing, Filled, Outcome
from builder.directives.outputs import typesetter
from builder.directives.placing import Placement
from builder.directives.shipping import used_by
from builder.directives.values import Prose
from builder.execute.executor import STOPPED, Executor, Job, Result
from builder.problems import Location, Problems
from builder.resolve.embeds import Embed


def bake_labs(
    placement: Placement, prose: Prose, executor: Executor, problems: Problems, checked: bool
) -> Outcome:
    placed, uses = placement.placed, dict[str, list[Embed]]()
    for embed, place in placed.items():
        uses.setdefault(place.lab, []).append(embed)
    jobs = [
        Job("labs:frames", {"lab": name, "uses": [(e.kind, placed[e].state) for e in embeds]})
        for name, embeds in uses.items()
    ]
    drawings: dict[Embed, Drawing] = {}
    live: dict[str, Reply] = {}
    results = []
    for name, result in zip(uses, executor.run(jobs), strict=True):
        if not (lab := _answer(result, uses[name][0], problems)):
            continue
        for embed, frame in zip(uses[name], lab["frames"], strict=True):
            if "error" in frame:
                problems.error(embed.location, frame["error"])
                continue
            still = embed.kind == "lab-figure"
            panels = _chosen(embed, frame, problems) if still else frame.get("panels")
            shown = {"place": placed[embed], "frame": frame, **lab["labels"]}
            shown["typesets"] = lab["typesets"] and embed.kind == "lab"
            drawings[embed] = Filled(f"{embed.kind}.html", shown | {"panels": panels})
        if any(embed.kind == "lab" for embed in uses[name]):
            live[name] = lab
            lab["settings"]["packages"] = bool(result.used("imported"))
            results.append(result)

    # Text and lists in a state may be the contents of a file that only the prose reads.
    runs = prose.runs
    if prose.read - used_by(results) - executor.files.made:
        runs = [run for run in runs if all(isinstance(v, int | float) for v in run[1].values())]
    jobs = [job for name in live for job in _checks(name, runs, live[name]) if checked]
    checks, untried = executor.run(jobs), Counter[str]()
    goldens = [lab["goldens"] for lab in live.values()]
    for name, result in zip((job.request["lab"] for job in jobs), checks, strict=True):
        if answer := _answer(result, uses[name][0], problems):
            goldens.append(answer["goldens"])
            untried[name] += answer["untried"]
    counts = ", ".join(f"{count} of {name}" for name, count in untried.items() if count)
    settings = {
        name: {"frames": lab["script"].path, **lab["settings"]} for name, lab in live.items()
    }
    scripts = typesetter() if any(lab["typesets"] for lab in live.values()) else Outcome()
    return Outcome(
        drawings,
        live=results + checks,
        assets=[*(lab["script"] for lab in live.values()), *scripts.assets],
        goldens=goldens,
        config={"labs": settings, **scripts.config} if uses else {},
        notes=[f"States not tried, which `labpress verify` lists: {counts}."] if counts else [],
    )


def _checks(name: str, prose_runs: list[tuple[str, Reply]], baked: Reply) -> list[Job]:
    """Baking made no downloads, so the states that have them are run again."""
    run = {json.dumps(state): state for lab, state in prose_runs if lab == name and state}
    states = [*run.values(), *baked["with_files"]]
    of_page = Job("checks:checks", {"lab": name, "states": states})
    return [Job("checks:checks", {"lab": name}), *[of_page] * bool(states)]


def _answer(result: Result, first_use: Embed, problems: Problems) -> Reply | None:
    answer: Reply = result.answers[-1] if result.finished else {"error": STOPPED}
    failed = "error" in answer
    for fault in [answer] if failed else answer.get("crashes", []):
        where = Location(*fault["crash"]) if fault.get("crash") else first_use.location
        (problems.error if failed else problems.warning)(where, fault["error"])
    return None if failed else answer


def _chosen(embed: Embed, frame: Reply, problems: Problems) -> list[list[str]]:
    """The panels that a static figure names, or else the first."""
    names = embed.options.get("panel", "").replace(",", " ").split()
    known = dict.fromkeys(name for name, _ in frame["panels"] if name)
    for name in names:
        if name not in known:
            problems.error(embed.location, f"there is no panel {name!r}, only {', '.join(known)}")
    chosen = [panel for name in names for panel in frame["panels"] if panel[0] == name]
    return chosen or frame["panels"][:1]
