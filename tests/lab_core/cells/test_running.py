"""What one cell shows."""

import json
import re

import pytest


@pytest.fixture
def shown(run):
    def shown(*cells, **more):
        return [(o["kind"], o["data"]["text/plain"]) for o in run(*cells, **more)["outputs"]]

    return shown


def test_output_comes_in_order_and_ends_with_the_last_expression(shown):
    code = "import sys\nprint(1)\nprint(2)\nprint(3, file=sys.stderr)\ndisplay('a')\n4"
    assert shown(code) == [
        ("stdout", "1\n2\n"),
        ("stderr", "3\n"),
        ("value", "'a'"),
        ("value", "4"),
    ]
    assert shown("'é';  # hidden") == shown("None") == shown("") == []
    assert shown("1  # shown;") == [("value", "1")]


def test_a_plot_is_drawn_without_buttons(run):
    [output] = run("from lab_core.kit import *\nPlot([Line([0, 1], [0, 1], '<b>')])")["outputs"]
    html = output["data"]["text/html"]
    assert "<svg" in html and "&lt;b&gt;" in html and "<button" not in html


def test_bundles_hold_what_a_page_can_show_and_can_be_replaced(run):
    code = """
from IPython.display import clear_output, Markdown
print("gone")
clear_output(wait=True)
display(Markdown("old"), display_id=True).update(Markdown("*new*"))
data = {"image/png": b"abc", "application/x-secret": "hidden"}
display(data, raw=True, metadata={"image/png": {"width": 5, "path": "hidden"}})
"""
    markdown, picture = run(code)["outputs"]
    assert markdown["data"]["text/markdown"] == "*new*"
    assert picture["data"] == {"image/png": "YWJj"}
    assert picture["metadata"] == {"image/png": {"width": "5"}}


def test_addresses_and_this_machines_folders_are_not_shown(shown):
    code = "import os, json, numpy, lab_core\nprint(object(), os.getcwd(), json, numpy, lab_core)"
    [(_, text)] = shown(code)
    assert text == (
        "<object object at 0x…> /project <module 'json' from '/lib/python/json/__init__.py'> "
        "<module 'numpy' from '/lib/python/site-packages/numpy/__init__.py'> "
        "<module 'lab_core' from '/project/lab_core/__init__.py'>\n"
    )


def test_a_setting_made_while_awaiting_lasts(shown):
    first = "import asyncio, decimal\nawait asyncio.sleep(0.01)\ndecimal.getcontext().prec = 2"
    assert shown(first, "print(decimal.Decimal(1) / 3)") == [("stdout", "0.33\n")]


@pytest.mark.parametrize(
    ("cells", "line", "text"),
    [
        (
            ["def f():\n  [][0]", "\nf()"],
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
        (
            ["try: {}[1]\nexcept KeyError: 1 / 0"],
            2,
            "Line 1\n    try: {}[1]\nKeyError: 1\n\nWhile that error was being handled, another",
        ),
        (
            ["raise ExceptionGroup('two', [OSError(1), OSError(2)])"],
            1,
            "Line 1\n    raise ExceptionGroup('two', [OSError(1), OSError(2)])\n"
            "ExceptionGroup: two (2 sub-exceptions)\n  | OSError: 1\n  | OSError: 2",
        ),
        (["raise SystemExit(3)"], 1, "Line 1\n    raise SystemExit(3)\nSystemExit: 3"),
        (["'\f'\r\n1 / 0"], 2, "Line 2\n    1 / 0\nZero"),
    ],
)
def test_tracebacks_show_only_the_readers_lines(run, cells, line, text):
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
def test_a_flood_ends_the_run(run, code):
    reply = run(code)
    assert reply["ending"] == "flood" and len(json.dumps(reply)) < 110_000


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("input('Name?')", "Put the value in the code"),
        ("import getpass\ngetpass.getpass()", "Put the value in the code"),
        ("import threading\nthreading.Thread().start()", "cannot start a thread"),
        ("import nupmy", "does not have nupmy, and cannot install it"),
        ("!ls", "has no shell"),
        ("%%sh\nls", "has no shell"),
        ("import subprocess\nsubprocess.run(['ls'])", "has no shell"),
        ("import socket\nsocket.getaddrinfo('127.0.0.1', None)", "has no network"),
        ("%nothing", "`%nothing` not found"),
        ("while True: print()", "Line 1"),
        ("import lab_core.labs.capacity as c\nc.lab.run(degree=-1)", "Error: "),
    ],
)
def test_messages_say_what_to_do_and_name_no_class_of_ours(run, code, words):
    text = run(code)["fault"]["text"]
    said = "\n".join(line for line in text.splitlines() if not line.startswith(" "))
    assert words in said
    assert not re.search("lab_core|IPython|Flood|Refused|Obstacle|EOFError", said)


def test_what_is_meant_for_a_terminal_reads_as_it_would_there(shown):
    code = r"print('1%\r50%\r\x1b[1m100%\x1b[0m\r\n\0a\tb\ud800', end='\r')"
    assert shown(code) == [("stdout", "\x1b[1m100%\x1b[0m\na\tb?")]


def test_a_long_value_is_shortened(shown):
    assert shown("'a' * 20_000")[0][1].endswith("a\n… and 10,002 more characters")


def test_classes_defined_in_a_cell_can_be_pickled(shown):
    code = "import pickle\nclass A: pass\ntype(pickle.loads(pickle.dumps(A()))).__name__"
    assert shown(code) == [("value", "'A'")]


def test_warnings_name_the_line_and_are_not_compared(run, shown):
    code = "import numpy as np\nprint(1)\nnp.ones(1) / 0\nprint(2)"
    assert shown(code)[1] == (
        "warning",
        "Line 3: RuntimeWarning: divide by zero encountered in divide",
    )
    assert run(code, compare="output")["outputs"] == [{"kind": "stdout", "text": "1\n2\n"}]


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
def test_the_first_failing_assertion_is_the_verdict(run, tests, verdict):
    reply = run("def f(n):\n  assert n, 'their own'\n  return n", tests=tests)
    assert (reply["passed"], reply.get("verdict")) == (verdict is None, verdict)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ('print("""\n>>> 1 + 1\n... 2""")', "\n>>> 1 + 1\n... 2\n"),
        ('print("""\nIn [1]: a""")', "\nIn [1]: a\n"),
        ("print('byte at 0x00401000, /usr/local/bin')", "byte at 0x00401000, /usr/local/bin\n"),
        (
            "import io, sys\nsys.stdout = io.StringIO()\nsys.stdout = sys.__stdout__\nprint(1)",
            "1\n",
        ),
        ("try: input(prompt=1)\nexcept Exception as e: print(type(e))", "<class 'EOFError'>\n"),
    ],
)
def test_plain_python_prints_what_it_would_anywhere(shown, code, text):
    assert shown(code) == [("stdout", text)]


@pytest.mark.parametrize(
    ("baked", "live", "told"),
    [
        ("4.110317623312165e-19", "-4.75707353239182e-10", "unknown"),  # 1 / 20!, overflowed
        ("1.6e-19", "3.2e-19", "differs"),
        ("0.123456781234", "0.123456785678", ""),
    ],
)
def test_a_small_number_is_not_taken_for_rounding(run, baked, live, told):
    facts = {"reply": run(f"print('{baked}')", compare="output"), "clues": ["libm"]}
    notice = run(f"print('{live}')", baked=facts)["notice"]
    assert told in notice and bool(notice) == bool(told)


@pytest.mark.parametrize(
    ("rest", "lost"),
    [
        ("a.append(1)", "a twin"),
        ("last = a.pop()", "a twin"),
        ("twin += [1]", "a twin"),
        ("random.shuffle(a)", "a twin"),
        ("size = grow(a)", "a twin"),
        ("count()", "n"),
        ("first = next(stream)", "stream"),
        ("noise = rng.random()", "rng"),
        ("import seaborn as sns\nsns.lineplot(a, [n for n in twin], len(a))", ""),
    ],
)
@pytest.mark.parametrize("head", ["", "%%time\n"])
def test_what_a_cell_that_cannot_run_would_have_changed_is_forgotten(run, shown, head, rest, lost):
    run(
        "import random\na = twin = [1, 2]\nn, stream, rng = 0, iter(a), random.Random(0)\n"
        "def grow(items):\n  n = 1\n  items.append(n)\ndef count():\n  global n\n  n += 1",
        f"{head}import absent\n{rest}",
        stored=True,
    )
    code = "print(*(name for name in 'a twin n stream rng grow'.split() if name not in globals()))"
    assert shown(code) == [("stdout", f"{lost}\n")]
