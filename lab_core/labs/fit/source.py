"""The table that the lab works on: the reader's, or else a synthetic sample."""

from functools import lru_cache

from lab_core.kit import Refused
from lab_core.labs.fit.sample import sample
from lab_core.labs.fit.tables.cells import Mark
from lab_core.labs.fit.tables.decode import decode
from lab_core.labs.fit.tables.errors import TableError
from lab_core.labs.fit.tables.table import Pairs, Table

MARKS: dict[str, Mark] = {"point": ".", "comma": ","}


def text_of(data: bytes) -> str:
    try:
        return decode(data)
    except TableError as error:
        raise Refused(f"table: {error}") from None


@lru_cache(maxsize=1)
def read_table(text: str, header_row: int) -> Table:
    return Table(text or sample(), header_row)


@lru_cache(maxsize=1)
def read_pairs(table: Table, x: str, y: str, decimal: str, doubtful: str) -> Pairs:
    return table.pairs(*table.columns(x, y), MARKS.get(decimal), doubtful)
