"""What a book's search and previews are given of a page."""

import json
from pathlib import Path

import pytest

from builder.problems import Problems
from builder.render import render
from builder.render.formula_text import formula_text
from tests.reading import resolve_all


@pytest.fixture(scope="module")
def lookup():
    [(_, page)] = resolve_all(Path(__file__).with_name("lookup.md"), problems := Problems())
    return render(page, {}, problems, in_book=True).lookup


def test_search_has_all_that_is_shown_and_nothing_else(lookup):
    sections = [(id, title, text.split("\n")) for id, title, text in json.loads(lookup.sections)]
    assert sections == [
        ("", "", ["Opening words that wrap, with α₁ ≤ x² and …."]),
        (
            "shown-pi",
            "Shown π",
            [
                *("a b", "c d", "\tif x < 1:", '\tprint("</script>")'),
                *("Theorem 1 Named", "No section", "It holds.", "Raw & bold", "Open", "Unfolded"),
            ],
        ),
        (
            "hidden",
            "Hidden",
            [
                *("Folded", "Exercise 1", "Try it.", "Before after.", "\tshown = 1", "It is so."),
                *("Checkpoint 1 Asked", "The question.", "\tbegun = 0"),
            ],
        ),
        ("fn-1", "", ["A note."]),
    ]
    assert b"<" not in lookup.sections


def test_only_what_is_shown_has_a_preview(lookup):
    previews = json.loads(lookup.previews.data.partition(b",")[2].rpartition(b")")[0])
    assert previews.keys() == {"line", "named", "task"}
    assert "It holds." in previews["named"] and b"SECRET" not in lookup.previews.data


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\mathbf{x}_{t+1} \in \mathbb R^{10}", "xₜ₊₁ ∈ R¹⁰"),
        (r"e^{-b x}", "e^(-b x)"),
        (r"\{1, \ldots, n\}", "{1, …, n}"),
        (r"\left(a \cdot b\right) \to \infty", "(a · b) → ∞"),
        (r"\dot x", "…"),
        (r"\mymacro + 1", "…"),
    ],
)
def test_a_formula_in_an_excerpt(tex, text):
    assert formula_text(tex) == text


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Solving $u_t = u_{xx}$", "Solving uₜ = uₓₓ"),
        (r"Why $\frac{\pi}{2}$?", "Why π/2?"),
        (r"Maps of $\R^n$", "Maps of Rⁿ"),
    ],
)
def test_a_formula_in_a_title_is_plain_text_in_search_and_in_the_tab(build_site, title, text):
    index = "---\npages: [a.md]\nmath: {R: '\\mathbb{R}'}\n---\n"
    site = build_site({"index.md": index, "a.md": f"# {title}\n\nWords."})
    [search] = site.glob("assets/search.*.js")
    pages = json.loads(search.read_bytes().partition(b",")[2].rpartition(b")")[0])
    assert pages[1][0] == ["a.html", "1", text]
    assert f"<title>{text} · " in (site / "a.html").read_text(encoding="utf-8")
