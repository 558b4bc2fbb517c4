"""The page's reader of typed numbers, against Python's arithmetic."""

import math
import random
from pathlib import Path
from urllib.parse import quote

import pytest

SOURCE = Path(__file__).parents[3] / "site_assets/js/checkpoints/numbers.js"
READ = """async ([module, texts, language]) => {
    const {readNumber} = await import(module);
    return texts.map(text => readNumber(text, language)?.value ?? null);
}"""
SPELLINGS = {
    "*": ["*", "×", "·", "x"],
    "/": ["/", "÷"],
    "-": ["-", "−"],
    "**": ["**", "^"],
    "pi": ["pi", "π", "Pi"],
    "sqrt": ["sqrt", "√"],
    "log": ["ln"],
}


@pytest.fixture
def read(page):
    module = "data:text/javascript," + quote(SOURCE.read_text(encoding="utf-8"))
    return lambda texts, language="en": page.evaluate(READ, [module, list(texts), language])


def random_tokens(dice, depth):
    """A Python expression."""
    if not depth:
        number = dice.choice([f"{dice.randint(1, 9)}.0", f"{dice.uniform(0, 9):.2f}", "2.5e-1"])
        return dice.choice([[number], [number], ["-", number], ["pi"]])
    inner, other = (random_tokens(dice, dice.randrange(depth)) for _ in range(2))
    function = dice.choice(["sqrt", "exp", "log", "log2", "log10", "sin", "cos", "tan"])
    joined = [*inner, dice.choice(["+", "-", "*", "/", "**"]), *other]
    return dice.choice([joined, joined, ["(", *joined, ")"], [function, "(", *inner, ")"]])


def test_arithmetic_is_pythons(read):
    dice, expected = random.Random(8), {}
    while len(expected) < 2000:
        tokens = random_tokens(dice, 5)
        try:
            value = eval(" ".join(tokens), dict(vars(math)))
        except (ArithmeticError, ValueError, TypeError):
            continue
        spelt = [dice.choice(SPELLINGS.get(token, [token])) for token in tokens]
        if isinstance(value, float) and abs(value) < 1e6:
            expected[dice.choice(["", " "]).join(spelt)] = value
    assert dict(zip(expected, read(expected), strict=True)) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("language", "groups", "point"), [("en", ",", "."), ("de", ".", ","), ("fr", "\u202f", ",")]
)
def test_a_number_is_read_as_its_language_writes_it(read, language, groups, point):
    dice, marks = random.Random(9), str.maketrans({",": groups, ".": point})
    texts = [
        format(dice.uniform(-1, 1) * 10 ** dice.randint(0, 9), f",.{dice.randint(0, 5)}{style}")
        for style in "fe" * 300
    ]
    found = read([text.translate(marks) for text in texts], language)
    assert found == [float(text.replace(",", "")) for text in texts]


def test_habits_of_handwriting(read):
    expected = {"4/pi": 4 / math.pi, "2π": math.tau, "2 sqrt 9": 6, "3(1 + 1)": 6, "√2/2": 0.5**0.5}
    expected |= {"-1 1/2": -1.5, "2⁻²": 0.25, "10^{-3}": 1e-3, "e^2": math.e**2, "2exp(0)": 2}
    expected |= {"12 000 / 4": 3000, "1 500/3": 500, "5 100/200": 5.5, "ln 2 + 1": math.log(2) + 1}
    assert read(expected) == pytest.approx(list(expected.values()))


def test_what_is_unclear_or_is_code_is_no_number(read):
    texts = ["1/2pi", "log(2)", "sqrt(-1)", "sqrt", "(1", "1)", "1+", "pi2", "pie?", "x^0", "5%%"]
    texts += ["constructor", "Math.PI", "alert(1)", "1 1/0", "(" * 100_000]
    texts += ["log25", "sin pi/2", "sqrt2pi", "2²3"]
    assert read(texts) == [None] * len(texts)
