import json

import pytest

from lab_core.cells import running
from lab_core.kit.lab import finish
from lab_core.kit.protocol import respond


@pytest.fixture(autouse=True)
def no_kept_notebook():
    yield
    running.respond({"code": "", "tests": ""})


def run(code, *before, **more):
    earlier = [[f"Cell {number}", text] for number, text in enumerate(before, 1)]
    request = {"op": "cell", "name": f"Cell {len(before) + 1}", "code": code, "before": earlier}
    return json.loads(finish(respond(json.dumps(request | more))))


def shown(*cells, **more):
    return [(output["kind"], output["text"]) for output in run(*cells, **more)["outputs"]]


def test_output_comes_in_order_and_ends_with_the_last_expression():
    code = "import sys\nprint(1)\nprint(2)\nprint(3, file=sys.stderr)\ndisplay('a')\n4"
    assert shown(code) == [
        ("stdout", "1\n2\n"),
        ("stderr", "3\n"),
        ("value", "'a'"),
        ("value", "4"),
    ]
    assert shown("'é';  # hidden") == shown("None") == shown("") == []
    assert shown("1  # shown;") == [("value", "1")]


def test_a_plot_is_drawn_without_buttons():
    [(kind, text)] = shown("from lab_core.kit import *\nPlot([Line([0, 1], [0, 1], '<b>')])")
    assert kind == "panel" and "<svg" in text and "&lt;b&gt;" in text and "<button" not in text


def test_a_run_does_not_depend_on_the_runs_before_it():
    grow = ("xs.append(1)\nxs", "xs = []\nprint('unseen')")
    assert shown(*grow) == shown(*grow) == [("value", "[1]")]
    run("import numpy as np, decimal\nnp.set_printoptions(1)\ndecimal.getcontext().prec = 1")
    code = "import numpy as np, decimal\nprint(np.array([0.125]), decimal.Decimal(1) / 8)"
    assert shown(code) == [("stdout", "[0.125] 0.125\n")]


def test_cells_run_in_order_are_run_once_each(tmp_path):
    cells = [
        f"log = open({str(tmp_path / 'log')!r}, 'ab', 0)",
        *["log.write(b'.')"] * 3,
        "log.close()",
    ]
    for place, code in enumerate(cells):
        assert run(code, *cells[:place])["ending"] == "done"
    assert (tmp_path / "log").read_text() == "..."


def test_baked_output_repeats_and_a_readers_does_not():
    code = (
        "import os, random, numpy as np\nprint(object(), os.getcwd())\nos.chdir('..')\n"
        "random.random(), np.random.rand(), np.random.default_rng().random()"
    )
    assert shown(code, seeded=True) == shown(code, seeded=True)
    assert shown(code)[0] == ("stdout", "<object object at 0x…> /project\n")
    first, second = (eval(shown(code)[1][1]) for _ in range(2))
    assert not set(first) & set(second)


@pytest.mark.parametrize(
    ("cells", "line", "text"),
    [
        (
            ["\nf()", "def f():\n  [][0]"],
            2,
            "Line 2\n    f()\nCell 1, line 2, in f\n    [][0]\nInd",
        ),
        (["if 1:\n  x = (1 +)"], 2, "Line 2\n    x = (1 +)\n            ^\nSyntaxError: invalid"),
        (["import json\njson.loads('')"], 2, "Line 2\n    json.loads('')\njson.decoder.JSON"),
        (
            ["total = 1\ntotl"],
            2,
            "Line 2\n    totl\nNameError: name 'totl' is not defined. Did you",
        ),
        (["def f(): f()\nf()"], 1, "Line 2\n    f()\nLine 1, in f\n    def f(): f()\nRecursion"),
        (["raise SystemExit(3)"], 1, "Line 1\n    raise SystemExit(3)\nSystemExit: 3"),
        (["'\f'\r\n1 / 0"], 2, "Line 2\n    1 / 0\nZero"),
    ],
)
def test_tracebacks_show_only_the_readers_lines(cells, line, text):
    fault = run(*cells)["fault"]
    assert (fault["line"], fault["text"][: len(text)]) == (line, text)


@pytest.mark.parametrize(
    "code",
    [
        "while True: print()",
        "while True:\n  try: print('a', end='')\n  except Exception: pass",
        "print('a' * 10**7)",
        "while True: display(1)",
        "from lab_core.kit import Table\nTable('t', ['a'], [[1]] * 10**5)",
    ],
)
def test_a_flood_ends_the_run(code):
    reply = run(code)
    assert reply["ending"] == "flood" and len(json.dumps(reply)) < 110_000


def test_what_is_meant_for_a_terminal_reads_as_it_would_there():
    code = r"print('1%\r50%\r\x1b[1m100%\x1b[0m\r\n\0a\tb\ud800', end='\r')"
    assert shown(code) == [("stdout", "100%\na\tb?")]


def test_a_long_value_is_shortened():
    assert shown("'a' * 20_000")[0][1].endswith("a\n… and 10,002 more characters")


def test_classes_defined_in_a_cell_can_be_pickled():
    code = "import pickle\nclass A: pass\ntype(pickle.loads(pickle.dumps(A()))).__name__"
    assert shown(code) == [("value", "'A'")]


def test_warnings_name_the_line_and_are_not_compared():
    code = "import numpy as np\nprint(1)\nnp.ones(1) / 0\nprint(2)"
    assert shown(code)[1] == (
        "warning",
        "Line 3: RuntimeWarning: divide by zero encountered in divide",
    )
    assert shown(code, compare="output") == [("stdout", "1\n2\n")]


@pytest.mark.parametrize(
    ("tests", "verdict"),
    [
        ("assert f(1) == np.sqrt(1)", None),
        ("assert f(1) == 1\nassert f(2) == 4, 'Square it.'\nassert 0", "Square it."),
        (
            "for n in (1, 2):\n  assert f(n) == n * n",
            "This should be true, and is not: f(n) == n * n",
        ),
        ("value = f(0)", "An error stopped this check: value = f(0)"),
    ],
)
def test_the_first_failing_assertion_is_the_verdict(tests, verdict):
    reply = run("def f(n):\n  assert n, 'their own'\n  return n", tests=tests)
    assert (reply["passed"], reply.get("verdict")) == (verdict is None, verdict)
