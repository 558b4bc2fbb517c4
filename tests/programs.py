"""Random programs that share state in every way, and what plain Python prints for them."""

import json
import subprocess
import sys
from tempfile import TemporaryDirectory

OPENING = """import decimal, fractions, math, os, random, string
import numpy as np
random.seed(1)
np.random.seed(2)
rng = np.random.default_rng(3)
a, b, c, items = 1, 2, 3, []
log = open("log.txt", "w")
def grow(x):
    return x * a + b"""
STATEMENTS = [
    "{name} = grow({other}) % 1000 + {n}",
    "{name}, {other} = {other}, {n}",
    "globals()['{name}'] += {n}",
    "def grow(x):\n    return x + {name} * {n}",
    "def bump():\n    global {name}\n    {name} += {n}\nbump()",
    "alias = items\nalias.append({name})",
    "math.tau = {name} + {n}",
    "string.capwords = lambda text: text * (1 + {name} % 3)",
    "fractions.Fraction.__str__ = lambda self: f'{{self.numerator}}:{n}'",
    "decimal.getcontext().prec = {n}",
    "np.set_printoptions(precision={n})",
    "os.environ['MARK'] = str({name})",
    "with open('{name}.txt', 'a') as file:\n    file.write(str({other}))",
    "with open('{name}.txt', 'w') as file:\n    file.write('{n}')",
    "if os.path.exists('{name}.txt'):\n    os.replace('{name}.txt', '{other}.txt')",
    "if os.path.exists('{name}.txt'):\n    os.remove('{name}.txt')",
    "log.write(str({name}))",
    "log.seek(0)\nlog.write('{n}')\nlog.flush()",
    "os.makedirs('deeper', exist_ok=True)\nos.chdir('deeper')",
    "{name} = random.randrange(100)",
    "{name} = int(np.random.random() * 100)",
    "{name} = int(rng.integers(100))",
    "random.seed({name})",
    "import colorsys\ncolorsys.ONE_THIRD += {n}\nprint(colorsys.ONE_THIRD)",
    "print(np.linalg.solve([[2.0]], [{name}]))",
]
REPORT = """print(a, b, c, grow(1), items, math.tau, string.capwords("x"), fractions.Fraction(1, 3))
print(decimal.Decimal(1) / 7, np.array([1 / 7]), os.getenv("MARK"), os.getcwd().count("deeper"))
print(log.tell(), [(f, open(f).read()) for f in sorted(os.listdir()) if f.endswith(".txt")])"""
PLAIN = """
import contextlib, io, json, sys
names, printed = {"__name__": "__main__"}, []
for code in json.load(sys.stdin):
    with contextlib.redirect_stdout(io.StringIO()) as text:
        exec(code, names)
    printed.append(text.getvalue())
print(json.dumps(printed))
"""


def random_cell(chance):
    def fill(statement):
        name, other = chance.sample("abc", 2)
        return statement.format(name=name, other=other, n=chance.randint(1, 9))

    return "\n".join([*map(fill, chance.choices(STATEMENTS, k=chance.randint(1, 4))), REPORT])


def random_cells(chance, count):
    return [OPENING, *(random_cell(chance) for _ in range(count - 1))]


def plain_python(cells):
    """What each cell prints when a fresh Python, with no IPython, runs them in an empty folder."""
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-c", PLAIN]
        return json.loads(
            subprocess.check_output(command, input=json.dumps(cells), text=True, cwd=folder)
        )


def page_of(cells):
    return "# Cells\n\n" + "".join(f"```{{code-cell}} python\n{code}\n```\n\n" for code in cells)
