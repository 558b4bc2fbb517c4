"""BibTeX's TeX, against latexcodec's encoder, and on random input."""

import codecs
import random

import latexcodec  # noqa: F401 (it comes with pybtex, and registers the codec)
import pytest

from builder.problems import Location
from builder.read.tex import read_tex
from builder.read.tree import nodes_in, plain_text

AT = Location("a.bib", 1)
LETTERS = "abcXYZ019 éèêëñçøÅåßæœłŁčšžőğıüÜ%&#_–—"


def test_what_another_library_writes_as_tex_is_read_back():
    rng = random.Random(0)
    for _ in range(300):
        text = "x".join(rng.choices(LETTERS, k=6)).strip()
        tex = "".join(f"{{{codecs.encode(letter, 'ulatex')}}}" for letter in text)
        assert plain_text(read_tex(tex, AT)) == text, tex


def mathml(layout):
    return f"<mml:{layout}><mml:mn>10</mml:mn> <mml:mn>3</mml:mn></mml:{layout}>"


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"$2\frac{1}{2} \ne \frac{a+b}{10}$", "2(1/2) ≠ ((a+b)/10)"),
        (r"$\sqrt{n^2 + \frac{a+b}{c}}$", "√(n² + ((a+b)/c))"),
        (r"$\overline{x}$", "x\u0305"),
        (r"{\textminus}1 \raisebox{-0.5ex}\textasciitilde{}4", "−1 ~4"),
        ("p &amp;lt; 0.05", "p < 0.05"),
        (f'<mml:math display="inline">{mathml("msup")}</mml:math>', "10³"),
        (f"<mml:mrow>{mathml('msub')}<mml:mspace/>{mathml('mfrac')}</mml:mrow>", "10₃(10/3)"),
    ],
)
def test_a_formula_keeps_its_meaning(tex, text):
    parts = read_tex(tex, AT)
    assert (plain_text(parts), nodes_in(parts, "problem")) == (text, [])


@pytest.mark.parametrize("tex", [r"$\binom{10}{3}$", mathml("mroot")])
def test_one_that_cannot_be_set_on_a_line_warns(tex):
    assert nodes_in(read_tex(tex, AT), "problem")


def test_random_tex_loses_no_word():
    pieces = r"{a} $ ^ _ ~ & % \\ \emph \em \url \href \frac \sqrt \" \c \textbf <i> </i> \begin \x"
    rng = random.Random(0)
    for _ in range(500):
        tex = " ".join(rng.choices(pieces.split(), k=3)) + " aa bb cc word"
        assert "word" in plain_text(read_tex(tex, AT)), tex
