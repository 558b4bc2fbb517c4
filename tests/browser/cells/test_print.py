"""Real PDFs on A4, read back as text."""

import pypdfium2
import pytest
from playwright.sync_api import expect

A4_WIDTH, MARGIN = 595, 50  # points
TERMS = " + ".join(f"a_{{{k}}} x^{{{k}}}" for k in range(20))


def table(columns, last):
    names = [f"Measure{n}" for n in range(1, columns)] + [last]
    return "".join(f"|{'|'.join(row)}|\n" for row in (names, ["-"] * columns, ["1234.5"] * columns))


WIDE = rf"""# Wide

{table(14, "ENDTABLE")}
$$ y = {TERMS} + \text{{ENDMATH}} $$ (long)

$$ y = {TERMS} + \text{{ENDTAG}} \tag{{A}} $$

In a line, $y = {TERMS} + \text{{ENDLINE}}$.

{table(3, "ENDSMALL")}
:::{{checkpoint}}
```{{check:number}} 1
<noscript>Aside.</noscript>

{table(14, "ENDANSWER")}
```
:::
"""
UNBREAKABLE = rf"""
$$
\begin{{align}} y &= {TERMS} + \text{{ENDROW}} \\ z &= 1 \end{{align}}
$$

In a line, $\left( {TERMS} + \text{{ENDBRACKET}} \right)$.

:::{{dropdown}} Folded
{table(24, "ENDFOLDED")}
:::
"""


@pytest.fixture
def printed(tmp_path):
    def pages(page):
        """The text of each sheet, less anything in its right margin."""
        page.pdf(path=tmp_path / "print.pdf", format="A4")
        with pypdfium2.PdfDocument(tmp_path / "print.pdf") as pdf:
            texts = [each.get_textpage().get_text_bounded(right=A4_WIDTH - MARGIN) for each in pdf]
        return [" ".join(text.split()) for text in texts]

    return pages


@pytest.mark.parametrize("script", [True, False])
def test_hints_and_answers_follow_the_chapter(new_page, host, cell_site, printed, script):
    page = new_page(java_script_enabled=script)
    page.goto(host(cell_site))
    page.locator("#one summary").click()
    sheets = printed(page)
    [start] = [n for n, sheet in enumerate(sheets) if "Hints" in sheet]
    chapter, back = " ".join(sheets[:start]), " ".join(sheets[start:])
    assert "Which of these are prime?" in chapter and "sys.platform" in chapter
    for text in (
        "Use the lab. Read the final balance.",
        "Answer: A, B",
        "The larger model contains the smaller one.",
        "Interest earns interest.",
        "Answer: 4322 (to within 5)",
        "set “Rate” to 0.1.",
        "return ((y - prediction) ** 2).mean()",
        "Squares weigh large errors most.",
    ):
        assert text in back and text not in chapter
    assert back.index("Read the final balance.") < back.index("Answer: B")
    assert "✓" not in chapter and "not printed" not in chapter
    expect(page.locator(".answers:visible")).to_have_count(0)
    expect(page.locator(".cell-fold[open]")).to_have_count(0)
    assert printed(page) == sheets


@pytest.mark.parametrize("script", [True, False])
def test_wide_tables_and_formulas_are_whole(new_page, host, build_site, printed, script):
    page = new_page(java_script_enabled=script)
    page.goto(host(build_site({"index.md": WIDE + UNBREAKABLE * script})))
    words = " ".join(printed(page)).split()
    ends = ["ENDTABLE", "ENDMATH", "ENDTAG", "ENDLINE", "ENDSMALL", "ENDANSWER", "(1)"]
    ends += ["ENDROW", "ENDBRACKET", "ENDFOLDED"] * script
    assert [end for end in ends if not any(end in word for word in words)] == []
    assert words.count("1234.5") == 14 + 3 + 14 + 24 * script


def test_a_flooded_cell_takes_a_page(lesson, cell, printed):
    before = len(printed(lesson))
    assert cell("#scratch").run("while True: print('flood')") == "flood"
    sheets = printed(lesson)
    assert len(sheets) <= before + 2
    assert sum("not printed" in sheet for sheet in sheets) == 1


def test_a_picture_near_the_end_adds_no_blank_pages(page, host, build_site, printed):
    code = "from lab_core.kit import Line, Plot\nPlot([Line([0, 1], [0, 1])])"
    source = f"# One\n\n```{{code-cell}} python\n:tags: [remove-input]\n{code}\n```\n"
    page.goto(host(build_site({"index.md": source})))
    assert len(printed(page)) == 1
