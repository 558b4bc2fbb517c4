"""Our `ipywidgets`, against the real one."""

import json
import random

import ipywidgets
import pytest

from lab_core.cells.outputs import CONTROLS, PLAIN

HEAD = """
import enum, fractions, numpy as np
from ipywidgets import *
Colour = enum.Enum("Colour", "red green")
def facts(w):
    controls = [c for c in w.children if hasattr(c, "value")]
    limits = [(c.min, c.max, c.step) for c in controls if hasattr(c, "min")]
    shown = [(c.description, c.value, c.value and getattr(c, "label", "")) for c in controls]
    return repr([[(k, type(v).__name__, v) for k, v in w.kwargs.items()], limits, shown])
"""
# Each is an argument of interact, and then a default of the function's.
SHORT = """
    0 ; 0.0 ; 7 ; -7 ; 2.5 ; -0.1 ; True ; False ; "" ; "words" ; None ; np.int64(4) ; np.float32(2)
    (0, 10) ; (1, 4) ; (-5, -2) ; (0, 1.0) ; (0.0, 7) ; (3, 3) ; (0, 100, 7) ; (0, 1, 0.1)
    (0.0, 0.7, 0.1) ; (1, 10, 2.0) ; (0, 1, 5) ; (5, 1) ; (0, 5, 0) ; (0, 5, -1) ; (False, True)
    (np.int64(1), np.int64(8)) ; (0, np.pi) ; (fractions.Fraction(1, 2), 3) ; ("a", "b") ; (1,)
    [1, 5] ; [2.5, 7] ; ["a", "words"] ; [] ; [None, 7] ; [("one", 1), ("seven", 7)] ; [(1, 2), 3]
    {"one": 1, "seven": 7.0} ; {1: "a"} ; range(5, 9) ; np.arange(6, 9) ; {7} ; (n for n in (2, 7))
    int ; float ; str ; bool ; list ; Colour ; 1j ; np.True_ ; fixed([1]) ; fixed(None)
    IntSlider() ; IntSlider(3, 1, 9, 2) ; IntSlider(min=10) ; IntSlider(2.9, max=2.5)
    IntSlider(value=500, max=900) ; IntSlider(min=-9, max=-3) ; IntSlider(min=200)
    IntSlider(description="N", continuous_update=False, layout=Layout(width="50%"))
    FloatSlider() ; FloatSlider(3, min=0, max=2) ; FloatSlider(value=0.25, min=0, max=1, step=1)
    FloatLogSlider() ; FloatLogSlider(min=-4, max=-1) ; FloatLogSlider(3, base=2, min=0, max=8)
    FloatLogSlider(value=0, min=1) ; IntText(4) ; FloatText(4) ; BoundedIntText(400)
    Dropdown(options=[1, 2], value=2.0) ; Dropdown(options=[1, 2], value=3) ; Dropdown()
    Dropdown(options=[1, 2], value=None) ; Dropdown(options={"a": 1, "b": 2}, label="b")
    Dropdown(options="xyz", index=2) ; Dropdown(options="xyz", index=3) ; Select(options=[4])
    RadioButtons(options=["a", "b"], value="b") ; ToggleButtons(options=[("a", 1), ("b", 2)])
    SelectionSlider(options=[0.5, 1, 2], value=1) ; Checkbox() ; Checkbox(True) ; Checkbox(1)
    ToggleButton(value=True) ; Text("a") ; Text(3) ; Checkbox("yes")
"""
SHORTS = [each.strip() for line in SHORT.strip().splitlines() for each in line.split(" ; ")]
DEFAULTS = ["", "=7", "=2.5", "=None", "='words'", "=1000", "=np.ones(2)"]
FUNCTIONS = [
    "interactive(lambda a, b=2, *rest, c='x', **more: 0, z=(0, 3), a=[1])",
    "interactive(lambda a: 0)",
    "interactive(lambda a=1: 0, misspelt=(0, 3))",
    "interact(lambda a=2: 0).widget",
    "interact(a=(0, 4))(lambda a, b=True: 0).widget",
    "interact_manual(lambda a: 1 / 0, a=(0, 4)).widget",
]


def outcomes(cases):
    """Code that leaves in `found` what each case gives."""
    return f"""{HEAD}
found = []
for case in {cases!r}:
    try:
        found.append(facts(eval(case)))
    except Exception:
        found.append("refused")
"""


def real(code):
    exec(code, names := {})
    return names


def test_defaults_limits_and_types_are_those_of_ipywidgets(run):
    chance = random.Random(0)
    numbers = [lambda: chance.randint(-20, 20), lambda: round(chance.uniform(-20, 20), 1)]
    ranges = [sorted(chance.choice(numbers)() for _ in "ab") for _ in range(150)]
    ranges = [(*ends, *chance.choice([[], [1], [3], [0.1], [0.25]])) for ends in ranges]
    cases = FUNCTIONS + [f"interactive(lambda x: 0, x={each})" for each in ranges]
    cases += [f"interactive(lambda x={short}: 0)" for short in SHORTS]
    for short in SHORTS:
        defaults = DEFAULTS[:2] if short[0].isupper() else DEFAULTS
        cases += [f"interactive(lambda x{default}: 0, x={short})" for default in defaults]
    wanted = real(code := outcomes(cases))["found"]
    assert 0 < wanted.count("refused") < len(cases) / 3
    printed = run(code, "print(__import__('json').dumps(found))")["outputs"][0]["data"][PLAIN]
    found = json.loads(printed)
    unlike = [str(each) for each in zip(cases, wanted, found, strict=True) if each[1] != each[2]]
    assert not unlike, "\n".join(unlike)


@pytest.mark.parametrize(
    ("short", "text", "sent"),  # what our page sends, and what Jupyter's would
    [
        ("(0, 10)", "7", {"value": 7}),
        ("(0, 10)", "1,000", {"value": 1000}),
        ("(0, 10.0)", "7", {"value": 7}),
        ("(-1, 1, 0.1)", "−0.3", {"value": -0.3}),
        ("FloatLogSlider()", "100", {"value": 100}),
        ("True", "False", {"value": False}),
        ("'a'", "12", {"value": "12"}),
        ("{'a': 1, 'b': (2, 3)}", "1", {"index": 1}),
        ("np.arange(3.0)", "2", {"index": 2}),
        ("SelectionSlider(options=[1, 2j])", "1", {"index": 1}),
        ("Colour", "1", {"index": 1}),
    ],
)
def test_a_move_gives_the_function_what_jupyter_would(run, short, text, sent):
    code = f"{HEAD}\nw = interactive(lambda x: print(repr(x), type(x).__name__), x={short})\nw"
    theirs = real(code)["w"]
    theirs.children[0].set_state(sent)
    value = theirs.kwargs["x"]
    run(code, name=(name := f"{short} {text}"))
    reply = run(code, name=name, move={"number": 0, "texts": {"x": text}})
    assert reply["outputs"][1]["data"][PLAIN] == f"{value!r} {type(value).__name__}\n"


def test_every_name_can_be_imported(run):
    names = [name for name, each in vars(ipywidgets.widgets).items() if callable(each)]
    code = f"from ipywidgets import {', '.join(names)}, widgets\nimport ipywidgets.widgets as w"
    assert run(f"{code}\nclass Mine(w.DOMWidget): pass")["ending"] == "done"
    assert run("from ipywidgets import Slider")["fault"]["type"] == "ImportError"


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("Button()", "It uses Button of ipywidgets"),
        ("interact(abs, x=IntRangeSlider())", "It uses IntRangeSlider"),
        ("IntSlider().observe(print)", "It uses observe"),
        ("IntSlider()", "It shows a widget by itself"),
        ("interact(lambda: interact(lambda: 0))", "It calls interact() inside"),
    ],
)
def test_other_uses_are_obstacles(run, code, reason):
    fault = run(f"from ipywidgets import *\n{code}")["fault"]
    assert fault["obstacle"]
    assert fault["summary"].startswith(reason)


def test_the_functions_output_is_kept_apart_from_the_cells(run):
    code = """
from IPython.display import clear_output
from ipywidgets import interact, interactive
def double(n=2):
    print("gone")
    clear_output()
    print("n is", n)
    return 4 // n
print("before")
late = interactive(double)
interact(double, n=(0, 5))
print("after")
late.children[0].value = 1
late
"""

    def told(reply):
        datas = [output["data"] for output in reply["outputs"]]
        return [f"[{d.get(PLAIN, '')}]" if CONTROLS in d else d[PLAIN].strip() for d in datas]

    def move(text):
        return run(code, name="Apart", move={"number": 0, "texts": {"n": text}})

    first, second = ["[n = 2]", "n is 2", "2", "[]"], ["[n = 1]", "n is 1", "[]"]
    assert told(run(code, name="Apart")) == ["before", *first, "after", *second]
    failed = move("0")
    assert (told(failed), failed["fault"]["line"]) == (["[n = 0]", "n is 0", "[]"], 8)
    assert "n needs a whole number" in move("1.5")["fault"]["text"]
