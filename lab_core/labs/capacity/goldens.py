"""The states that answer before Python starts, and those that only `verify` visits."""

from collections.abc import Mapping

from lab_core.labs.capacity.data import IDS, PARTITIONS
from lab_core.labs.capacity.state import DEGREES, SPLITS
from lab_core.numerics.gram_schmidt import Fit, Row, least_squares

type States = list[Mapping[str, object]]

FIRST_EDITS: States = [{}, {"noise_seed": 0}, {"noise": 0}, {"split": "seeded"}, {"split": "shift"}]

BAKED: States = [
    *({**edit, "degree": degree} for edit in FIRST_EDITS for degree in DEGREES),
    {"leaky": True},
    {"moves": {"p1": "validation"}},
    {"split": "seeded", "reveal": True},
    {"split": "shift", "reveal": True},
]

CHECKED: States = [
    *(
        {"split": split, "degree": degree, "reveal": True, **edit}
        for split in SPLITS
        for degree in DEGREES
        for edit in (
            {"noise": 2, "noise_seed": 0xFFFFFFFF, "split_seed": 7},
            {"noise": 0.35, "leaky": True, "test_reused": True},
            {"moves": {"p1": "test", "p2": "train", "p9": "validation"}, "reveal": False},
            {"noise": 1.1, "noise_seed": 2027, "split_seed": 0},
        )
    ),
    *(
        {"moves": dict.fromkeys(IDS, partition), "leaky": leaky, "reveal": reveal}
        for partition in PARTITIONS
        for leaky in (False, True)
        for reveal in (False, True)
    ),
    *({"moves": dict.fromkeys(IDS[3:], "validation"), "degree": degree} for degree in DEGREES),
    {"degree": 9},
    {"degree": 2.5},
    {"noise": -0.1},
    {"noise_seed": 1 << 32},
    {"split_seed": -1},
    {"split": "random"},
    {"moves": {"p18": "train"}},
    {"moves": {"p1": "holdout"}},
]


def rank_decision() -> list[Fit]:
    """Inputs so close that the rank rule refuses a line; it flips between the last two."""
    return [
        least_squares([Row("a", 0.5 - gap, 0), Row("b", 0.5, 1), Row("c", 0.5 + gap, 2)], 1)
        for gap in (1.3e-12, 1.36e-12, 1.37e-12)
    ]


def refused_rows() -> list[str]:
    """The solver's answer to rows that no state of the lab can give it."""
    messages = []
    for rows in (
        [Row(str(number), 0, 0) for number in range(65)],
        [Row("a", 0, 0), Row("a", 1, 1)],
        [Row("", 0, 0)],
        [Row("a", 1.5, 0)],
        [Row("a", 0, 11)],
    ):
        try:
            least_squares(rows, 0)
        except ValueError as error:
            messages.append(str(error))
    return messages
