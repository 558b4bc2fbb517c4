"""BibTeX's TeX, against latexcodec's encoder, and on random input."""

import codecs
import random

import latexcodec  # noqa: F401 (it comes with pybtex, and registers the codec)

from builder.problems import Location
from builder.read.tex import read_tex
from builder.read.tree import plain_text

AT = Location("a.bib", 1)
LETTERS = "abcXYZ019 éèêëñçøÅåßæœłŁčšžőğıüÜ%&#_–—"


def test_what_another_library_writes_as_tex_is_read_back():
    rng = random.Random(0)
    for _ in range(300):
        text = "x".join(rng.choices(LETTERS, k=6)).strip()
        tex = "".join(f"{{{codecs.encode(letter, 'ulatex')}}}" for letter in text)
        assert plain_text(read_tex(tex, AT)) == text, tex


def test_random_tex_loses_no_word():
    pieces = r"{a} $ ^ _ ~ & % \\ \emph \em \url \href \frac \sqrt \" \c \textbf <i> </i> \begin \x"
    rng = random.Random(0)
    for _ in range(500):
        tex = " ".join(rng.choices(pieces.split(), k=3)) + " aa bb cc word"
        assert "word" in plain_text(read_tex(tex, AT)), tex
