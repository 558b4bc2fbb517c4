"""Habits that authors bring from MathJax, Pandoc and Jupyter Book."""

import re

import pytest


@pytest.mark.parametrize(
    "tex",
    [
        r"\ce{2H2 + O2 -> 2H2O}",
        r"\pmatrix{a & b \cr c & d} \cases{1 & x \cr 0 & y} \eqalign{a &= b}",
        r"\theta_\max + x_\bar{y} + a \* b",
        r"\begin{array}{@{}l@{\quad}l@{}} a & b \end{array}",
        r"\begin{aligned} a &= b \tag{1} \\ c &= d \tag{2} \end{aligned}",
        r"\cancelto{0}{x} \class{a}{x} \mspace{3mu} \vspace{1em} \bigtimes \overparen{AB}",
    ],
)
def test_mathjax_formulas_are_typeset(convert, tex):
    page = convert(f"$${tex}$$")
    assert (page.problems, page.html.count("⟦")) == ([], 1)


def test_a_bare_definition_takes_effect_unseen(convert):
    page = convert("\\newcommand{\\E}{\\mathbb{E}}\n\n$\\E x$")
    assert (page.problems, page.text) == ([], "⟦\\E x⟧")


@pytest.mark.parametrize("tex", [r"\frac{a}", "a^b^c", r"\left( a"])
def test_what_no_tex_accepts_stops_plain_notes(convert, tex):
    assert convert(f"a\n\n${tex}$", "notes.md").places == ["notes.md:3: error"]


def test_gates_fold_a_solution_and_number_its_exercise(convert):
    page = convert(
        "```{exercise-start}\n:label: sums\n```\nAdd.\n```{exercise-end}\n```\n"
        "```{solution-start} sums\n:class: dropdown\n```\nFour.\n```{solution-end}\n```\nNext."
    )
    assert (page.problems, page.text) == ([], "Exercise 1 Add. Solution (Exercise 1) Four. Next.")
    assert page.html.index("Four.") < page.html.index("</details>") < page.html.index("Next.")


@pytest.mark.parametrize("side", ["start", "end"])
def test_an_unpaired_gate_loses_no_text(convert, side):
    page = convert(f"a\n```{{solution-{side}}}\n```\nb")
    assert (page.places, page.text[-1]) == (["index.md:2: error"], "b")


def test_placeholders_in_angle_brackets_stay_visible(convert):
    page = convert("End with <eos>, List<T> or <your name>, <b>now</b><br> <foo>bar</foo>")
    assert page.text == "End with <eos>, List<T> or <your name>, now bar"


def test_title_abstract_and_names(convert):
    page = convert(
        "---\ntitle: On $x^2$\nauthor:\n- name: {given: Ada, family: Byron}\n"
        "abstract: We *show* $y$.\n---\nText."
    )
    assert (page.problems, page.text) == ([], "We show ⟦y⟧. Text.")
    assert "katex" in page.page.title_html
    assert page.project.names("authors") == ["Ada Byron"]


def test_an_index_in_another_tools_syntax_is_an_excerpt(convert):
    assert set(convert("See :numref:`elsewhere`.").places) == {"index.md:1: warning"}
    assert "index.md:1: error" in convert("{slip}`a` and {eq}`nowhere`").places


@pytest.mark.parametrize("text", ["so $x^2 grows", "so a_{ij}$ grows"])
def test_a_formula_that_lacks_a_dollar_draws_a_warning(convert, text):
    assert convert(text).places == ["index.md:1: warning"]


def test_a_block_tells_the_styles_what_it_follows(convert):
    files = {
        "index.md": "Text\n\n## A\n\n```{include} b.md\n```\n\n$$b$$\n\n$$c$$\n\n## D\n\n"
        "Text\n\n```{note}\n$$e$$\n```\n",
        "b.md": "(named)=\n### B\n\nText\n",
    }
    tags = re.findall(r'<(?:h\d|div class="equation")[^<>]*>', convert(files).html)
    assert tags == [
        '<h2 id="a">',
        '<h3 id="named" data-after="heading">',
        '<div class="equation" data-after="paragraph">',
        '<div class="equation">',
        '<h2 id="d">',
        '<div class="equation">',
    ]
