"""The same table, however it was saved, gives the same numbers."""

import csv
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lab_core.labs.fit.tables.decode import decode
from lab_core.labs.fit.tables.errors import TableError
from lab_core.labs.fit.tables.table import Table
from tests.tables import read

X = [0.5, 1.0, 2.0, 2.0, 3.25]
Y = [1200.25, -3.5, 12345.125, 4.0, 5.5]
ROWS = "0.5,1200.25\n1,-3.5\n2,12345.125\n2,4\n3.25,5.5\n"
CLEAN = "time,mass\n" + ROWS
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(pattern, text=ROWS):
    return "".join(pattern.format(*line.split(",")) + "\n" for line in text.splitlines())


NAMED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " "),
    "aligned by spaces": each_line("{:>10}{:>14}  ", CLEAN),
    "aligned by tabs": "time\t\tmass\n0.5\t1200.25\n1\t\t-3.5\n2\t12345.125\n2\t\t4\n3.25\t5.5",
    "aligned by tabs, below a short header": "time\tmass\n" + each_line("{}\t\t{}"),
    "space after the comma": CLEAN.replace(",", ", "),
    "spaces around the comma": CLEAN.replace(",", " , "),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "quoted decimal commas": re.sub("([^;\n]+);(.+)", r'"\1","\2"', GERMAN),
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"').replace("12345.125", '"12,345.125"'),
    "thousands points": GERMAN.replace("1200", "1.200").replace("12345", "12.345"),
    "thousands spaces": GERMAN.replace("1200", "1\u00a0200").replace("12345", "12\u202f345"),
    "thousands apostrophes": CLEAN.replace("1200", "1'200").replace("12345", "12’345"),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r", 2).replace("\n", "\r\n", 2),
    "end-of-file mark": CLEAN + "\x1a",
    "title": "Run 3, 12 March\n\n" + CLEAN,
    "padded title": "Pendulum,\n,\n" + CLEAN,
    "metadata": "Operator,Ann\nSamples,5\nGain,2.5\n" + CLEAN,
    "separator line": "sep=;\n" + GERMAN,
    "comments": "# exported today\n" + CLEAN.replace("2,4", "# again\n#7,8\n2,4"),
    "NumPy's header": "# " + CLEAN.replace(",", " "),
    "NumPy's header with commas": "# " + CLEAN,
    "row of units": "time,mass\ns,kg\n" + ROWS,
    "row of bracketed units": "time,mass\n[ms],(1/s)\n" + ROWS,
    "a reciprocal unit": "time,mass\ns,1/kg\n" + ROWS,
    "row of uncertainties": "time,mass\n±0.1,±0.5\n" + ROWS,
    "Markdown with a short rule": "|time|mass|\n|:-|-:|\n" + each_line("|{}|{}|"),
    "one unit": "time,mass\ns,\n" + ROWS,
    "row of groups": "Trial,Trial\n" + CLEAN,
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n\n  \n,\n"),
    "all quoted": each_line('"{}","{}"', CLEAN),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the header": "time,mass\n" + ROWS.replace("\n", ",\n"),
    "empty first column": each_line(",{},{}", CLEAN),
    "text columns": "who,time,mass,note\n" + each_line('"Lee, A.",{},{},"said ""no""; then\nyes"'),
    "sample names like comments": "id,time,mass\n" + each_line("#7a1,{},{}"),
    "dates": "day;time;mass\n"
    + each_line("01.02.2024;{};{}")
    .replace(".5", ",5")
    .replace(".25", ",25")
    .replace(".125", ",125"),
    "words after spaced numbers": "time mass note\n" + each_line("{} {} seems fine"),
    "notes in some rows": CLEAN.replace("2,4", "2,4,dropped it"),
    "pandas' index": ",time,mass\n" + each_line("0,{},{}"),
    "R's row names": '"time" "mass"\n' + each_line('"1" {} {}'),
    "Markdown": "```\n| time | mass |\n|---|--:|\n" + each_line("| {} | {} |") + "```",
    "exponents": CLEAN.replace("0.5", "5E-01").replace("1200.25", "1.20025D+03"),
    "typographic minus": CLEAN.replace("-", "−"),
    "accountant's minus": CLEAN.replace("-3.5", "(3.5)"),
    "trailing minus": CLEAN.replace("-3.5", "3.5-"),
    "units in cells": "time,mass\n" + each_line("{} s,{}%"),
    "currencies": "time,mass\n" + each_line("₹{},{} ₽"),
    "total": CLEAN + "Total,13551.375\n",
    "a total in another language": CLEAN + "Итого:,13551.375\n",
    "results below the data": CLEAN + "\nSlope,1.7\nR2,0.99\n",
    "totals beside a text column": "who,time,mass\n"
    + each_line("A,{},{}")
    + "Sum,8.75,13551.375\nMean,1.75,2710.275",
    "every row named Total": "kind,time,mass\n" + each_line("Total,{},{}"),
    "closing note with spaces": CLEAN.replace(",", " ") + "Measured on 3 March 2024",
    "a remark among early gaps": "time,mass,z\n"
    + each_line("{},{},1").replace("25,1\n", "25,\n# z works now\n", 1),
    "closing notes": CLEAN + "\nMeasured by Ann\nSource: lab book, page twelve\n",
    "repeated header": CLEAN.replace("2,4", "time,mass\n2,4"),
}


@pytest.mark.parametrize("way", NAMED)
def test_names_and_numbers_survive(way):
    pairs = read(NAMED[way])
    assert (pairs.x.tolist(), pairs.y.tolist(), pairs.names) == (X, Y, ("time", "mass"))
    assert pairs.incomplete == []


@pytest.mark.parametrize("title", ["", "Pendulum\n", "A title of several words\n\n"])
@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize("mark", ".,")
def test_no_header(title, separator, mark):
    cell = '"{}"' if separator == mark else "{}"
    text = each_line(f"{cell}|{cell}").replace(".", mark).replace("|", separator)
    pairs = read(title + text)
    assert (pairs.x.tolist(), pairs.y.tolist(), pairs.names) == (X, Y, ("column 1", "column 2"))
    assert read(title + text, "x", "y").names == pairs.names


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("names", [("Zeit (µs)", "T °C"), ("año", "€"), ("Länge", "Größe")])
def test_spreadsheets_encodings(encoding, names):
    text = GERMAN.replace("time;mass", ";".join(names)).replace("-", "–").replace("\n", "\r\n")
    pairs = read(decode(text.encode(encoding)), *names)
    assert (pairs.x.tolist(), pairs.y.tolist(), pairs.names) == (X, Y, names)


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("cp1251", "Время;Масса"),
        ("cp1250", "Długość;Masa"),
        ("cp1253", "χρόνος;μάζα"),
        ("cp932", "時間;質量"),
        ("cp932", "年;人口"),
        ("gbk", "时间;质量"),
        ("cp950", "年份;人口"),
        ("cp949", "시간;질량"),
    ],
)
def test_other_code_pages_get_a_question(encoding, header):
    garbled = decode(GERMAN.replace("time;mass", header).encode(encoding))
    with pytest.raises(TableError, match=r"looks garbled.*code_page"):
        read(garbled)
    pairs = read(garbled, code_page=encoding)
    assert (pairs.x.tolist(), pairs.y.tolist(), ";".join(pairs.names)) == (X, Y, header)


@pytest.mark.parametrize("gap", ["", " ", "NA", "n/a", "NaN", "null", "-", "#N/A", "#DIV/0!"])
@pytest.mark.parametrize("header", ["time,mass\n", ""])
def test_rows_with_gaps_are_left_out_and_counted(gap, header):
    pairs = read(f"{header}{gap},7\n{ROWS}9,{gap}\n")
    assert (pairs.x.tolist(), pairs.y.tolist()) == (X, Y)
    assert pairs.incomplete == [1 + bool(header), 7 + bool(header)]


@pytest.mark.parametrize("place", [0, 63, 64, 254, 255, 256, 599])
@pytest.mark.parametrize("note", ['"two\nlines"', '"odd" one', "plain"])
def test_oddities_anywhere_in_a_long_table(place, note):
    lines = [f"{i};{i},5;a" for i in range(600)]
    lines[place] = f"{place};NA;{note}"
    pairs = read("x;y;note\n" + "\n".join(lines) + "\n\n600;600,5;z")
    assert pairs.y.tolist() == [i + 0.5 for i in range(601) if i != place]
    assert (pairs.incomplete, pairs.rows[-1]) == ([place + 2], 603 + note.count("\n"))


def test_a_gap_in_another_column_costs_no_row():
    pairs = read("a\tb\tc\n1\t\t3\n2\t5\t\n3\t\t4\n4\t6\t5\n", "a", "c")
    assert (pairs.x.tolist(), pairs.y.tolist(), pairs.incomplete) == ([1, 3, 4], [3, 4, 5], [3])


def test_a_report_with_its_data_at_the_end():
    report = (
        "Dataset:  demo (demo.dat)\n\nModel:  y = B0 + B1*x\n  Parameter  Estimate  Deviation\n"
        "  B0  1.5  0.25\n  B1  2.5  0.75\n\nResidual  3  0.1  0.03\n\nData:   y    x\n"
    )
    pairs = read(report + each_line("   {1}   {0}") + "     \n")
    assert (pairs.x.tolist(), pairs.y.tolist(), pairs.rows[0]) == (X, Y, 11)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("time (s) mass (g)\n1 2\n3 4", ["time (s)", "mass (g)"]),
        ("Run time  Dry mass\n1 2\n3 4", ["Run time", "Dry mass"]),
        ("t / s  m / g\n1 2\n3 4", ["t / s", "m / g"]),
        ("Sensor 1  Sensor 2\n1 2\n3 4", ["Sensor 1", "Sensor 2"]),
        ("Sensor 1,Sensor 2\n1,2\n3,4", ["Sensor 1", "Sensor 2"]),
        ('"two\nlines",b\n1,2\n3,4', ["two lines", "b"]),
        ("a,a,,a\n1,2,3,4", ["a", "a (2)", "column 3", "a (3)"]),
        ("dose,2023,2024\n1,2,3\n4,5,6", ["dose", "2023", "2024"]),
        ("dose,25C,40C\n1,2,3\n4,5,6", ["dose", "25C", "40C"]),
        ("Title,,\ndose,10,20\n1,2,3\n4,5,6", ["dose", "10", "20"]),
        (",0,1\n0,2,3\n1,5,6", ["column 1", "0", "1"]),
        ("K,Na\n1,2\n3,4", ["K", "Na"]),
        ("V,A\n1,2\n3,4", ["V", "A"]),
        ("Resistor, March\n\nV,A\n1,2\n3,4", ["V", "A"]),
    ],
)
def test_headers(text, names):
    assert Table(text).names == names
    assert read(text).rows[0] == len(text.split("\n")) - (text[:2] != "a,")


def test_a_name_is_found_whatever_its_case_spacing_or_accents():
    text = "Dure\u0301e_totale ,MASS\n" + ROWS
    assert read(text, "durée totale", "mass").y.tolist() == Y


def test_defaults_never_fit_a_column_to_itself():
    assert read(CLEAN, x="mass").names == ("mass", "time")
    assert read(CLEAN, y="time").names == ("mass", "time")


@pytest.mark.parametrize(
    ("text", "y"),
    [
        ("x;y\n1;1,234\n2;5,678", [1.234, 5.678]),
        ("x\ty\n1\t1.234E-03\n2\t5.678E+00", [0.001234, 5.678]),
        ("x,y\n1,1.234\n2,5.678", [1.234, 5.678]),
        ("day;x;y\n01.10;1;1,234\n02.10;2;5,678\n03.10;4;9,001", [1.234, 5.678, 9.001]),
        ("x;y\n1,5;1.234\n2;567", [1234, 567]),
        ("x\ty\n1.5\t1,234\n2\t567", [1234, 567]),
        ("x\ty\n1\t0,234\n2\t5,678", [0.234, 5.678]),
        ('x,y\n1,"1,234,567"\n2,"5,678"', [1234567, 5678]),
    ],
)
def test_the_rest_of_the_file_settles_three_digits_after_a_mark(text, y):
    assert read(text).y.tolist() == y


doubles = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-99, 99).map(float)
words = st.text("abc ,;'\"-é\n", max_size=8).map("w{}".format)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    rows=st.lists(st.tuples(doubles, doubles | st.none(), words), min_size=1, max_size=8),
    separator=st.sampled_from(",;\t "),
    mark=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    end=st.sampled_from(["\n", "\r\n"]),
    order=st.permutations(range(3)),
)
def test_whatever_the_standard_writer_saves_is_read_back(
    rows, separator, mark, quoting, end, order
):
    rows = [*rows, (0.5, 1.5, "last")]
    cells = [
        [repr(x).replace(".", mark), "NA" if y is None else repr(y).replace(".", mark), word]
        for x, y, word in rows
    ]
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, quoting=quoting, lineterminator=end)
    writer.writerows([row[i] for i in order] for row in [["x", "y", "note"], *cells])
    pairs = read(file.getvalue(), doubtful="keep", keep=set(range(99)))
    assert [*zip(pairs.x, pairs.y, strict=True)] == [(x, y) for x, y, _ in rows if y is not None]
