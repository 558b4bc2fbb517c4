"""TeX in a lab's labels, baked and live."""

import pytest
from playwright.sync_api import expect

from builder.problems import BuildError
from tests.browser.authoring import project

PAGE = r"""
---
math: {'\half': '\frac{1}{2}'}
---
# Formulas

$\newcommand{\twice}[1]{2 #1}$

```{lab} echo
```

````{checkpoint} What is $\half^2$?
```{check:number} 0.25
```
````
""".lstrip()
LAB = r"""
from dataclasses import dataclass
from lab_core.kit import *

@dataclass(frozen=True)
class State:
    n: int = integer(1, 1, 9, label=r"Mode $\nu$", help="In $h$")
    name: str = text("")

def view(state, result):
    marks = [Line([0, 1], [0, 0], "$c$"), Annotation(0.5, 1, "$a$")]
    yield Plot(marks, x=Axis("$x$", ticks={1: r"$\pi$"}), y="$y$", title="$t$")
    yield Readout({"$r$": "$v$", "Name": state.name})
    yield Table("$T$", ["$k$"], [["$w$"]], folded=False)
    yield Note(rf"$\half + \twice{{{state.n}}}$ is $5 and $6")

lab = Lab(title="Lab $L$", state=State, compute=lambda state: None, view=view)
"""
ALL = {*"hcaxytrvTkwL", r"\nu", r"\pi", r"\half + \twice{1}", r"\half^2"}


@pytest.fixture(scope="module")
def site(build_site):
    return build_site({"index.md": PAGE, "labs/echo.py": LAB}, strict=True)


def typeset(page):
    return {tex.strip() for tex in page.locator("main .tex math annotation").all_text_contents()}


def test_every_label_is_typeset_without_script(new_page, site):
    page = new_page(java_script_enabled=False)
    page.goto((site / "index.html").as_uri())
    assert typeset(page) == ALL
    assert page.locator(".tex:not([data-set])").count() == 0


def test_a_live_label_has_the_chapters_macros_and_a_readers_text_has_none(page, site, axe):
    page.goto((site / "offline.html").as_uri())
    lab = page.locator(".lab")
    lab.get_by_role("textbox", name="Name").fill(r"$\beta$")
    lab.get_by_role("textbox", name="Name").press("Enter")
    expect(lab.locator(".readout")).to_contain_text(r"Name$\beta$")
    assert typeset(page) == ALL
    assert page.evaluate("() => window.labpressTypeset") is None  # none of them is new

    for mode in "23":
        lab.get_by_role("slider", name="Mode ν").press("ArrowRight")
        expect(lab.locator('.lab-note [data-set="live"] mrow').first).to_have_text(f"12+2{mode}")
    expect(lab.locator(".lab-note")).to_contain_text("is $5 and $6")
    expect(lab.locator(".lab-summary")).to_have_text(r"r: v. Name: $\beta$.")
    assert axe(page, ".lab") == []


def test_a_lab_without_tex_has_none_of_katex(build_site):
    site = build_site(project('"$5 and $6"'))
    assert not [*site.glob("assets/typeset*"), *site.glob("assets/formula*")]
    assert "KaTeX_" not in (site / "index.html").read_text(encoding="utf-8")


def test_a_formula_that_cannot_be_set_stops_the_build(build_site):
    with pytest.raises(BuildError, match=r"index.md:8.*Undefined control sequence: \\nuu"):
        build_site({"index.md": PAGE, "labs/echo.py": LAB.replace(r"\nu", r"\nuu")}, strict=True)
