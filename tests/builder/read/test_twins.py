"""A Markdown page, its notebook and its Quarto file are the same page."""

import random
import re

import pytest

from builder.render.markdown import MarkdownWriter
from tests.notebooks import code, markdown, notebook

SPANS = ["heat", "*flows*", "**fast**", "`a_b`", "$x_1^2$", r"$\alpha$,", "[up](https://a.b/c)"]
SPANS += ["é", "熱", "&amp;", "1 < 2", r"\*", "<kbd>K</kbd>", r"\$5", "<!-- SECRET -->", "a\nb"]
BLOCKS = ["{0}", "## {1}", "- {0}\n- {1}", "1. {1}\n\n   {1}", "> {1}", "$$\ny = {2}\n$$"]
BLOCKS += ["| a | b |\n|---|--:|\n| {1} | {2} |", "```sh\nls {2}\n```", "<div>\n\n{1}\n\n</div>"]
BLOCKS += ["\\begin{{align}}\na &= {2}\n\\end{{align}}", "> [!NOTE]\n> {1}", "***"]
OPTIONS = {"": "", "remove-input": "echo: false", "hide-input": "code-fold: true"}


@pytest.mark.parametrize("seed", range(4))
def test_twins(convert, seed):
    choose, pieces, chunks, cells = random.Random(seed), [], [], []
    for number in range(60):
        words = [" ".join(["so", *choose.choices(spans, k=5)]) for spans in (SPANS, SPANS[:-1])]
        prose = choose.choice(BLOCKS).format(*words, number)
        tag, source = choose.choice([*OPTIONS]), f"x = {number}\n\nprint('$x$ ```')"
        option = f"#| {OPTIONS[tag]}\n" if tag else ""
        pieces.append(f"{prose}\n\n```{{code-cell}}\n:tags: {tag}\n{source}\n```")
        chunks.append(f"{prose}\n\n```{{python}}\n{option}{source}\n```")
        cells += [markdown(prose), code(source, tags=[tag])]
    files = {"a.md": "\n\n".join(pieces), "a.qmd": "\n\n".join(chunks), "a.ipynb": notebook(*cells)}
    pages = [convert(files, name) for name in files]
    for page in pages:
        assert (page.page.body.split(), page.problems) == (pages[0].page.body.split(), [])
        assert [(cell.text.rstrip(), cell.options) for cell in page.embeds] == [
            ("".join(cell["source"]), {"tags": cell["metadata"]["tags"][0]}) for cell in cells[1::2]
        ]


@pytest.mark.parametrize("seed", range(4))
def test_the_markdown_of_a_readers_notebook_gives_the_page_again(convert, seed):
    choose, spans = random.Random(seed), [*SPANS[:-1], r"\_a\_", r"\<b>", "``a`b``", r"\[a\](b)"]
    shapes = [shape for shape in BLOCKS if not re.search("align|NOTE", shape)]  # these change form
    shapes += [r"\# {1}", r"1\. {1}", "- {1}\n  - {1}", "> - {1}\n>\n> {1}", "{1} a\\|b ~~c~~"]
    blocks = []
    for number in range(80):
        words = " ".join(["so", *choose.choices(spans, k=5)])
        blocks += [choose.choice(shapes).format(words, words, number), "Then"]
    page = convert("\n\n".join(blocks), "a.md")
    written = MarkdownWriter(page.tree, {}, {}, "python").blocks(page.tree)
    again = convert({"a.ipynb": notebook(markdown("\n\n".join(written)))}, "a.ipynb")
    assert (again.text, again.problems) == (page.text, [])
    assert re.findall(r"</?\w+", again.html) == re.findall(r"</?\w+", page.html)
