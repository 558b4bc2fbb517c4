"""Four ways to write the same polynomials: how alike are the features of each?"""

from lab_core.kit import Lab
from lab_core.labs.bases.families import FAMILIES
from lab_core.labs.bases.model import HIGHEST_DEGREE, INPUTS, MAPPINGS, State, compute
from lab_core.labs.bases.view import view

CHOICES: list[dict[str, object]] = [{"basis": name} for name in FAMILIES]
CHOICES += [{"circle": True}]

lab = Lab(
    title="Bases",
    state=State,
    compute=compute,
    view=view,
    tolerance=0,
    bake=CHOICES,
    goldens=[
        *({**basis, "degree": degree} for basis in CHOICES for degree in (1, HIGHEST_DEGREE)),
        *(
            {**basis, "degree": 13, "inputs": inputs, "mapping": mapping}
            for basis in CHOICES[-2:]
            for inputs in INPUTS
            for mapping in MAPPINGS
        ),
        {"degree": 0},
        {"basis": "fourier"},
    ],
)
