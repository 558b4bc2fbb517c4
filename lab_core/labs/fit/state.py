"""What the reader can set, and what follows from it."""

from binascii import crc32
from contextlib import suppress
from dataclasses import dataclass, replace

from lab_core.kit import Refused, choice, file, integer, number, seed, text, toggle
from lab_core.labs._partitions import MOST_SPENT, NOTHING_SEEN, after_a_reveal
from lab_core.labs.fit.source import list_of, read_table, remembered_pairs, rows_in, text_of
from lab_core.labs.fit.tables.cells import Mark
from lab_core.labs.fit.tables.errors import TableError
from lab_core.labs.fit.tables.pairs import Answers, Pairs
from lab_core.labs.fit.tables.records import MOST_BYTES, MOST_LINES
from lab_core.labs.fit.tables.table import Table

HIGHEST_DEGREE = 100
WEAKEST_RIDGE = 1e-12
RIDGE_STOPS = [0.0, *(float(f"{lead}e{power}") for power in range(-8, 2) for lead in (1, 3)), 100.0]
SPLITS = {"seeded": "Seeded shuffle", "ordered": "Ordered by x", "none": "None: fit every row"}
SELECTIONS = {"fixed": "By hand", "validation": "Validation", "cv": "Cross-validation"}
DECIMALS = {"auto": "As the file shows", "point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}
DOUBTFUL = {"ask": "Stop and ask", "skip": "Skip them", "keep": "Keep them as data"}
MARKS: dict[str, Mark] = {"point": ".", "comma": ","}
CODE_PAGES = {
    "auto": "As the file shows",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gbk": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}


def table_of(state: "State") -> Table:
    if state.table_name and not state.table:
        raise TableError(f"“{state.table_name}” was not read. Choose another file, or the sample.")
    return read_table(state.table, state.header_row, state.code_page)


def pairs_of(state: "State") -> Pairs:
    table, rows = table_of(state), map(rows_in, (state.leave_out, state.keep))
    answers = Answers(MARKS.get(state.decimal), state.doubtful, state.no_dates, *rows)
    return remembered_pairs(table, *table.columns(state.x, state.y), answers)


def column_menu(state: "State", role: int) -> dict[str, str]:
    """The table's columns for x (role 0) or y (1). The empty name stands for the default one."""
    chosen, current, menu = (state.x, state.y)[role], None, {}
    with suppress(TableError):
        table = table_of(state)
        menu = {
            n: n + " (text or gaps)" * (i not in table.numeric) for i, n in enumerate(table.names)
        }
        current = table.names[table.columns(state.x, state.y)[role]]
    if current is None:
        return {chosen: chosen or ("Choose" if menu else "no columns")} | menu
    return {chosen if name == current else name: label for name, label in menu.items()}


def _is_split(state: "State") -> bool:
    return state.split != "none"


def _is_own(state: "State") -> bool:
    return bool(state.table)


@dataclass(frozen=True)
class State:
    table: str = file(limit=MOST_BYTES, decode=text_of, name_in="table_name", label="Your table")
    table_name: str = text(hidden=True, private=True)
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
    # These describe one table, so they are as private as it is: no link holds or changes them.
    leave_out: str = text(
        label="Rows to leave out", help="Lines of the file: 7, 12-14", private=True, folded=True
    )
    keep: str = text(hidden=True, private=True)  # doubted rows that are data
    doubtful: str = choice(
        "ask", DOUBTFUL, label="Doubtful rows", when=_is_own, private=True, folded=True
    )
    decimal: str = choice("auto", DECIMALS, label="Decimal mark", private=True, folded=True)
    header_row: int = integer(
        0,
        0,
        MOST_LINES,
        stops=lambda _: range(101),
        help="At 0, the lab looks for it.",
        private=True,
        folded=True,
    )
    code_page: str = choice(
        "auto", CODE_PAGES, label="Alphabet", when=_is_own, private=True, folded=True
    )
    no_dates: bool = toggle(
        label="These are no dates", when=lambda state: state.no_dates, private=True, folded=True
    )
    test_seen: bool = toggle(hidden=True)
    test_reused: bool = toggle(hidden=True)
    spent_tables: str = text(hidden=True, private=True)  # checksums of earlier ones that were seen

    def __post_init__(self) -> None:
        if 0 < self.ridge < WEAKEST_RIDGE:
            raise Refused(f"The ridge penalty (ridge) must be 0, or at least {WEAKEST_RIDGE}.")
        rows_in(f"{self.leave_out} {self.keep}")


def use_sample(state: State) -> State:
    return replace(state, table="", table_name="")


def settle_row(state: State, row: str, use: str) -> State:
    out, kept, one = rows_in(state.leave_out), rows_in(state.keep), rows_in(row)
    out, kept = (out - one, kept | one) if use == "use" else (out | one, kept - one)
    return replace(state, leave_out=list_of(out), keep=list_of(kept)) if use else state


def follow_edit(before: State, after: State) -> State:
    """A new table starts afresh, and an answer lasts only while what it was about does."""
    if before.table != after.table:
        after = replace(after, x="", y="", decimal="auto", header_row=0, code_page="auto")
        after = replace(after, doubtful="ask", leave_out="", keep="", no_dates=False)
        return remember(before, replace(after, **NOTHING_SEEN))
    if (before.header_row, before.code_page) != (after.header_row, after.code_page):
        after = replace(after, x="", y="")
    if (before.x, before.y) != (after.x, after.y):
        after = replace(after, no_dates=False)
    return remember(before, after)


def remember(before: State, after: State) -> State:
    """A table's test rows have been seen once they are revealed, or every row is fitted."""
    seen = before.test_seen or before.reveal or not _is_split(before)
    if before.table == after.table:
        after = replace(after, spent_tables=before.spent_tables)  # which an Undo would take back
        return after_a_reveal(before, after) if seen else after
    # A table that comes back is not new data.
    spent = before.spent_tables.split() + ([_checksum(before.table)] if seen else [])
    reused = after.test_reused or (bool(spent) and _checksum(after.table) in spent)
    return replace(after, test_reused=reused, spent_tables=" ".join(spent[-MOST_SPENT:]))


def _checksum(table: str) -> str:
    return str(crc32(table.encode(errors="replace")))
