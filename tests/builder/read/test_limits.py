"""Absurd and random input ends in a page or a clear refusal."""

import random
import re

import pytest


@pytest.mark.parametrize(
    "text",
    [
        ">" * 500 + " a",
        "- " * 500 + "a",
        ":::{note}\n" * 500 + ":::\n" * 500,
        "> [!NOTE]\n" + "".join("> " * depth + "[!NOTE]\n" for depth in range(2, 99)),
        "^[" * 60 + "a" + "]" * 60,
    ],
    ids=range(5),
)
def test_deep_nesting_is_refused(convert, text):
    assert any("error: this is nested more than" in problem for problem in convert(text).problems)


def test_nesting_is_counted_across_includes(convert):
    nest = ":::{note}\n" * 25 + "```{include} %d.md\n```\n" + ":::\n" * 25
    page = convert({f"{n}.md": nest % (n + 1) for n in range(25)}, "0.md")
    assert any("nested more than" in problem for problem in page.problems)


def test_a_huge_formula_is_refused(convert):
    assert convert("$" + "a" * 30_000 + "$", "notes.md").places == ["notes.md:1: error"]


PIECES = [
    *(
        "\n",
        "\n",
        "\n\n",
        " ",
        "  ",
        "    ",
        "\t",
        "> ",
        "- ",
        "1. ",
        "# ",
        "|",
        "\n|-|-|\n",
        "*",
        "`",
    ),
    *(
        "$",
        "$$",
        "\n$$\n",
        "\\(",
        "\\)",
        "\\[",
        "\\]",
        "\\",
        "{",
        "}",
        "[",
        "]",
        "^[",
        "[^1]",
        "\n: ",
    ),
    *("\n[^1]: ", "\n:::\n", "\n:::{note}\n", "\n```\n", "\n```{tip} ", "\n!!! note\n", "> [!TIP]"),
    *("{%", "%}", "{{", "}}", "[[", "]]", "@", "{sub}", "{ref}", "{cite}", "(#)", "![", "]()"),
    *("\n:::{figure}\n", "\n:::{list-table}\n", "\n:::{x}\n", "\n::: a\n", "{#a}", "\n(a)=\n"),
]


def soup(seed, pieces):
    """Random markup among words that occur once each."""
    rng = random.Random(seed)
    words = [f"w{index}w" for index in range(rng.randint(1, 12))]
    markup = ["".join(rng.choices(pieces, k=rng.randint(0, 4))) for _ in words]
    return "".join(f"{before} {word} " for before, word in zip(markup, words, strict=True)), words


def test_random_markup_loses_no_word(convert, monkeypatch):
    monkeypatch.setattr(
        "builder.render.formulas.typeset", lambda formulas, *_: [{} for _ in formulas]
    )
    for seed in range(300):
        text, words = soup(seed, PIECES)
        page = convert("---\ntitle: T\n---\n" + text, "notes.md")
        # A code fence's opening line and a comment are not meant to show.
        dropped = re.findall(r"w\d+w", "".join(re.findall(r"```[^{\n].*|%.*", text)))
        assert [w for w in words if w not in page.html and w not in dropped] == [], text
        assert all(3 < int(place.split(":")[1]) <= text.count("\n") + 4 for place in page.places)
