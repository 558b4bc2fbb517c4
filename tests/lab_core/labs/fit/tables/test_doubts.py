"""A row of numbers that may be no data is the reader's to decide."""

from random import Random

import pytest

from lab_core.labs.fit.tables.errors import TableError
from lab_core.labs.fit.tables.table import Table
from tests.tables import read

Y = [2.5, 3.5, 5.5, 7.25, 9.5]
ROWS = "1.0,2.5\n2.0,3.5\n3.0,5.5\n4.0,7.25\n5.0,9.5\n"
NAMED = "".join(f"a,{line}\n" for line in ROWS.split())
NUMBERED = "".join(f"s{i},{line}\n" for i, line in enumerate(ROWS.split()))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (f"x,y\n{ROWS}15,28.25", [7]),
        (f"x,y\n{ROWS}\n15,28.26\n3,5.65\n1.6,2.8", [8, 9, 10]),
        (f"x,y\n{ROWS}3,5.65", [7]),
        (f"x,y\n15,28.25\n{ROWS}", [2]),
        ("n,x,y\n" + NAMED.replace("a,3", "Subtotal,3,6\na,3"), [4]),
        (f"2019,2020\n{ROWS}", [1]),
        (f"0,1\n{ROWS}", [1]),
        (f"10,20\n{ROWS}", [1]),
        (f"450.5,500.5\n{ROWS}", [1]),
        (f"2.5,7.5\n{ROWS}", [1]),
        (f'"0.1","0.2"\n{ROWS}', [1]),
        (f"site,10,20\n{NAMED}", [1]),
        (f"a,b\n2019,2020\n{ROWS}", [2]),
        (f"n,x,y\nМир,15,28.3\n{NAMED}", [2]),
        (f"n,x,y\n{NAMED}Écart-type,1.58,2.83", [7]),
        (f"n,x,y\n{NAMED}Varianz,2.5,7.99\nFehler,0.707,1.26\nGüte,0.9,0.1", [7, 8, 9]),
        (f"n,x,y\n{NUMBERED}\nFit,1.7,0.2\n件数,5,5", [8, 9]),
        (",x,y\n" + NAMED.replace("a", "") + "Fit,1.7,0.2", [7]),
        ("n,x,y\n" + NUMBERED.replace("s", "") + "Uncertainty,0.05,0.1", [7]),
        (f"n,x,y\n{NAMED}Slope:,7.02,-0.03", [7]),
        (f"n,x,y\n{NAMED}Min,1,2.5\nMax,5,9.5", [7, 8]),
        (f"n,x,y\n{NAMED}Median,3,5.5", [7]),
        ("day,x,y\n" + NUMBERED.replace("s", "2024-03-1") + "Fit,1.7,0.2", [7]),
        (f"0,50\n{ROWS}", [1]),
        (f"0.1,0.5\n{ROWS}", [1]),
        (f"n,x,y\n{NAMED}Razem,15,28.3", [7]),
        (f"x,y\n{ROWS}120.5,260.1", [7]),
    ],
)
def test_the_reader_is_asked_and_obeyed(text, rows):
    with pytest.raises(TableError, match=f"Row {rows[0]} reads .*Doubtful rows"):
        read(text)
    skipped = read(text, doubtful="skip")
    assert (skipped.y.tolist(), skipped.not_data, skipped.incomplete) == (Y, rows, [])
    assert len(read(text, doubtful="keep").y) == len(Y) + len(rows)


@pytest.mark.parametrize(
    "text",
    [
        "0,0\n1,2\n2,4\n3,6\n6,12",
        "\n".join(f"{2**k},{2**k * 3 + k % 2}" for k in range(16)),
        "1,3\n2,5\n4,9\n5,11\n3,7",
        "-2,-8\n-1,-1\n1,1\n2,8\n0,0",
        "0,1\n0.1,1.105\n0.2,1.221\n0.3,1.35",
        "0,20\n0.13,21.5\n0.2,22.4\n0.45,23.1",
        "0,1\n1,2.7\n2,7.4\n3,20.0\n4,54.6",
        "0,1\n0.13,1.14\n0.2,1.22\n0.45,1.57\n0.9,2.46",
        "0,0.02\n80,0.81\n40,0.43\n20,0.2\n10,0.12\n5,0.07",
        "0.02,0\n0.81,80\n0.43,40\n0.2,20\n0.12,10\n0.07,5",
        "0,0.02\n\n40,0.43\n80,0.81\n5,0.07\n20,0.2",
        "0,20\n0.45,23.1\n0.13,21.5\n0.2,22.4",
        "1990,2005\n1991,2300\n1992,2450\n1993,2700",
        "1,2,3\n2,4,6\n4,8,12\n5,10,15",
        "Ann,1.52,2.31\nBo,4.17,0.62\nCy,2.25,7.18\nDi,3.35,1.94\nEd,0.71,5.57",
        "1,2,\n2,4,\n4,7,\n5,9,\n7,12,\n8,15,slipped",
    ],
)
def test_ordinary_rows_raise_no_doubt(text):
    assert len(read(text).x) == len(text.split())


@pytest.mark.parametrize("place", range(1, 9))
def test_a_blank_line_among_named_rows_costs_none(place):
    names = ["oak", "ash", "elm", "fir", "yew", "box", "lime", "pine", "birch"]
    lines = [f"{name},{i * 4 % 9 + 1},{i * i}.5" for i, name in enumerate(names)]
    text = "\n".join(["tree,x,y", *lines[:place], "", *lines[place:]])
    assert read(text).y.tolist() == [i * i + 0.5 for i in range(9)]


@pytest.mark.parametrize(("x", "y"), [(0, 0.02), (6, 11.5), (7.5, 14.1)])
@pytest.mark.parametrize(
    "table",
    [
        f"n,x,y\n{NUMBERED}Blank,{{}},{{}}",
        "day,x,y\n" + NUMBERED.replace("s", "2024-03-1") + "today,{},{}",
        "x,y,note\n" + ROWS.replace("\n", ",\n") + "{},{},repeated",
        "note,x,y\n" + NAMED.replace("a", "") + "repeated,{},{}",
        f"x,y\n{ROWS}\n{{}},{{}},repeated",
    ],
)
def test_a_word_in_the_last_row_does_not_make_it_a_summary(table, x, y):
    pairs = read(table.format(x, y))
    assert (pairs.x[-1], pairs.y.tolist()) == (x, [*Y, y])


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (f"x,y\n{ROWS}six,14.2", [7]),
        (f"y,x\n{ROWS}six,14.2".replace(",", " "), [7]),
        (f"x,y\n{ROWS}six,14.2\nseven,16\n\nTotal,58.45", [7, 8, 10]),
        (f"x,y\n{ROWS}six,14.2".replace("\n", "\n\n"), [13]),
    ],
)
def test_a_word_for_a_number_in_the_last_row_is_passed_over_only_on_request(text, rows):
    with pytest.raises(TableError, match=f"Row {rows[0]}, column .*“six.*Correct it.*Doubtful"):
        read(text)
    skipped = read(text, doubtful="skip")
    assert (len(skipped.y), skipped.not_data) == (len(Y), rows)


def test_a_note_below_a_doubtful_row_leaves_both_answers_open():
    text = "x,y\n1,2\n2,4.1\n3,5.8\n6,11.9\nSlope,2.0"
    with pytest.raises(TableError, match=r"Row 5 reads “6,11.9"):
        read(text)
    assert (read(text, doubtful="keep").not_data, read(text, doubtful="skip").not_data) == (
        [6],
        [5, 6],
    )


@pytest.mark.parametrize("ending", ["6,12.1\nSource: ONS,2020", "\n6,12.1\n\nSlope,2.01"])
def test_a_colon_or_a_blank_line_marks_a_note(ending):
    assert read(f"x,y\n{ROWS}{ending}").y.tolist() == [*Y, 12.1]


def test_a_blank_measurement_may_follow_numbered_trials():
    assert read("n,x,y\n" + NUMBERED.replace("s", "") + "Blank,0,0.02").y.tolist() == [*Y, 0.02]


@pytest.mark.parametrize(
    "text",
    [
        "0,1\n2012,88.6\n2011,85.3\n2010,82.1\n2009,78.9",
        "0,1\n12,86\n11,83\n10,80\n9,77",
        "0,1\n0.11,50.25\n0.48,53.21\n0.85,56.43\n1.22,59.65",
        "0;1\n3,2;7,1\n1,5;3,3\n8,8;17,2\n4,1;8,9",
    ],
)
def test_the_header_of_pandas_is_not_fitted(text):
    with pytest.raises(TableError, match=r"Row 1 reads .*names for the columns"):
        read(text)


def test_a_mean_is_known_though_its_last_digit_is_zero():
    rows = "Ann,1.2,2.3\nBo,8.7,17.9\nCy,3.4,6.4\nDi,6.7,13.4\n"
    with pytest.raises(TableError, match=r"Row 6 reads .*an average"):
        read(f"n,x,y\n{rows}Durchschnitt,5.0,10.0")


def test_the_question_names_every_row_that_it_settles():
    with pytest.raises(TableError, match=r"Row 7 reads .*holds for rows 8, 9\."):
        read(f"x,y\n{ROWS}15,28.25\n3,5.65\n1.6,2.8")


@pytest.mark.parametrize(
    "text",
    [
        "2019,2020\n1013,12170\n3013,15170\n2513,21170\n4013,22170",
        "3,4\n\n12,15\n9,21\n14,22",
        "10,20,30\n12,15,11\n9,21,35\n14,22,28",
    ],
)
def test_names_among_whole_numbers_can_be_made_the_header(text):
    with pytest.raises(TableError, match=r"looks like names.*\(header_row\) to 1"):
        read(text)
    assert Table(text, 1).names == text.split()[0].split(",")


def test_ordinary_tables_are_seldom_doubted():
    random, doubted = Random(0), 0
    for _ in range(400):
        digits, x = random.randrange(3), [random.uniform(0, 100) for _ in range(12)]
        names = ["".join(random.sample("abcdefgh", 4)) for _ in x]
        lines = [
            f"{name},{v:.{digits}f},{random.gauss(v, 20):.{digits}f}"
            for name, v in zip(names, random.choice([x, sorted(x)]), strict=True)
        ]
        doubted += bool(read("\n".join(lines), doubtful="skip").not_data)
    assert doubted <= 4


def test_a_note_of_two_lines_does_not_set_a_row_apart():
    assert read('"two\nlines",0.0,2\n' + NAMED).y.tolist() == [2, *Y]


@pytest.mark.parametrize("total", ["Итого,15,28.25", "合計,15,28.25", ",15,28.25"])
def test_a_sum_under_a_label_that_stands_out_needs_no_question(total):
    text = f"n,x,y\n{NUMBERED}{total}"
    assert (read(text).y.tolist(), read(text).not_data) == (Y, [7])
    assert read(text, keep={7}).x[-1] == 15


@pytest.mark.parametrize("gap", ["s5,6,", "s5,,11.5", "s5,6,NA"])
def test_a_total_is_known_though_a_cell_is_empty(gap):
    x, y = (float(cell.replace("NA", "") or 0) for cell in gap.split(",")[1:])
    rows = f"{NUMBERED}{gap}\nΣ,{15 + x},{28.25 + y}"
    assert read(f"n,x,y\n{rows}").y.tolist() == Y
    with pytest.raises(TableError, match=r"Row 8 reads .*a sum"):
        read("x,y\n" + "\n".join(line.partition(",")[2] for line in rows.split()))


def test_rows_that_are_left_out_have_no_say():
    text = f"x;y\n{ROWS}".replace(",", ";").replace("3.0;5.5", "2,5;about 4\n3.0;5.5") + "1;2;3"
    assert read(text, leave_out={4, 8}).y.tolist() == Y


def test_a_second_table_can_be_fitted_or_left_out():
    text = f"x,y\n{ROWS}\nt,v\n1,5\n2,6"
    with pytest.raises(TableError, match=r"Row 8 .*second table.*to 8-10"):
        read(text, doubtful="skip")
    assert read(text, leave_out={8, 9, 10}).y.tolist() == Y
    assert read(text, header_row=8).y.tolist() == [5, 6]


def test_a_counter_is_the_input_unless_the_next_columns_go_together():
    assert read("t,a,b\n1,2,9\n2,4.5,1\n3,6,7\n4,8.5,3\n5,9,8").names == ("t", "a")
    text = "n,a,b\n1,0.2,0.9\n2,0.4,1.3\n3,0.6,1.5\n4,0.9,1.9\n5,1.0,2.0"
    with pytest.raises(TableError, match="“n” counts the rows"):
        read(text)
    assert (read(text, "a", "b").names, read(text, "n").names) == (("a", "b"), ("n", "a"))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1,2.1 1,2.3 1,2.5 1,2.3 2,4.1 2,4.5 2,4.6 2,4.4 4,8.0 4,8.7 4,8.2 4,8.3", [5, 9, 13]),
        ("1,2.1 1,2.6 1,2.35 1,0.35 2,4.1 2,4.8 2,4.45 2,0.49", [4, 5, 8, 9]),
        (f"{NUMBERED}Slope,1.7,0.2 s5,6,11.5 s6,7,13 s7,8,15.25 s8,9,17", [7]),
        ("a,1.5,3.2 b,2.5,5.1 Total,4.0,8.3", [4]),
        (f"{NUMBERED}n,5,5 mean,3,5.65 min,1,2.5 25%,2,3.5 50%,3,5.5 75%,4,7.25", [*range(7, 13)]),
    ],
)
def test_summaries_in_other_places(text, rows):
    lines = text.split()
    header = "n,x,y" if lines[0].count(",") == 2 else "x,y"
    assert read("\n".join([header, *lines]), doubtful="skip").not_data == rows


def test_coincidences_in_skewed_data_are_seldom_doubted():
    random, doubted = Random(0), 0
    for _ in range(100):
        x = [random.lognormvariate(2, 1) for _ in range(200)]
        rows = (f"{value:.1f},{random.gauss(2 * value, 0.3):.1f}" for value in x)
        doubted += bool(read("\n".join(["x,y", *rows]), doubtful="skip").not_data)
    assert doubted <= 1


INPUTS = [1.63, 3.85, 5.26, 6.26, 8.0, 9.45, 11.15, 12.79, 13.59, 15.03, 17.34, 18.43]
TARGETS = [6.26, 10.67, 12.77, 15.79, 19.16, 23.09, 25.4, 28.51, 30.8, 33.16, 38.13, 39.68]


def twelve(line="{x},{y}"):
    rows = enumerate(zip(INPUTS, TARGETS, strict=True), 1)
    return "".join(line.format(i=i, x=x, y=y) + "\n" for i, (x, y) in rows)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (f"a,b\n{twelve()}10.3,24.25", [14]),  # the medians
        (f"a,b\n{twelve()}12,12", [14]),  # the counts
        (f"a,b\n{twelve()}\n5.40,10.90", [15]),  # the standard deviations
        (f"a,b\n{twelve()}\n2.01,2.93", [15]),  # a slope and an intercept
        (f"month,b\n{twelve('{i},{y}')}13,283.42", [14]),
        (f"n,a,b\nMean,10.23,23.62\nSD,5.40,10.90\n{twelve('S{i},{x},{y}')}", [2, 3]),
        (f"n,a,b\nMin,1.63,6.26\nMax,18.43,39.68\n{twelve('S{i},{x},{y}')}", [2, 3]),
        (f"a,b\n(1),(2)\n{twelve()}", [2]),
        (f"n,a,b\n1,2,3\n{twelve('S{i},{x},{y}')}", [2]),
        ("a,b\n" + twelve().replace("8.0,", "7,-999\n7.5,-999\n8.0,"), [6, 7]),
        ("a,b\n" + twelve().replace("8.0,", "7,9.9E+37\n8.0,"), [6]),
        ("a,b\n" + twelve().replace("8.0,", "9999,17\n8.0,"), [6]),
    ],
)
def test_statistics_column_numbers_and_codes_are_doubted(text, rows):
    with pytest.raises(TableError, match="Doubtful rows") as question:
        read(text)
    assert question.value.rows == rows
    assert read(text, doubtful="skip").y.tolist() == TARGETS


@pytest.mark.parametrize(
    "rows",
    [
        f"{twelve()}7.1,17.3",
        f"{twelve()}\n19.9,43.1",
        f"{twelve()}48.2,99",
        f"1,2\n{twelve('{x},{i}.5')}",
        "10,26.25\n10,27.08\n10,26.65\n20,76.94",
    ],
)
def test_their_ordinary_neighbours_are_not(rows):
    assert len(read(f"a,b\n{rows}").x) == len(rows.split())


def test_named_repeats_may_end_a_table():
    text = "n,a,b\noak,1,28\nash,1,27\nelm,1,25\nfir,3,74\nyew,3,73"
    assert read(text).y.tolist() == [28, 27, 25, 74, 73]


def test_a_counter_that_is_not_the_input_is_not_the_target():
    text = "n,a,b\n" + twelve("{i},{x},{y}")
    assert read(text, "a").names == ("a", "b")
    with pytest.raises(TableError, match="“n” counts the rows"):
        read(text, y="b")
    with pytest.raises(TableError, match="“Unnamed: 0” counts the rows"):
        read(",Unnamed: 0,a,b\n" + twelve("{i},{i},{x},{y}"))
