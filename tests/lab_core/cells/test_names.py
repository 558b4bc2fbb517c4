import random

import pytest

from lab_core.cells.names import needed


@pytest.mark.parametrize(
    ("earlier", "code", "places"),
    [
        (["a = 1", "b = 2"], "a", [0]),
        (["a = 1", "b = a", "c = 3"], "b", [0, 1]),
        (["a = 1", "print(2)"], "a = 2\nprint(a)", []),
        (["a = 1"], "a += 1", [0]),
        (["a = 1"], "a = a + 1", [0]),
        (["a = 1"], "del a", [0]),
        (["a = 1"], "if b:\n    a = 2\na", [0]),
        (["a = 1"], "if b:\n    a = 2\nelse:\n    a = 3\na", []),
        (["a = 1"], "for _ in b:\n    a = 2\na", [0]),
        (["a = 1"], "try:\n    a = b\nexcept NameError:\n    pass\na", [0]),
        (["a = 1"], "a: int\na", [0]),
        (["i = 1"], "for i in range(2):\n    print(i)", []),
        (["i = 1"], "[i for i in range(2)], {i: i for i in ()}", []),
        (["i = [1]"], "[i for i in i]", [0]),
        (["n = 1"], "def f(n):\n    return n", []),
        (["n = 1"], "def f(n=n):\n    return n", [0]),
        (["f = 1"], "with open(p) as f:\n    f.read()", []),
        (["xs = []", "xs.append(1)"], "xs", [0, 1]),
        (["xs = []\nadd = xs.append", "add(1)"], "xs", [0, 1]),
        (["def f():\n    return g()", "def g():\n    return 1"], "f()", [0, 1]),
        (["def f():\n    global n\n    n = 1", "f()"], "n", [0, 1]),
        (["from math import *", "a = 1"], "pi", [0]),
        (["import numpy\nnumpy.set_printoptions(2)"], "1", [0]),
        (["import random\nrandom.seed(1)"], "import random\nrandom.random()", [0]),
        (
            ["import numpy as np\nnp.random.default_rng()"],
            "import numpy as np\nnp.random.default_rng()",
            [],
        ),
        (["open('a.txt', 'w').close()"], "open('a.txt')", [0]),
        (["a = (", "a = 1"], "a", [1]),
    ],
)
def test_the_cells_that_are_needed(earlier, code, places):
    assert needed(earlier, code) == places


def test_the_needed_cells_give_what_all_cells_give():
    def last_value(cells):
        names = {}
        for code in cells:
            try:
                exec(code, names)
            except NameError:
                continue
        return repr(names.get("answer"))

    forms = ["{} = [{n}]", "{} = [{n}]", "{} = {}", "{}.append({n})", "{} += [{n}]", "del {}"]
    forms += ["if {}[0] % 2:\n    {} = [{n}]", "{} = {} + {}", "for _ in {}[1:]:\n    {} = [{n}]"]
    rng = random.Random(1)

    def cell():
        chosen = rng.choices(forms, k=rng.randint(1, 2))
        return "\n".join(f.format(*rng.choices("abcde", k=3), n=rng.randrange(99)) for f in chosen)

    for _ in range(400):
        earlier = [*(f"{name} = [0]" for name in "abcde"), *(cell() for _ in range(3))]
        code = f"{cell()}\nanswer = a"
        few = [earlier[place] for place in needed(earlier, code)]
        assert last_value([*few, code]) == last_value([*earlier, code]), (earlier, code)
