"""Labs, static figures of them, and links that put a lab in a state."""

from builder.document.embed import Embed
from builder.embeds import Baked
from builder.embeds.kinds import LABS
from builder.embeds.labs.frames import BakedLab, Frame, LabFailure, Use, bake_lab
from builder.embeds.labs.placing import Placement
from builder.oven import Oven
from builder.problems import Location, Problems
from builder.templates import fill
from lab_core.kit.display.markup import tag, without_handles


def bake(embeds: list[Embed], oven: Oven, problems: Problems) -> Baked:
    placed = Placement(embeds, problems).placed
    labs: dict[str, BakedLab] = {}
    frames: dict[Embed, Frame] = {}
    for name in dict.fromkeys(place.lab for place in placed.values()):
        own = [embed for embed, place in placed.items() if place.lab == name]
        try:
            labs[name] = bake_lab(name, [Use(e.kind, placed[e].state) for e in own], oven)
        except LabFailure as failure:
            [reply] = failure.args
            where = Location(*reply["crash"]) if reply.get("crash") else own[0].location
            problems.error(where, reply["error"])
            continue
        for embed, frame in zip(own, labs[name].frames, strict=True):
            if "error" in frame:
                problems.error(embed.location, frame["error"])
            else:
                frames[embed] = frame

    def draw(embed: Embed, inner: str) -> str:
        if embed not in frames:
            return inner
        place, frame = placed[embed], frames[embed]
        if embed.kind == "try":
            return tag("a", inner, class_="try", href=f"#{place.id}?{frame['link']}")
        panels = frame["panels"] if embed.kind == "lab" else _chosen_panels(embed, frame, problems)
        shown = {"place": place, "frame": frame, "panels": panels, "title": labs[place.lab].title}
        return fill(f"{embed.kind}.html", number=embed.number, caption=inner, **shown)

    live = {name: labs[name] for e in frames if e.kind == "lab" and (name := placed[e].lab)}
    settings = {
        name: {"frames": lab.script.path, "tolerance": lab.tolerance} for name, lab in live.items()
    }
    return Baked(
        {kind.name: draw for kind in LABS},
        live=bool(live),
        assets=[lab.script for lab in live.values()],
        goldens=[lab.goldens for lab in labs.values()] if live else [],
        config={"labs": settings},
    )


def _chosen_panels(embed: Embed, frame: Frame, problems: Problems) -> list[list[str]]:
    names = embed.options.get("panel", "").replace(",", " ").split()
    known = dict.fromkeys(name for name, _ in frame["panels"] if name)
    for name in names:
        if name not in known:
            problems.error(embed.location, f"there is no panel {name!r}, only {', '.join(known)}")
    chosen = [panel for name in names for panel in frame["panels"] if panel[0] == name]
    return [[name, without_handles(html)] for name, html in chosen or frame["panels"][:1]]
