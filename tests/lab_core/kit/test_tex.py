"""Formulas in labels are the author's, and never the reader's."""

from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lab_core import kit
from lab_core.kit import catalog
from lab_core.kit.display.markup import formulas_in
from lab_core.kit.display.tex import label_text, pieces, vouched
from tests.asking import ask


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $6",
        "$5-$6",
        "US$/CA$",
        "5$ or 6$",
        "Price ($) or cost ($)",
        r"\$x\$",
        "$ x $",
        "$$x$$",
        "$5 (US$)",
        "$100 in 2020$",
        "$k/$M",
        "$1,000→$−200",
        "$5..$-3",
    ],
)
def test_money_is_no_formula(text):
    with vouched():
        assert pieces(text) == [text]


@pytest.mark.parametrize(
    ("label", "text"),
    [
        (r"$\frac{\pi}{2} x^2$", "π/2 x²"),
        (r"CO$_2$ in m$^{-3}$", "CO₂ in m⁻³"),
        (r"$\hat\theta_{\text{max}} \le \sqrt{n+1}$", "θ̂_max ≤ √(n+1)"),
        (r"$\Omega \sin\left(\omega t\right)$ costs \$2", "Ω sin(ω t) costs $2"),
        (r"$}\frac{x^$", ""),
    ],
)
def test_a_formula_in_plain_text(label, text):
    assert label_text(label) == label
    with vouched():
        assert label_text(label) == text


@dataclass(frozen=True)
class State:
    name: str = kit.text("", label=r"Name of $\theta$")
    table: str = kit.file()
    size: float = kit.number(1, 0, 1e9)


def view(state, result):
    column = state.table.partition(",")[0].strip().lower()
    for text in (state.name, column):
        axis = kit.Axis(text, ticks={0: text})
        marks = [kit.Line([0, 1], [0, 1], text), kit.Annotation(0, 1, text)]
        yield kit.Plot([*marks, kit.HeatMap([[1]], text)], x=axis, y=axis, title=text)
        yield kit.Readout({text: text}, remarks={text: text})
        yield kit.Table(text, [text], [[text]], note=text)
        yield kit.Note(f"From $y{text}$ or $y{text} to {text}$")
        yield kit.Audio([0], 8000, text)
    yield kit.Note(rf"{state.name}, {column}: $\mu = {kit.rounded(state.size)}$")
    yield kit.Note("Position $x$")


LAB = kit.Lab(title="Echo", state=State, compute=lambda state: None, view=view)
PARTS = ["$", "$", "x", "X", r"\alpha", " ", "\\", "^", "{", "}", "<b>", r"$\theta$", "$x$"]


@settings(derandomize=True, max_examples=120, deadline=None)
@given(*[st.lists(st.sampled_from(PARTS), max_size=5).map("".join)] * 2)
def test_a_readers_text_is_never_typeset(name, table):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(catalog._found, "echo", LAB)
        frame = ask("show", "echo", state={"name": name, "table": table, "size": 1.5e8})
    *echoes, _, position = [html for _, html in frame["panels"]]
    assert formulas_in("".join(echoes)) == []
    assert formulas_in(frame["panels"][-2][1]) == [r"\mu = 1.5×10⁸"]
    assert formulas_in(position) == ["x"]
    assert formulas_in(frame["controls"]) == [r"\theta"]


@pytest.mark.parametrize("name", ["e", "i", "2e", "50%", "1,000", "-"])
def test_nor_is_it_when_it_looks_like_a_number(name, monkeypatch):
    def view(state, result):
        yield kit.Note(f"${state.name}$")
        yield kit.Note(f"${state.size}$")

    lab = kit.Lab(title="Bare", state=State, compute=lambda state: None, view=view)
    monkeypatch.setitem(catalog._found, "bare", lab)
    frame = ask("show", "bare", state={"name": name, "size": 7.5})
    assert [formulas_in(html) for _, html in frame["panels"]] == [[], ["7.5"]]
