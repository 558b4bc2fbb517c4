"""Typesetting, numbering and macros."""

import re
from itertools import count

import pytest

from builder.read.markdown.mending import mend_tex
from builder.resolve.equations import is_balanced, number_equation


@pytest.mark.parametrize(
    ("tex", "typeset", "number", "labels"),
    [
        ("a", "a", "", []),
        (r"\label{x}a", "a", "1", [("x", "1")]),
        (r"a\tag{A.1}\label{x}", r"a\tag{A.1}", "", [("x", "A.1")]),
        (r"\begin{equation}a\end{equation}", "a", "1", []),
        (r"\begin{equation*}a\end{equation*}", "a", "", []),
        (
            r"\begin{align}a\label{x}\\b\notag\\{c\\d}\label{y}\\\end{align}",
            r"\begin{align*}a\tag{1}\\b\\{c\\d}\tag{2}\\\end{align*}",
            "",
            [("x", "1"), ("y", "2")],
        ),
        (
            r"\begin{eqnarray*}a&=&b\\c&<&d\end{eqnarray*}",
            r"\begin{align*}a&=b\\c&<d\end{align*}",
            "",
            [],
        ),
        (r"\begin{multline}a\\b\end{multline}", r"\begin{gathered}a\\b\end{gathered}", "1", []),
    ],
)
def test_numbering(tex, typeset, number, labels):
    equation = number_equation(tex, "", "", count(1))
    assert (equation.tex, equation.number, equation.labels) == (typeset, number, labels)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"50% \text{a_b & c\_d #1}_i % note", r"50\% \text{a\_b \& c\_d #1}_i "),
        (r"\\alpha\_1 \\\\ b", r"\alpha_1 \\ b"),
        (r"\sum a \\bc", r"\sum a \\bc"),
        (r"\text{if $a_1$}", r"\text{if $a_1$}"),
    ],
)
def test_mending(written, meant):
    assert mend_tex(written) == meant


def test_balance():
    assert all(map(is_balanced, [r"\{", r"\begin{a}{}\end{a}"]))
    assert not any(map(is_balanced, [r"\frac{1}{", "}{", r"\begin{a}", r"{\begin{a}}\end{a}"]))


def test_macros_last_from_their_definition(convert):
    page = convert(
        "---\nmath:\n  '\\twice': '#1#1'\n  half: '\\frac12'\n---\n$\\late$\n\n"
        "$$\\newcommand{\\late}{q} \\newcommand{\\R}{w} \\DeclareMathOperator*{\\amax}{amax}$$\n\n"
        "$\\late \\R \\twice{z} \\half \\amax_i$"
    )
    assert page.places == ["index.md:6: error"]
    assert "<mi>q</mi><mi>w</mi><mi>z</mi><mi>z</mi><mfrac>" in page.page.body
    assert 'class="equation"' not in page.html


@pytest.mark.parametrize(
    "tex", [r"\def\a{\a}\a", r"\def\a#1{\a{#1#1}}\a x", "{" * 9000 + "}" * 9000]
)
def test_runaways_are_refused(convert, tex):
    assert convert(f"${tex}$", "notes.md").problems == [
        "notes.md:1: error: this formula is too large, or its macros expand without end"
    ]


def test_a_formula_cannot_load_or_link(convert):
    page = convert(r"$\includegraphics{a.png}$ $\href{javascript:x}{y}$ $\text{<b>}$")
    assert len(page.problems) == 2
    assert not re.search("<img|<a |<b>", page.page.body)


def test_a_formula_is_there_for_the_eye_and_for_screen_readers(convert):
    body = convert("$a$").page.body
    assert 'class="katex-html"' in body and "<math" in body


def test_an_optional_argument_takes_its_default_or_the_one_given(convert):
    page = convert("\\newcommand{\\pnorm}[2][2]{|#2|_{#1}}\n\n" + r"$\pnorm{w}$, $\pnorm[1]{w}$")
    assert page.problems == []
    assert re.findall(r"<mn>(\d)</mn></msub>", page.page.body) == ["2", "1"]
