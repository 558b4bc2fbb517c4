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


def test_every_spelling_shares_one_counter(convert):
    page = convert(
        "$$a$$ (one)\n\n$$b$$\n\n```{math}\n:label: two\nc\n```\n"
        "\\begin{align}d \\\\ e \\label{four}\\end{align}\n\n(five)=\n$$f$$\n\n"
        "{eq}`one` [](#two) \\eqref{four} \\ref{five} $\\eqref{two}$ [Eq. %s](#four)"
    )
    assert page.problems == []
    assert page.text.endswith("(1) (2) (4) 5 ⟦\\text{(2)}⟧ Eq. 4")
    assert set(re.findall('href="#(.*?)"', page.html)) <= set(re.findall('id="(.*?)"', page.html))
    assert "<math" in page.page.body and 'class="katex-html"' in page.page.body


def test_macros_last_from_their_definition(convert):
    page = convert(
        "---\nmath:\n  '\\twice': '#1#1'\n  half: '\\frac12'\n---\n$\\late$\n\n"
        "$$\\newcommand{\\late}{q} \\newcommand{\\R}{w} \\DeclareMathOperator*{\\amax}{amax}$$\n\n"
        "$\\late \\R \\twice{z} \\half \\amax_i$"
    )
    assert page.places == ["index.md:6: error"]
    assert "<mi>q</mi><mi>w</mi><mi>z</mi><mi>z</mi><mfrac>" in page.page.body
    assert 'class="equation"' not in page.html


def test_each_broken_formula_is_reported_on_its_own_line(convert):
    text = "Fine $a$,\nbroken $\\frac{1}{$.\n\n$$\na\n+ \\nope\n$$\n\n"
    text += "```{math}\n:label: x\n\nb^1^2\n```"
    assert convert(text).places == ["index.md:2: error", "index.md:6: error", "index.md:12: error"]
    notes = convert(text, "notes.md")
    assert notes.places == ["notes.md:2: error", "notes.md:6: warning", "notes.md:12: error"]
    assert "⟦a + \\nope⟧" in notes.text
    assert '<code class="untypeset">b^1^2</code>' in notes.html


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


def test_tex_outside_a_formula_warns(convert):
    page = convert(
        "A\nlost \\frac{a}{b}\n\nopen $$ a\n\n<div>\n\\alpha\n</div>\n\nC:\\temp `\\frac{}`"
    )
    assert page.places == [f"index.md:{line}: warning" for line in (2, 4, 7)]
