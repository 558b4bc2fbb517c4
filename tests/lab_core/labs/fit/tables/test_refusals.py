"""What is ambiguous, or is no table, gets a message with the cause and the row."""

import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lab_core.labs.fit.tables.body import MOST_ROWS
from lab_core.labs.fit.tables.decode import decode
from lab_core.labs.fit.tables.errors import TableError
from lab_core.labs.fit.tables.pairs import Answers, read_pairs
from lab_core.labs.fit.tables.table import Table
from tests.tables import read


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x\ty\n1\t950\n2\t1,200", "Row 3, column “y”: “1,200” may be a decimal or a number of"),
        ("x;y\n1;950\n2;1.200", "Row 3.*Decimal mark"),
        ('x,y\n1,"1,234"\n2,"5,678"', "Row 2.*Decimal mark"),
        ("x;y\n1;1,5\n2;2.5", "Row 3.*“2.5” does not suit a decimal comma"),
        (
            "x,y\n1,5,2,5\n2,5,3,5",
            "Row 2 has 4 cells between commas, but the header in row 1 has 2",
        ),
        ("x,y\n1,2\n2,1,200.5\n3,4", "Row 3 has 3 cells"),
        ("1,2\n2,3,5\n3,4", "Row 2 has 3 cells.*other rows have 2"),
        ("x y z\n1 2 3\n4 6\n7 8 9", "Row 3 has 2 cells between spaces.*write NA"),
        ("x y z\n1 2 3\n4\n7 8 9", "Row 3 has 1 cell between spaces"),
        ("x y\n1 2\n2 1 200\n3 4", "Row 3 has 3 cells between spaces"),
        ('"Big run\nx,y\n1,2\n3,4', "Row 1 opens a quotation mark"),
        ("Calibration\n1,2.5\n\nx,y\n1,2\n3,4", "Row 4.*Header row"),
        ("x,y\n1,2\n2,about 3\n3,4", "Row 3, column “y”: “about 3” is not a number"),
        ("about 1,2\n2,3\n3,4", "Row 1.*is not a number"),
        ("x,y\nabc,2\n2,3\n3,4", "Row 2.*is not a number"),
        ("x,y\n1,2\n2,3\n3,<5", "Row 4.*is not a number"),
        ("x,y\n1,2\n2,3\nl.5,4", "Row 4.*is not a number"),
        ("x,y\n1,2\n2,3\nInf,4", "Row 4.*is not finite"),
        ("x,y\n1,2\n2,1_000\n3,4", "Row 3.*is not a number"),
        ("x,y\n1,2\n2,10²\n3,4", "Row 3.*is not a number"),
        ("x,y\n1,2\n2,1e999\n3,4", "Row 3.*is not finite"),
        ("x,y\n1,900\n2,1.2k\n3,4", "Row 3.*not in the unit of other rows"),
        ("x,y\n1,5 g\n2,1 kg", "Row 3.*not in the unit of other rows, “g”"),
        ("x,y\n1,2\n2,3\n\nt,v\n1,5\n2,6", "Row 5.*a second table"),
        ('x,y,n\n1,2,a\n2,3,"b\n3,4,c\n4,5,d', "Row 3 opens a quotation mark"),
        ('x,y,n\n1,2,a\n2,3,"\n3,4,"\n4,5,d', "Row 3 opens a quotation mark"),
        ('x,y\n"1,2\n2,3\n3,4', "Row 2 opens a quotation mark"),
        ("x,y\n", "no rows of data. Row 1 reads “x,y”"),
        ("x\n1\n2\n", "only one column. Row 2 reads “1”"),
        ("day,y\n2024-01-05,1\n2024-01-06,2", "“day” holds dates"),
        ("Dear reader,\nthis is a letter.", "not a table"),
        ('{"x": [1, 2, 3, 4], "y": [4, 5, 6, 7]}', "Row 1"),
        (" \n\n", "empty"),
        ("t,y\n0:30,1\n1:00,2", "“t” holds dates or times"),
        ("x,1,2,3,4\ny,2,4,6,9", "Row 1 has a name and then its values"),
        ("x,y\n1,2 ± 0.1\n2,3 ± 0.1", "“y” holds text, as “2 ± 0.1”"),
        ("450nm,500nm\n1,2\n2,3", "Row 1.*Header row"),
        ("x,y\n1,2\n".encode("utf-16-le").decode(), "NUL.*UTF-16"),
        ("x;y\n1;1.234\n2;5.678", "Row 2.*Decimal mark"),
        ("x\ty\n1\t1.234\n2\t5.678", "Row 2.*Decimal mark"),
        ("x,y\n1,396 €\n2,1.058 €", "Row 3.*Decimal mark"),
        ("x;y\n1;1,5\n2;2.125", "Row 3.*Decimal mark"),
        ("x;y\n1.5;3,930\n2.5;4,240", "Row 2.*Decimal mark"),
        ('x,y,z\n1,3.930,"1,5"\n2,4.240,"2,5"', "Row 2.*Decimal mark"),
        ("1 Mar 2024 3.93\n2 Mar 2024 4.2", "cut apart"),
        ("Date,y\nMar 1, 2024,3.9\nMar 2, 2024,4.2", "cut apart"),
        ("1,5, 2,7\n2,5, 4,9", "cut apart"),
        ("    a  b\nid\n1 1.5 3\n2 2.5 5", "cut apart"),
        ("x y\n1 1 200\n2 1 450", "cut apart"),
        ("x,y\n1,2,3,again\n2,4\n3,7", "Row 2 has 4 cells"),
        ("3,93\n4,24\n6,06", "only one column"),
        ("t,y\n20240130,1\n20240131,2\n20240201,4", "“t” seems to hold dates"),
        ("t,y\n2023.11,1\n2023.12,2\n2024.01,4", "“t” seems to hold dates"),
        ("t;y\n08.30;1\n09.00;2\n09.30;4", "“t” seems to hold dates"),
        ("t;y\n1.3.;1\n2.3.;2\n3.3.;4", "“t” .* dates"),
        ("t,y\n30 Mar,1\n31 Mar,2\n1 Apr,4", "“t” holds dates"),
    ],
)
def test_the_message_names_cause_and_row(text, message):
    with pytest.raises(TableError, match=message):
        read(text)


def test_an_unknown_column_lists_the_known_ones():
    with pytest.raises(TableError, match=r"y: there is no column “c”\. Row 2 names “a”, “b”"):
        read("Title\na,b\n1,2", "a", "c")


def test_a_text_column_is_named():
    with pytest.raises(TableError, match="Column “who” holds text, as “Ann”"):
        read("who,a,b\nAnn,1,2\nBo,3,4", "who", "b")


def test_the_settings_settle_what_was_ambiguous():
    text = "x\ty\n1\t950\n2\t1,200"
    assert read(text, mark=".").y.tolist() == [950, 1200]
    assert read(text, mark=",").y.tolist() == [950, 1.2]
    assert read("t,y\n1.2020,1\n2.2021,2\n3.2022,4", no_dates=True).x[0] == 1.202
    assert read("mass\n3,93\n4,24", mark=".").y.tolist() == [93, 24]
    assert read("x;y\n1.5;3,930\n2.5;4,240", mark=",").x.tolist() == [1.5, 2.5]
    pairs = read("x,y\n1,2\n\n10,20\n1,5\n2,6", header_row=4)
    assert (pairs.names, pairs.y.tolist()) == (("10", "20"), [5, 6])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"PK\x03\x04\x14\0", "workbook.*Save the sheet as CSV"),
        (b"%PDF-1.7", "PDF"),
        (b"", "empty"),
    ],
)
def test_other_kinds_of_file(data, message):
    with pytest.raises(TableError, match=message):
        decode(data)


def test_the_row_limit_leaves_room_for_totals():
    text = "x,y\n" + "1,2\n" * MOST_ROWS
    assert len(read(text + "\n\nTotal,400000\n").x) == MOST_ROWS
    with pytest.raises(TableError, match="more than 200,000 rows"):
        read(text + "1,2\n" * 13)


@pytest.mark.parametrize(
    ("piece", "times", "message"),
    [
        ("\n", 2_000_000, "more than 1,100,000 lines"),
        ("1,", 5_000_000, "Row 1 is longer than"),
        ("1,", 5000, "more than 2,000 columns"),
    ],
)
def test_other_limits(piece, times, message):
    with pytest.raises(TableError, match=message):
        read(piece * times)


def test_unused_columns_are_not_held_in_memory():
    text = ("12," * 99 + "34\n") * 12_000
    table = Table(text)
    tracemalloc.start()
    read_pairs(table, 0, 1, Answers())
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2 * len(text)  # every cell as a string would take 17 times the text


@settings(max_examples=600, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from([*'12,,;\t  \n\n\n"#|.-\0', "x", "NA", "1,2\n", "3 4\n", "s"])),
    st.integers(0, 3),
)
def test_no_text_crashes_the_reader(pieces, header_row):
    with suppress(TableError):
        pairs = read("".join(pieces), header_row=header_row)
        assert len(pairs.x) == len(pairs.y) == len(pairs.rows) > 0
