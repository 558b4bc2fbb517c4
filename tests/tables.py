"""A table's two columns, as the fit lab reads them."""

from lab_core.labs.fit.tables.pairs import Answers, read_pairs
from lab_core.labs.fit.tables.table import Table


def read(text, x="", y="", header_row=0, code_page="auto", **answers):
    table = Table(text, header_row, code_page)
    return read_pairs(table, *table.columns(x, y), Answers(**answers))
