"""What the reader can set, and what follows from it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from lab_core.kit import assignment, choice, integer, number, seed, text, toggle
from lab_core.labs._partitions import MOST_SPENT, NOTHING_SEEN, after_a_reveal
from lab_core.labs.capacity.data import IDS, PARTITIONS, split_rows

HIGHEST_DEGREE = 8
DEGREES = range(HIGHEST_DEGREE + 1)
SPLITS = {"interleaved": "Interleaved", "seeded": "Seeded shuffle", "shift": "Left to right"}


@dataclass(frozen=True)
class State:
    """The controls, then what the lab remembers of the reader's use of the test rows."""

    degree: int = integer(2, 0, HIGHEST_DEGREE)
    noise: float = number(0.5, 0, 2, step=0.05, label="Noise amplitude")
    noise_seed: int = seed(42)
    split: str = choice("interleaved", SPLITS)
    split_seed: int = seed(42, when=lambda state: state.split == "seeded")
    moves: Mapping[str, str] = assignment(IDS, PARTITIONS, label="Moved rows")
    leaky: bool = toggle(label="Leaky baseline")
    reveal: bool = toggle(
        label="Reveal the test rows",
        when=lambda state: state.reveal or bool(rows_for_testing(state)),
    )
    test_seen: bool = toggle(hidden=True)
    test_reused: bool = toggle(hidden=True)
    peeked: str = text(hidden=True)  # rows that were moved out of hiding, as in "p3,p12"
    spent_seeds: str = text(hidden=True)  # earlier noise seeds whose test rows were seen


def partitions(state: State) -> dict[str, str]:
    return {**split_rows(state.split, state.split_seed), **state.moves}


def rows_for_testing(state: State) -> set[str]:
    return {row for row, partition in partitions(state).items() if partition == "test"}


def move(state: State, row: str, partition: str) -> State:
    moves = {**state.moves, row: partition}
    unmoved = split_rows(state.split, state.split_seed)
    return replace(state, moves={row: to for row, to in moves.items() if unmoved.get(row) != to})


def next_partition(partition: str) -> str:
    return PARTITIONS[(PARTITIONS.index(partition) + 1) % len(PARTITIONS)]


def move_on(state: State, row: str) -> State:
    return move(state, row, next_partition(partitions(state)[row]))


def _same_split(one: State, other: State) -> bool:
    return (one.split, one.split_seed) == (other.split, other.split_seed)


def _redrawn(before: State, after: State) -> bool:
    return after.noise > 0 and before.noise_seed != after.noise_seed


def _revealed(state: State) -> bool:
    return state.test_seen or (state.reveal and bool(rows_for_testing(state)))


def follow_edit(before: State, after: State) -> State:
    """Redrawn noise hides the test rows again, and a new split starts with no moves."""
    if _redrawn(before, after):
        after = replace(after, **NOTHING_SEEN, peeked="")
    return remember(before, after if _same_split(before, after) else replace(after, moves={}))


def remember(before: State, after: State) -> State:
    """What was seen belongs to one draw of the noise, which is not new on a second visit."""
    spent = f"{before.spent_seeds},{after.spent_seeds}".split(",")
    if before.noise_seed != after.noise_seed and (_revealed(before) or before.peeked):
        spent.append(str(before.noise_seed))
    if not _redrawn(before, after):
        after = _use_up(before, replace(after, spent_seeds=before.spent_seeds))
    reused = after.test_reused or str(after.noise_seed) in spent
    latest = [*dict.fromkeys(filter(None, spent))][-MOST_SPENT:]
    return replace(after, test_reused=reused, spent_seeds=",".join(latest))


def _use_up(before: State, after: State) -> State:
    """Test rows are used up by a change after a reveal, or by taking back a row that was seen."""
    peeked = {*before.peeked.split(","), *after.peeked.split(",")}
    if _same_split(before, after):
        peeked |= rows_for_testing(before) - rows_for_testing(after)
    if _revealed(before):
        after = after_a_reveal(before, replace(after, peeked=before.peeked))
    reused = before.test_reused or after.test_reused or bool(peeked & rows_for_testing(after))
    return replace(after, test_reused=reused, peeked=",".join(r for r in IDS if r in peeked))
