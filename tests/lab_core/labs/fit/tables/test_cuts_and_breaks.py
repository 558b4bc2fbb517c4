"""A number that was cut, or a second table, gets a question. Their clean neighbours get none."""

from random import Random

import pytest

from lab_core.labs.fit.tables.errors import TableError
from tests.tables import read

Y = [2.5, 3.5, 5.5, 7.25, 9.5]
ROWS = "1,2.5\n2,3.5\n3,5.5\n4,7.25\n5,9.5\n"
AGAIN = "1,12.5\n2,13.5\n3,15.5\n4,17.25\n"


@pytest.mark.parametrize(
    ("text", "row", "rest"),
    [
        ("x,y,note\n1,950,ok\n2,2,723,ok\n4,990,ok\n", 3, [950, 990]),
        ("x,y,note\n1,950,\n2,2,723,\n4,990,\n", 3, [950, 990]),
        ("x,y,note\n1,950\n2,2,723\n4,990\n", 3, [950, 990]),
        ("x,y,note\n1,3,ok\n2,4,5,ok\n4,6,ok\n", 3, [3, 6]),
        ("x,y,z\n1,950,7\n2,2,723,NA\n4,990,8\n", 3, [950, 990]),
        ("x,y,note\n1,2,723,ok\n2,3,104,ok\n4,990,ok\n", 2, [990]),
        ("x,y,note\n1,2,723\n2,3,104\n4,9.5\n", 2, [9.5]),
        ("x,y\n900,5\n1,200,\n950,6\n", 3, [5, 6]),
        ("950,3.5\n1,200,4.5\n1,400,5.5\n", 2, [3.5]),
        ("x,y,note\n" + "1,950\n2,960\n" * 400 + "3,1,020\n", 802, [950, 960] * 400),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_comma_inside_a_number(text, row, rest):
    with pytest.raises(TableError, match=f"Row {row} reads .*a comma cuts a number"):
        read(text)
    assert read(text, doubtful="skip").y.tolist() == rest


@pytest.mark.parametrize(
    "text",
    [
        "1,2,723\n2,3,104\n4,5,518\n",
        "x,y,\n1,2,723,\n2,3,104,\n4,5,518,\n",
        "1,2,06\n2,3,7\n4,5,25\n",
    ],
)
def test_a_column_that_looks_like_the_ends_of_numbers(text):
    with pytest.raises(TableError, match="a comma cuts a number"):
        read(text)
    assert read(text, doubtful="keep").y.tolist() == [2, 3, 5]


@pytest.mark.parametrize(
    "text",
    [
        "x,y,z\n1,2,723\n2,3,104\n4,5,018\n",
        "x,y,z\n1,2,7,\n2,3,1,\n4,5,8,\n",
        "x,y,z\n1,2,7\n2,3,1,slipped\n4,5,8\n",
        "x,y,note\n1,2\n2,3,slipped\n4,5\n",
        "x,y\n1,2,a\n2,3,b\n4,5,c\n",
        "1,2,7\n2,3,104\n4,5,18\n",
    ],
)
def test_commas_that_plainly_part_columns(text):
    assert read(text).y.tolist() == [2, 3, 5]


@pytest.mark.parametrize(
    ("rows", "ending"),
    [
        ("x,y,z\n1,2.51,7\n2,3.5,8\n3,5.53,6\n", "4,7.2"),
        ("x,y\n1,2.50\n2,3.51\n3,5.53\n", "4,7.2"),
        ("x;y\n1;2,50\n2;3,51\n3;5,53\n", "4;7"),
        ("x,y\n1,1250\n2,1310\n3,1385\n4,1420\n", "5,14"),
        ("x y\n1 1.5e-05\n2 1.7e-05\n3 1.8e-05\n4 2.1e-05\n", "5 2.4"),
        ("y,x\n" + "".join(f"{i % 5},{i + 1 / 7}\n" for i in range(9)), "4,9.14"),
    ],
)
def test_a_last_line_that_is_cut_short(rows, ending):
    count = rows.count("\n")
    with pytest.raises(TableError, match=f"Row {count + 1} reads .*cut short"):
        read(rows + ending)
    assert read(rows + ending, doubtful="skip").y.tolist() == read(rows).y.tolist()
    assert len(read(rows + ending, doubtful="keep").y) == count


def test_a_whole_last_line_is_seldom_doubted_for_want_of_a_line_break():
    random, doubted = Random(0), 0
    for _ in range(400):
        form, count = random.choice(["{:.0f}", "{:.2f}", "{:.3g}", "{}"]), random.randrange(4, 50)
        values = [random.gauss(3 * i, 5) for i in range(count)]
        text = "x,y\n" + "\n".join(f"{i},{form.format(y)}" for i, y in enumerate(values))
        doubted += len(read(text, doubtful="skip").y) < len(read(text + "\n", doubtful="skip").y)
    assert doubted <= 4


@pytest.mark.parametrize("between", ["x,y", "\nRun 2\nx,y", "Run 2", "Run 2,", "", ",", "# run 2"])
def test_a_second_table_under_the_same_names(between):
    text, row = f"x,y\n{ROWS}{between}\n{AGAIN}", 7 + between.count("\n")
    for doubtful in ("ask", "skip", "keep"):
        with pytest.raises(
            TableError, match=f"Row {row} .*second table.* {row}-{row + 4}.* 2-{row}"
        ):
            read(text, doubtful=doubtful)
    second = [12.5, 13.5, 15.5, 17.25]
    assert read(text, leave_out={*range(row, row + 5)}).y.tolist() == Y
    assert read(text, leave_out={*range(2, row + 1)}).y.tolist() == second
    assert read(f"{text}{between}\n{AGAIN}", leave_out={row}).y.tolist() == Y + second * 2


def test_a_narrower_table_with_names_of_its_own():
    text = "a,b,c\n" + ROWS.replace("\n", ",0.5\n") + "t,v\n6,1.5\n7,2.5\n"
    with pytest.raises(TableError, match=r"Row 7 .*second table.*header_row"):
        read(text, "a", "b")
    assert read(text, header_row=7).y.tolist() == [1.5, 2.5]


@pytest.mark.parametrize("between", ["x,y", "Paused", "", "# again", "NA,NA"])
def test_a_table_that_goes_on_in_order_is_one(between):
    assert read(f"x,y\n{ROWS}{between}\n6,11\n8,14.5\n").y.tolist() == [*Y, 11, 14.5]


def test_repeats_with_no_break_between_them_are_one_table():
    assert len(read(f"x,y\n{ROWS}{AGAIN}").y) == 9
    assert len(read(f"x,y\n{ROWS}{AGAIN}".replace("\n", "\n\n")).y) == 9
