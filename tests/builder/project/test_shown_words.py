"""What only looks like a mark that hides something stays as its author wrote it."""

import json

import pytest

YAML = "---\ntitle: b\n---\n"


def notebook(*written):
    """Each cell is a kind, a source and perhaps metadata."""
    keys = ("cell_type", "source", "metadata")
    cells = [dict(zip(keys, cell, strict=False)) for cell in written]
    return json.dumps({"cells": cells, "nbformat": 4})


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("A\n\n## B\n---\nGoal: c\n\n## D\n---\nE", "A B Goal: c D E"),
        ("- A\n---\nGoal: b\n\n---\n", "A Goal: b"),
        ("`A` b\n---\nGoal: c\n\nD: e\n---\n", "A b Goal: c D: e"),
        (f"<pre>\n\n{YAML}</pre>", "--- title: b ---"),
        (f"~~~ `a`\n\n{YAML}~~~", "--- title: b ---"),
        (f"```\n    ```\n\n{YAML}```", "``` --- title: b ---"),
        (f"```\n> ```\n\n{YAML}```", "> ``` --- title: b ---"),
        ('::: {title="The .hidden class"}\nA\n:::', "A"),
        ("::: {hidden=false}\nA\n:::", "A"),
        ("An RNN {hidden=64}", "An RNN {hidden=64}"),
        ("::: wide Set hidden=64 in {.notes} now\nA\n:::", "A"),
        ("```{dot}\n//| eval: false\n//| echo: true\nA\n```", "//| echo: true A"),
    ],
)
def test_the_text_of_a_quarto_file(convert, source, text):
    assert convert(source + "\n", "a.qmd").text.endswith(text)


@pytest.mark.parametrize("title", ["An RNN {hidden=64}", "$h_{hidden=1}$", r"$\sqrt[3]{.125}$"])
def test_braces_in_a_setting(convert, title):
    assert convert(f"---\ntitle: {title}\n---\n").project.settings["title"] == title


@pytest.mark.parametrize(
    "code",
    [
        "%%sql\n-- | a | b |\nselect 1",
        "%%bash\n# | is a pipe\nls",
        "%%writefile a.qmd\n#| echo: false\nx",
        "-- | Squares: x\nsquare x = x * x",
        "// |x| < 1\nint x;",
        "% |x| is the norm\nx = 1",
        "# |x| is small\nx = 1",
    ],
)
def test_a_comment_with_a_bar_is_no_option(convert, code):
    [cell] = convert(notebook(("code", code)), "a.ipynb").embeds
    assert (cell.text, cell.options["tags"]) == (code, "")


@pytest.mark.parametrize(
    "cell",
    [
        ("markdown", "---\nwarning: this is slow\n\n---"),
        ("raw", "---\na: [\n---", {"format": "text/latex"}),
    ],
)
def test_dashes_in_a_cell_set_no_options(convert, cell):
    converted = convert(notebook(("code", "1"), cell), "a.ipynb")
    assert (converted.problems, converted.embeds[0].options["tags"]) == ([], "")


def test_a_footnote_stays_if_a_shown_one_refers_to_it(convert):
    source = "[A[^1]]{.hidden}\n\n[^1]: B[^3]\n\n[^2]: C[^3]\n\n[^3]: D\n"
    assert [letter for letter in "ABCD" if letter in convert(source, "a.qmd").text] == ["C", "D"]


@pytest.mark.parametrize(
    ("source", "warning"),
    [
        ("::: notes\nA\n:::\n", "“::: notes” hides this block in Quarto, so it is left out"),
        ('+++ {"tags": ["remove-cell"]}\n\n```{code-cell}\n1\n```\n\nA\n', "even code cells"),
    ],
)
def test_plain_markdown_warns_of_hiding_that_may_not_be_meant(convert, source, warning):
    converted = convert(source)
    [problem] = converted.problems
    assert (converted.text, warning in problem) == ("", True)


def test_a_code_cell_ends_a_removed_cell_of_myst_nb(convert):
    text = '+++ {"tags": ["remove-cell"]}\n\nA\n\n```{code-cell}\n1\n```\n'
    assert len(convert(f"---\nfile_format: mystnb\n---\n{text}", "a.md").embeds) == 1


def test_a_sentence_between_rules_in_a_markdown_cell(convert):
    cell = ("markdown", "A\n\n---\ngoal: fit a line\n\n---")
    assert convert(notebook(cell), "a.ipynb").text == "A goal: fit a line"
