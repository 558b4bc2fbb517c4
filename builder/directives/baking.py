"""All of a page's embeds to one outcome."""

from builder.directives.cell import bake_cells
from builder.directives.checkpoint import bake_checkpoints
from builder.directives.lab import bake_labs
from builder.directives.outcome import Outcome, merged
from builder.directives.placing import Placement
from builder.directives.shipping import only_asked_for
from builder.directives.values import run_prose
from builder.execute.executor import Executor
from builder.problems import Problems
from builder.project import Project
from builder.resolve.embeds import Embed


def bake(
    project: Project, embeds: list[Embed], executor: Executor, problems: Problems, checked: bool
) -> Outcome:
    """Unless `checked`, a lab is run only at the states that the page shows."""
    placement = Placement(embeds, problems)
    in_myst = all(embed.kind in ("eval", "code-cell") for embed in embeds)
    lenient = project.for_another_tool and in_myst
    prose = run_prose(embeds, executor, problems, lenient)
    inline = [
        e for e in embeds if e.kind == "eval" and e not in prose.texts and (lenient or e.argument)
    ]
    if not project.settings.get("solutions", True):  # a {setup} may run a lab at a solution's state
        prose = prose._replace(runs=[])
    outcome = merged(
        [
            Outcome(prose.texts),
            bake_labs(placement, prose, executor, problems, checked),
            bake_cells(project, embeds, executor, problems, inline),
            bake_checkpoints(embeds, placement, prose.numbers, executor, problems),
        ]
    )
    asked_for = only_asked_for(outcome.live, executor.files)
    place = {"cellFolder": outcome.live and executor.files.folder, "cellStandIns": asked_for}
    return merged([outcome, Outcome(config={key: each for key, each in place.items() if each})])
