"""Tables in many locales and layouts give their own numbers or a question, never other numbers."""

import csv
import io
import math
import statistics
from collections import Counter
from random import Random

from lab_core.labs.fit.tables.errors import TableError
from tests.tables import read

# The separator, the decimal mark, and what may stand between thousands.
LOCALES = [
    *[(",", ".", ","), (",", ",", "."), (";", ",", "."), (";", ",", "\u00a0"), (";", ".", "'")],
    *[("\t", ".", ","), ("\t", ",", "."), ("|", ".", ","), (" ", ".", ","), (" ", ",", ".")],
]
WORDS = ["Total", "Итого", "合計", "Yhteensä", "Σ", "Alle 3", "Ø", "المجموع", ""]
LABELS = {
    "none": None,
    "serial": lambda _, i: f"S{i + 1}",
    "name": lambda random, _: "".join(random.sample("abcdefghijk", 5)).title(),
    "date": lambda _, i: f"{i % 28 + 1:02}.{i // 28 % 12 + 1:02}.2024",
    "day": lambda _, i: f"{i % 28 + 1:02}.{i // 28 % 12 + 1:02}",
    "group": lambda _, i: "ABCDEFG"[i // 7 % 7],
    "note": lambda random, _: random.choice(["", "", "", "", "", "again"]),
}


def random_points(random, digits):
    count, size = random.choice([6, 9, 14, 25, 60, 300]), random.choice([30, 100, 4000, 90_000])
    x = random.choice(
        [
            [size * (i + 1) / count for i in range(count)],
            [size * (i // 3 + 1) / count for i in range(count)],
            sorted(random.uniform(0, size) for _ in range(count)),
            [random.uniform(-size / 4, size) for _ in range(count)],
            [size * random.lognormvariate(0, 1) for _ in range(count)],
        ]
    )
    curve = random.choice([lambda t: 2 * t + 0.3, math.sin, lambda t: 3 / (1 + t * t), lambda _: 1])
    height, noise = random.choice([30, 900, 20_000]), random.choice([0.02, 0.2])
    y = [height * random.gauss(curve(value / size), noise) for value in x]
    return [[round(a, digits[0]), round(b, digits[1])] for a, b in zip(x, y, strict=True)]


def random_table(random):
    """The text, the points that it holds, and which summaries it has."""
    separator, mark, group = random.choice(LOCALES)
    digits, grouped = random.choices([0, 1, 2, 3, 5], k=2), random.random() < 0.4
    if (separator, mark, digits) == (",", ",", [0, 0]):
        grouped = False  # 1,2.723 is a row of an English file too
    unit, gap = random.choice(["", "", "", " €"]), "NA" if separator == " " else ""
    points, kind = random_points(random, digits), random.choice([*LABELS])
    if random.random() < 0.4:
        random.choice(points[1:])[random.randrange(2)] = None

    def row(label, values):
        spelling = str.maketrans({".": mark, ",": group if grouped else ""})
        cells = [
            gap if value is None else f"{value:,.{places}f}".translate(spelling) + suffix
            for value, places, suffix in zip(values, digits, ("", unit), strict=True)
        ]
        return arranged(label or gap, cells)

    def arranged(label, cells):
        return {"none": cells, "note": [*cells, label]}.get(kind, [label, *cells])

    def summary(of, part):
        return row(word, [of(p[i] for p in part if p[i] is not None) for i in (0, 1)])

    word, label = random.choice(WORDS), LABELS[kind] or (lambda *_: "")
    rows = [row(label(random, i), point) for i, point in enumerate(points)]
    extra = random.choice(["", "", "", "sum", "mean", "both", "on top", "subtotals"])
    if extra == "subtotals":
        cut = random.randrange(3, len(points) - 2)
        rows.insert(cut, summary(sum, points[:cut]))
        rows += [summary(sum, points[cut:]), summary(sum, points)][: random.choice([1, 2])]
    elif extra == "on top":
        rows.insert(0, summary(sum, points))
    elif extra:
        kinds = {"sum": [sum], "mean": [statistics.fmean], "both": [sum, statistics.fmean]}[extra]
        rows += [[]] * random.randrange(2) + [summary(of, points) for of in kinds]
    above = random.choice([[], [], [["Run 3"], []], [["Operator", "Ann"], ["Gain", "2"]]])
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, lineterminator=random.choice(["\n", "\r\n"]))
    writer.writerows([*above, arranged("label", ["dose", "yield"]), *rows])
    return file.getvalue(), [point for point in points if None not in point], mark, extra


def outcome(text, points, mark):
    """Each question gets the true answer, and must then lead to the right numbers."""
    answers = {}
    while True:
        try:
            pairs = read(text, "dose", "yield", **answers)
        except TableError as error:
            if "(decimal)" in str(error) and "mark" not in answers:
                answers["mark"] = mark
            elif "(doubtful)" in str(error) and "doubtful" not in answers:
                answers["doubtful"] = "skip"
            else:
                return f"refused: {error}"
            continue
        found = [[x, y] for x, y in zip(pairs.x, pairs.y, strict=True)]
        if found == points:
            return "asked" if answers else "read"
        too_much_doubt = "doubtful" in answers and all(point in points for point in found)
        return "doubted data" if too_much_doubt else "wrong"


def test_the_right_numbers_or_a_question():
    outcomes = Counter()
    for seed in [*range(600), 2784, 3085, 3174]:  # the last hide their summaries well
        text, points, mark, extra = random_table(Random(seed))
        result = outcome(text, points, mark)
        assert result in ("read", "asked", "doubted data"), (seed, result, text[:300], text[-200:])
        outcomes[result, bool(extra)] += 1
    assert outcomes["read", False] > 5 * outcomes["asked", False]
    assert outcomes["doubted data", False] + outcomes["doubted data", True] < 20
