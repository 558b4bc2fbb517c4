"""What the reader can set, and what follows from it."""

from dataclasses import dataclass, replace

from lab_core.kit import Refused, choice, file, integer, number, seed, text, toggle
from lab_core.labs._partitions import NOTHING_SEEN, after_a_reveal
from lab_core.labs.fit.source import read_table, text_of
from lab_core.labs.fit.tables.errors import TableError
from lab_core.labs.fit.tables.records import MOST_BYTES, MOST_LINES

HIGHEST_DEGREE = 100
WEAKEST_RIDGE = 1e-12
RIDGE_STOPS = [0.0, *(float(f"{lead}e{power}") for power in range(-8, 2) for lead in (1, 3)), 100.0]
SPLITS = {"seeded": "Seeded shuffle", "ordered": "Ordered by x", "none": "None: fit every row"}
SELECTIONS = {"fixed": "By hand", "validation": "Validation", "cv": "Cross-validation"}
DECIMALS = {"auto": "As the file shows", "point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}
DOUBTFUL = {"ask": "Stop and ask", "skip": "Skip them", "keep": "Keep them as data"}


def column_menu(state: "State", role: int) -> dict[str, str]:
    """The table's columns for x (role 0) or y (1). The empty name stands for the default one."""
    chosen = (state.x, state.y)[role]
    try:
        table = read_table(state.table, state.header_row)
        current = table.columns(state.x, state.y)[role]
    except TableError:
        return {chosen: chosen or "no columns", "": "default" if chosen else "no columns"}
    numeric = set(table.layout.numeric)
    return {
        chosen if i == current else name: name if i in numeric else f"{name} (text or gaps)"
        for i, name in enumerate(table.names)
    }


def _is_split(state: "State") -> bool:
    return state.split != "none"


@dataclass(frozen=True)
class State:
    table: str = file(limit=MOST_BYTES, decode=text_of, label="Your table")
    # Names are the reader's data too, so they stay out of links.
    x: str = text(options=lambda state: column_menu(state, 0), label="Input x", private=True)
    y: str = text(options=lambda state: column_menu(state, 1), label="Target y", private=True)
    split: str = choice("seeded", SPLITS)
    select: str = choice("fixed", SELECTIONS, label="Choice of degree")
    degree: int = integer(3, 0, HIGHEST_DEGREE, when=lambda state: state.select == "fixed")
    ridge: float = number(0, 0, 100, stops=lambda _: RIDGE_STOPS, label="Ridge penalty λ")
    decay: float = number(1, 0, 2, step=0.25, label="Decay s", when=lambda state: state.ridge > 0)
    reveal: bool = toggle(label="Reveal the test rows", when=_is_split)
    max_degree: int = integer(20, 0, HIGHEST_DEGREE, label="Highest degree to try", folded=True)
    folds: int = integer(5, 2, 20, folded=True, when=lambda state: state.select == "cv")
    split_seed: int = seed(42, folded=True, when=lambda state: state.split != "ordered")
    validation_percent: int = integer(
        20,
        5,
        40,
        label="Validation rows, %",
        folded=True,
        when=lambda state: _is_split(state) and state.select != "cv",
    )
    test_percent: int = integer(20, 5, 40, label="Test rows, %", folded=True, when=_is_split)
    decimal: str = choice("auto", DECIMALS, label="Decimal mark", folded=True)
    header_row: int = integer(
        0,
        0,
        MOST_LINES,
        stops=lambda _: range(101),
        label="Header row",
        help="At 0, the lab looks for it.",
        folded=True,
    )
    doubtful: str = choice(
        "ask",
        DOUBTFUL,
        label="Doubtful rows",
        help="Numbers that look like totals or column names.",
        folded=True,
        when=lambda state: bool(state.table),
    )
    test_seen: bool = toggle(hidden=True)
    test_reused: bool = toggle(hidden=True)

    def __post_init__(self) -> None:
        if 0 < self.ridge < WEAKEST_RIDGE:
            raise Refused(f"The ridge penalty (ridge) must be 0, or at least {WEAKEST_RIDGE}.")


def use_sample(state: State) -> State:
    return replace(state, table="")


def follow_edit(before: State, after: State) -> State:
    """A new table starts afresh, and an edit after a reveal uses the test rows up."""
    if before.table != after.table:
        after = replace(after, x="", y="", decimal="auto", header_row=0, doubtful="ask")
        return replace(after, **NOTHING_SEEN)
    if before.header_row != after.header_row:
        after = replace(after, x="", y="")
    return remember(before, after)


def remember(before: State, after: State) -> State:
    """A table's test rows have been seen once they are revealed, or every row is fitted."""
    seen = before.test_seen or before.reveal or not _is_split(before)
    return after_a_reveal(before, after) if seen and before.table == after.table else after
