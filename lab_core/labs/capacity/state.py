"""What the reader can set, and what follows from it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from lab_core.kit import assignment, choice, integer, number, seed, toggle
from lab_core.labs._partitions import after_a_reveal
from lab_core.labs.capacity.data import IDS, PARTITIONS, split_rows

HIGHEST_DEGREE = 8
DEGREES = range(HIGHEST_DEGREE + 1)
SPLITS = {"interleaved": "Interleaved", "seeded": "Seeded shuffle", "shift": "Left to right"}


@dataclass(frozen=True)
class State:
    degree: int = integer(2, 0, HIGHEST_DEGREE)
    noise: float = number(0.5, 0, 2, step=0.05, label="Noise amplitude")
    noise_seed: int = seed(42)
    split: str = choice("interleaved", SPLITS)
    split_seed: int = seed(42, when=lambda state: state.split == "seeded")
    moves: Mapping[str, str] = assignment(IDS, PARTITIONS, label="Moved rows")
    leaky: bool = toggle(label="Leaky baseline")
    reveal: bool = toggle(
        label="Reveal the test rows", when=lambda state: state.reveal or has_test_rows(state)
    )
    test_seen: bool = toggle(hidden=True)
    test_reused: bool = toggle(hidden=True)


def partitions(state: State) -> dict[str, str]:
    return {**split_rows(state.split, state.split_seed), **state.moves}


def has_test_rows(state: State) -> bool:
    return "test" in partitions(state).values()


def move(state: State, row: str, partition: str) -> State:
    moves = {**state.moves, row: partition}
    unmoved = split_rows(state.split, state.split_seed)
    return replace(state, moves={row: to for row, to in moves.items() if unmoved.get(row) != to})


def next_partition(partition: str) -> str:
    return PARTITIONS[(PARTITIONS.index(partition) + 1) % len(PARTITIONS)]


def move_on(state: State, row: str) -> State:
    return move(state, row, next_partition(partitions(state)[row]))


def follow_edit(before: State, after: State) -> State:
    """A new split starts with no moves, and an edit after a reveal uses the test rows up."""
    if (before.split, before.split_seed) != (after.split, after.split_seed):
        after = replace(after, moves={})
    if before.test_seen or before.reveal:
        after = after_a_reveal(before, after)
    return after
