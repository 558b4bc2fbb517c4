import pytest

HEAD = "---\njupytext: {text_representation: {format_name: myst}}\nkernelspec: {name: x}\n---\n"


@pytest.fixture
def read(convert):
    return lambda text, **files: convert({"a.md": HEAD + text, **files}, "a.md")


@pytest.mark.parametrize(
    "metadata",
    [' {"tags": ["remove-cell"]}', "\n---\ntags: [remove-cell]\n---", "\n:tags: [remove_input]"],
)
@pytest.mark.parametrize("end", ["+++", "```{code-cell} ipython3\n1\n```"])
def test_a_breaks_metadata_holds_to_the_end_of_its_cell(read, metadata, end):
    page = read(f"A\n+++{metadata}\n\n# SECRET\n\nSECRET\n\n{end}\n\nB")
    assert (page.text, page.problems) == ("A B", [])


def test_damaged_metadata_stops_the_build(read):
    assert read('+++ {"tags": ["remove-cell"\n\nSECRET').places == ["a.md:5: error"]


def test_a_code_cell_may_have_any_metadata_but_a_slip(read):
    metadata = "pycharm: {name: a}\njupyter: {source_hidden: true}\ntag: [a]\n"
    metadata += "mystnb:\n  image: {alt: A line}\n  figure: {caption: In $x$, name: line}"
    page = read(f"```{{code-cell}} ipython3\n---\n{metadata}\n---\n1\n```")
    [cell], [problem] = page.embeds, page.problems
    assert cell.options["alt"] == "A line" and '<figure class="figure" id="line"' in page.html
    assert "Figure 1" in page.text and "In ⟦x⟧" in page.text
    assert (cell.options["tags"], cell.text) == ("hide-input", "1\n")
    assert "has no option :tag:" in problem


def test_load_takes_the_code_from_a_file(read):
    page = read("```{code-cell}\n:load: code/a.py\n:alt: Dots\n```", **{"code/a.py": "a\nb\n"})
    [cell] = page.embeds
    assert (cell.text, str(cell.line(2)), cell.options["alt"]) == ("a\nb\n", "code/a.py:2", "Dots")
    assert read("```{code-cell}\n:load: ../a.py\n```").places == ["a.md:5: error"]


def test_raw_cells(read):
    page = read("```{raw-cell}\n:format: text/latex\nA\n```\n```{raw-cell}\n*B*\n```")
    assert (page.text, page.problems) == ("*B*", [])


def test_jupyter_books_raw_and_index(read):
    page = read("```{index} single: a\n```\n```{raw} jupyter\nA\n```\n```{raw} html\n<b>B</b>\n```")
    assert (page.html, page.problems) == ("<b>B</b>\n", [])
