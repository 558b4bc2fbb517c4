"""Seventeen points and polynomials of degree 0 to 8: when does a better fit predict worse?"""

from lab_core.kit import Action, Lab
from lab_core.labs.capacity import goldens
from lab_core.labs.capacity.model import compute
from lab_core.labs.capacity.state import State, follow_edit, move, move_on, remember
from lab_core.labs.capacity.view import view

lab = Lab(
    title="Capacity",
    state=State,
    compute=compute,
    view=view,
    tolerance=0,
    actions=[Action(move), Action(move_on)],
    on_edit=follow_edit,
    on_jump=remember,
    replay={f"Degree {degree}": {"degree": degree} for degree in (0, 2, 8)},
    bake=goldens.BAKED,
    goldens=goldens.CHECKED,
    probes=[goldens.rank_decision, goldens.refused_rows],
)
