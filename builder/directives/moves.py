"""Trying the controls of cells' `interact`s, for the files and packages that other values need."""

from collections.abc import Sequence

from builder.directives.editable import Cell, Reply, cell_job, golden
from builder.directives.outcome import Outcome
from builder.execute.executor import Executor
from builder.goldens import Golden, golden_file
from lab_core.cells.comparing import comparable
from lab_core.cells.outputs import CONTROLS

DISTURBED = "follows other controls, whose function changes what it shows"


def has_controls(cell: Cell) -> bool:
    return any(CONTROLS in output["data"] for output in cell.outputs)


def try_moves(
    cells: Sequence[Cell], requests: list[Reply], replies: list[Reply], executor: Executor
) -> Outcome:
    """In a run of their own, since a call may change what later cells see.

    For the same reason only a cell's first move is a golden, and only if the cell itself came out
    in this run as it was baked.
    """
    places = [place for place, cell in enumerate(cells) if has_controls(cell)]
    if not places:
        return Outcome()
    asked = [each | {"try_moves": n in places} for n, each in enumerate(requests[: places[-1] + 1])]
    [result] = executor.run([cell_job(asked)])
    goldens = []
    for place, reply in enumerate(result.answers):
        cell, baked = cells[place], replies[place]
        name = f"{cell.name}, with its controls moved"
        if reply.get("moved") and comparable(reply, "output") == comparable(baked, "output"):
            move, answer = reply["moved"]
            request = {"op": "cell", "name": cell.name, "code": cell.code, "seeded": True}
            request |= {"after": place + 1, "move": move, "removed": cell.removed}
            # A function that waits for its button has shown nothing of how steady it is.
            depth = "output" if cell.steady and not move["manual"] else "ending"
            check = golden(name, request, answer, depth)
            goldens.append(check._replace(clues=dict.fromkeys(cell.clues, ())))
        elif place in places:
            goldens.append(Golden(name, {"op": "cell"}, "{}", untried=DISTURBED))
    return Outcome(live=[result], goldens=[golden_file("moves", goldens)])
