"""Labs, static figures of them, and links that put a lab in a state."""

import json
from typing import Any

from builder.directives.outcome import Drawing, Filled, Outcome
from builder.directives.placing import Placement
from builder.directives.shipping import used_by
from builder.directives.values import Prose
from builder.execute.executor import STOPPED, Executor, Job, Result
from builder.problems import Location, Problems
from builder.resolve.embeds import Embed

type Answer = dict[str, Any]


def bake_labs(
    placement: Placement,
    prose: Prose,
    executor: Executor,
    problems: Problems,
    checked: bool,
) -> Outcome:
    placed, uses = placement.placed, dict[str, list[Embed]]()
    for embed, place in placed.items():
        uses.setdefault(place.lab, []).append(embed)
    jobs = [
        Job("labs:frames", {"lab": name, "uses": [(e.kind, placed[e].state) for e in embeds]})
        for name, embeds in uses.items()
    ]
    drawings: dict[Embed, Drawing] = {}
    live: dict[str, Answer] = {}
    results = []
    for name, result in zip(uses, executor.run(jobs), strict=True):
        if not (lab := _answer(result, uses[name][0], problems)):
            continue
        for embed, frame in zip(uses[name], lab["frames"], strict=True):
            if "error" in frame:
                problems.error(embed.location, frame["error"])
                continue
            panels = _chosen(embed, frame, problems) if embed.kind == "lab-figure" else None
            shown = {"place": placed[embed], "frame": frame, "title": lab["title"]}
            shown["panels"] = panels or frame.get("panels")
            drawings[embed] = Filled(f"{embed.kind}.html", shown)
        if any(embed.kind == "lab" for embed in uses[name]):
            live[name] = lab
            results.append(result)

    # Text and lists in a state may be the contents of a file that only the prose reads.
    discreet = prose.read - used_by(results) - executor.files.made
    runs = [run for run in prose.runs if not discreet or all(map(_is_number, run[1].values()))]
    openings = [(place.lab, place.state) for embed, place in placed.items() if embed.kind == "lab"]
    jobs = [job for name in live for job in _checks(name, runs + openings) if checked]
    checks = executor.run(jobs)
    answers = [
        _answer(result, uses[job.request["lab"]][0], problems)
        for job, result in zip(jobs, checks, strict=True)
    ]
    settings = {
        name: {"frames": lab["script"].path, **lab["settings"]} for name, lab in live.items()
    }
    return Outcome(
        drawings,
        live=results + checks,
        assets=[lab["script"] for lab in live.values()],
        goldens=[answer["goldens"] for answer in [*live.values(), *answers] if answer],
        config={"labs": settings} if uses else {},
        notes=[note for answer in answers if answer for note in answer["untried"]],
    )


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)


def _checks(name: str, prose_runs: list[tuple[str, dict[str, Any]]]) -> list[Job]:
    states = {json.dumps(state): state for lab, state in prose_runs if lab == name and state}
    of_prose = Job("checks:checks", {"lab": name, "states": list(states.values())})
    return [Job("checks:checks", {"lab": name}), *[of_prose] * bool(states)]


def _answer(result: Result, first_use: Embed, problems: Problems) -> Answer | None:
    answer: Answer = result.answers[-1] if result.finished else {"error": STOPPED}
    failed = "error" in answer
    for fault in [answer] if failed else answer.get("crashes", []):
        where = Location(*fault["crash"]) if fault.get("crash") else first_use.location
        (problems.error if failed else problems.warning)(where, fault["error"])
    return None if failed else answer


def _chosen(embed: Embed, frame: Answer, problems: Problems) -> list[list[str]]:
    """The panels that a static figure names, or else the first."""
    names = embed.options.get("panel", "").replace(",", " ").split()
    known = dict.fromkeys(name for name, _ in frame["panels"] if name)
    for name in names:
        if name not in known:
            problems.error(embed.location, f"there is no panel {name!r}, only {', '.join(known)}")
    chosen = [panel for name in names for panel in frame["panels"] if panel[0] == name]
    return chosen or frame["panels"][:1]
