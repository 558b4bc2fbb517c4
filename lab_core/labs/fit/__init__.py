"""The whole procedure on the reader's own table: split, scale, select, compare, reveal."""

from lab_core.kit import Action, Lab
from lab_core.labs.fit import goldens
from lab_core.labs.fit.model import compute
from lab_core.labs.fit.state import State, follow_edit, remember, settle_row, use_sample
from lab_core.labs.fit.view import view

lab = Lab(
    title="Your own data",
    state=State,
    compute=compute,
    view=view,
    tolerance=0,
    actions=[
        Action(use_sample, "Back to the sample", when=lambda s: bool(s.table or s.table_name)),
        Action(settle_row),
    ],
    on_edit=follow_edit,
    on_jump=remember,
    goldens=goldens.CHECKED,
)
