"""What resolves across the pages of a book, and how its chapters are numbered."""

import json
import pickle
import re

import pytest

from builder.problems import Problems
from builder.read.tree import nodes_in, plain_text, walk
from builder.resolve import BookIndex, resolve_page, summarise
from builder.resolve.macros import expanded
from builder.resolve.titles import shown_number
from tests.reading import read_all

FIGURE = "```{{figure}} p.svg\n:label: {}\nA plot.\n```\n"
WORKS = """
@book{late, author = {A. Ng}, title = {Late}, year = 2000}
@book{early, author = {A. Ng}, title = {Early}, year = 2000}
@book{other, author = {B. Ray}, title = {Other}, year = 1999}
@book{unused, author = {C. Sea}, title = {Unused}, year = 1999}
"""


class Book:
    def __init__(self, folder):
        problems, self.answers = Problems(), {}
        read = [page for _, page in read_all(folder, problems)]
        self.index = BookIndex([pickle.loads(pickle.dumps(summarise(p))) for p in read], problems)
        self.pages = {p.source: resolve_page(p, self._asker(p.source), problems) for p in read}
        self.problems = [str(problem) for problem in sorted(problems.found)]
        self.numbers = [page.entry.number for page in self.pages.values()]

    def _asker(self, source):
        def ask(question):
            answer = self.index.ask(question)
            self.answers.setdefault(source, {})[question] = repr(answer)
            return answer

        return ask

    def links(self, source):
        nodes = nodes_in(walk(self.pages[source].tree), "a")
        return [(plain_text(node.children), *node.attrs.values()) for node in nodes]

    def text(self, source):
        return plain_text(self.pages[source].tree)

    def works(self, source):
        items = nodes_in(walk(self.pages[source].tree), "li")
        return [plain_text(item.children) for item in items]


@pytest.fixture
def book(write_project):
    def book(pages, settings="", others=None):
        front = f"---\n{settings}\npages: {json.dumps([*pages])}\n---\n# Front\n"
        return Book(write_project({"index.md": front, **pages, **(others or {})}))

    return book


def notebook(text):
    return json.dumps({"cells": [{"cell_type": "markdown", "source": text}], "nbformat": 4})


def test_labels_resolve_with_the_number_of_their_chapter(book):
    first = "(rods)=\n# Rods\n\n$$a$$ (a)\n\n$$b \\tag{T}$$ (b)\n\n" + FIGURE.format("fig-one")
    first += FIGURE.format("fig-two") + "```{exercise}\n:label: ex\n```\n"
    uses = (
        "{eq}`a` {eq}`b` @fig-two {ref}`rods` {numref}`Chapter %s <rods>` [](#ex) [](sol) {eq}`c`"
    )
    second = uses + "\n\n$$\\eqref{a}$$ (c)\n\n```{solution} ex\n:label: sol\n```\n"
    made = book({"w 1/rods.md": first, "w2/b.md": second})
    page, preview = "../w%201/rods.html", "w 1/rods.html"
    assert made.links("w2/b.md") == [
        ("(1.1)", f"{page}#a", f"{preview}#a"),
        ("(T)", f"{page}#b", f"{preview}#b"),
        ("Figure 1.2", f"{page}#fig-two", f"{preview}#fig-two"),
        ("Rods", f"{page}#rods"),
        ("Chapter 1", f"{page}#rods"),
        ("Exercise 1.1", f"{page}#ex", f"{preview}#ex"),
        ("Solution to Exercise 1.1", "#sol"),
        ("(2.1)", "#c"),
        ("Exercise 1.1", f"{page}#ex", f"{preview}#ex"),
    ]
    assert r"\text{(1.1)}" in made.text("w2/b.md") and not made.problems


@pytest.mark.parametrize(
    ("written", "href"),
    [
        *[
            (f"[]({path})", "heat.html")
            for path in ("heat.ipynb", "./heat.md", "heat", "heat.html")
        ],
        ("[](/w/heat.ipynb?raw=1#top)", "heat.html"),
        ("[](project:heat.ipynb)", "heat.html"),
        ("{doc}`heat`", "heat.html"),
        ("{doc}`words </w/heat>`", "heat.html"),
        ("[](heat.ipynb#2.-Example:-Newton's-Law)", "heat.html#2-example-newtons-law"),
        ("[](heat.html#example-newton-s-law)", "heat.html#2-example-newtons-law"),
        ("[](../index.md)", "../index.html"),
        ("[](../)", "../index.html"),
        ("[](../C%23%20e%CC%81/)", "../C-%20%C3%A9/index.html"),
        ("{doc}`other:a/b`", "https://example.org/a/b.html"),
    ],
)
def test_a_link_to_a_page(book, written, href):
    heat = notebook("# Heat\n## 2. Example: Newton's Law")
    pages = {"w/a.md": written, "w/heat.ipynb": heat, "C# é/index.md": ""}
    made = book(pages, "other_books: {other: 'https://example.org/'}")
    assert [link[1] for link in made.links("w/a.md")] == [href] and not made.problems


def test_raw_links_and_a_front_page_of_another_name(write_project):
    raw = '<a title="<" href="intro.md#hi">a</a> <a href="gone.md">b</a>'
    files = {"_toc.yml": "root: intro\nchapters: [{file: a}]", "intro.md": "# Hi", "a.md": raw}
    made = Book(write_project(files))
    tags = nodes_in(walk(made.pages["a.md"].tree), "tag")
    assert [tag.children[0].text for tag in tags] == [
        '<a title="&lt;" href="index.html#hi">',
        "<a>",
    ]
    assert made.problems == ["a.md:1: warning: the link to gone.md leads to no page of the book"]


def test_labels_that_differ_only_by_case_keep_their_own_numbers(book):
    uses = "{eq}`eq-E` [](#eq-E) [](eq-E) {eq}`eq-e` {eq}`EQ-E`"
    made = book({"a.md": "$$E$$ (eq-E)", "b.md": f"$$e$$ (eq-e)\n\n{uses}"})
    assert [words for words, *_ in made.links("b.md")] == [*["(1.1)"] * 3, *["(2.1)"] * 2]


def test_a_dead_link_names_both_ends_and_is_not_published(book):
    text = "[a](gone.md)\n[b](b.md#gone)\n[c](key.md)\n{doc}`gone`\n{eq}`newtom`\n[d](#only-there)"
    pages = {"a.md": text, "b.md": "## Only there\n\n$$a$$ (newton)"}
    made = book(pages, others={"key.md": ""})
    assert made.problems == [
        "a.md:1: error: the link to gone.md leads to no page of the book",
        "a.md:2: error: b.md has no heading or label `gone`",
        "a.md:3: warning: key.md is not among the book's pages, so the link to it is left out",
        "a.md:4: error: the book has no page `gone`",
        "a.md:5: error: nothing has the label `newtom`; did you mean `newton`?",
        "a.md:6: error: nothing has the label `only-there`",
    ]
    assert made.links("a.md") == [("b", "b.html")]


def test_headings_may_repeat_but_labels_may_not(book):
    text = "## Summary\n\n[](#summary) {ref}`summary`\n\n$$a$$ (same)\n"
    made = book({"a.md": text, "b.md": text, "c.md": "(summary)=\n## All"})
    assert made.problems == ["b.md:5: error: the label `same` is already used at a.md:5"]
    assert made.links("b.md") == [("Summary", "#summary"), ("All", "c.html#summary")]


def test_as_in_sphinx_an_equation_may_share_its_label_with_a_heading(write_project):
    uses = "\n\n{eq}`x` {ref}`x` {eq}`y` {ref}`y`"
    files = {"a.md": "$$a$$ (x)\n\n(x)=\n## X\n\n$$b$$ (y)" + uses, "b.md": "(y)=\n## Y" + uses}
    made = Book(write_project({"_toc.yml": "root: i\nchapters: [a, b]", "i.md": uses, **files}))
    for source in made.pages:
        assert [link[0] for link in made.links(source)] == ["(1.1)", "X", "(1.2)", "Y"]
    assert not made.problems


def test_a_cell_with_a_caption_is_a_figure_and_plain_cells_may_share_a_label(write_project):
    drawn = {"mystnb": {"figure": {"caption": "Of *x*", "name": "gdp"}}}
    cells = [{"cell_type": "code", "source": "1", "metadata": drawn}]
    cells.append({"cell_type": "code", "source": "#| label: setup\n2"})
    files = {"a.ipynb": json.dumps({"cells": cells}), "b.ipynb": json.dumps({"cells": cells[1:]})}
    files["index.ipynb"] = notebook("{numref}`gdp` {ref}`here <setup>`")
    made = Book(write_project(files))
    assert [link[:2] for link in made.links("index.ipynb")] == [
        ("Figure 1.1", "a.html#gdp"),
        ("here", "a.html#setup"),
    ]
    [figure] = nodes_in(made.pages["a.ipynb"].tree, "figure")
    assert plain_text(figure.caption) == "Figure 1.1. Of x" and not made.problems


def test_a_figure_of_a_page_without_a_number_is_named_with_its_page(book):
    made = book({"a.md": "# Preface {-}\n" + FIGURE.format("f"), "b.md": "{numref}`f`"})
    assert made.links("b.md")[0][0] == "Figure 1 (Preface)"


def test_works_are_lettered_and_listed_for_the_whole_book(book):
    pages = {"a.md": "[@late]", "w/b.md": "@early, @other", "all.md": "```{bibliography}\n```"}
    made = book(pages, "bibliography: r.bib", {"r.bib": WORKS})
    assert made.works("a.md") == ["A. Ng (2000b). Late."]
    assert made.links("a.md")[0][:2] == ("Ng, 2000b", "#cite-late")
    assert made.works("all.md") == [
        *("A. Ng (2000a). Early.", "A. Ng (2000b). Late.", "B. Ray (1999). Other.")
    ]
    assert not made.problems


def test_chapters_may_list_their_own_works_from_a_file_that_one_page_names(book):
    listed = "\n\n```{{bibliography}} {}\n```"
    pages = {"a.md": "[@late]" + listed.format("r.bib"), "b.md": "[@other]" + listed.format("")}
    made = book(pages, others={"r.bib": WORKS})
    assert made.works("a.md") == ["A. Ng (2000). Late."]
    assert made.works("b.md") == ["B. Ray (1999). Other."] and not made.problems


def test_a_table_of_contents_lists_the_pages_below(write_project):
    toc = "root: index\nchapters: [{file: a, sections: [{file: w/b, sections: [{file: c}]}]}, d]"
    table = "# A\n```{tableofcontents}\n```"
    files = {"index.md": table, "a.md": table, "w/b.md": "# B", "c.md": "# C", "d.md": "# D"}
    made = Book(write_project({"_toc.yml": toc, **files}))
    assert made.links("a.md") == [("1.1 B", "w/b.html"), ("1.1.1 C", "c.html")]
    assert made.links("index.md") == made.problems == []


@pytest.mark.parametrize(
    ("pages", "numbers"),
    [
        ("a=Rods, b=Python 3 in brief, c=12 Steps, d=2.5D flow", "1, 2, 3, 4"),
        ("a=Preface, b=Chapter 7, c=Chapter Eight: Heat, d=Chapter 10, e=Notes", ", 7, 8, 10, "),
        ("a=0. Setup, b=3. Heat, c=3.1 Rods, d=Appendix A: Units", "0, 3, 3.1, A"),
        ("a=Intro, b=Lecture 1, c=Rods, d=Plates, e=More", ", 1, 2, 3, 4"),
        ("01_a=Step 1: A, 02_b=Aside, 03_c=Step 2: B", "1, , 2"),
        ("chap02=A, chap04=B, chap04b=C, extra=D, chap05=E", "2, 4, , , 5"),
        ("01.00-a=A, 01.02-b=B, 02.00-c=C", "1, 1.2, 2"),
        ("2027-01-05-a=A, 2027-01-12-b=B", "1, 2"),
        ("w3=A, w1=B, w2=C", "1, 2, 3"),
        ("a=第3章 熱, b=第4章 波", "3, 4"),
    ],
)
def test_a_course_keeps_its_own_numbers(book, pages, numbers):
    titles = dict(page.split("=") for page in pages.split(", "))
    made = book({f"{name}.md": f"# {title}\n$$a$$ (eq-{name})" for name, title in titles.items()})
    assert ", ".join(made.numbers[1:]) == numbers
    for page in list(made.pages.values())[1:]:
        [formula] = nodes_in(walk(page.tree), "math")
        assert formula.number == f"{page.entry.number}.1".lstrip(".")


@pytest.mark.parametrize(
    ("titles", "numbers"),
    [
        ("Heat, Chapter 7, Chapter 8, Waves, Chapter 9, Chapter 10", ", 7, 8, , 9, 10"),
        ("Heat, 1. A, 2. B, Waves, 1. C, 2. D", "1, 1.1, 1.2, 2, 2.1, 2.2"),
        ("Week 1, Lecture 1, Lecture 2, Week 2, Lecture 3, Quiz", "1, 1.1, 1.2, 2, 2.3, 2.4"),
    ],
)
def test_sections_keep_their_own_numbers(write_project, titles, numbers):
    front = "---\npages: [{file: a, pages: [b, c]}, {file: d, pages: [e, f]}]\n---\n"
    files = {f"{n}.md": f"# {title}" for n, title in zip("abcdef", titles.split(", "), strict=True)}
    assert ", ".join(Book(write_project({"index.md": front, **files})).numbers[1:]) == numbers


def test_a_tool_that_numbers_its_chapters_goes_before_the_names_of_files(write_project):
    files = {"index.qmd": "# Start", "01-a.qmd": "# A", "02-b.qmd": "# B"}
    listed = f"book: {{chapters: {json.dumps([*files])}}}"
    assert Book(write_project({"_quarto.yml": listed, **files})).numbers == ["1", "2", "3"]


def test_a_number_is_not_shown_twice():
    assert [shown_number("7", title) for title in ("Chapter 7", "07. A", "A")] == ["", "", "7"]


def test_a_quarto_book_is_numbered_as_quarto_does(write_project):
    listed = "book:\n  chapters: [index.qmd, a.qmd, {part: p.qmd, chapters: [w/b.qmd]}]\n"
    files = {"_quarto.yml": listed + "  appendices: [x.qmd, y.qmd]", "index.qmd": "# Start"}
    files |= {"a.qmd": "# Aside {.unnumbered}", "p.qmd": "# Waves", "x.qmd": "# X", "y.qmd": "# Y"}
    files |= {"w/b.qmd": "# B\n\n{{< include _c.qmd >}}", "w/_c.qmd": "Included"}
    made = Book(write_project(files))
    assert made.numbers == ["1", "", "", "2", "A", "B"]
    assert made.pages["w/b.qmd"].entry.part == "Waves" and "Included" in made.text("w/b.qmd")
    files["_quarto.yml"] += "\nformat: {html: {number-sections: false}}"
    assert set(Book(write_project(files)).numbers) == {""}


def test_a_number_in_the_list_that_contradicts_the_title_is_reported(write_project):
    front = "---\npages: [{file: a.md, number: 8}, b.md]\n---\n"
    made = Book(write_project({"index.md": front, "a.md": "# Chapter 7", "b.md": ""}))
    assert made.numbers == ["", "8", "9"]
    assert re.match(r"a\.md:1: warning: .* number 8, but its title says 7", *made.problems)


def test_pages_that_share_the_courses_title_go_by_their_next_heading(book):
    made = book({f"{name}.md": f"# Flow\n## On {name}" for name in "abc"})
    assert [page.title for page in made.index.pages] == ["Front", "On a", "On b", "On c"]
    [heading, subtitle] = nodes_in(made.pages["a.md"].tree, "heading", "subtitle")
    assert (heading.attrs["level"], heading.children, subtitle.children) == (
        "1",
        ("On a",),
        ("Flow",),
    )


def test_a_title_takes_its_macros_along(book):
    title = "---\nmath: {R: '\\mathbb{R}'}\n---\n$\\newcommand{\\n}[1]{|#1|}$\n\n# $\\n\\R$"
    made = book({"a.md": title, "b.md": "{doc}`a`"})
    assert "".join(made.links("b.md")[0][0].split()) == r"|\mathbb{R}|"
    assert expanded(r"\loop", {r"\loop": r"\loop\loop"}) == r"\loop"


def test_answers_change_only_with_what_the_asker_shows(book):
    first, second = "# *Rods*\n\n(s)=\n## $x$\n\n$$a$$ (a)\n", "{doc}`a` {ref}`s` {eq}`a`"
    before = book({"a.md": first, "b.md": second}).answers["b.md"]
    assert book({"a.md": f"Words.\n\n{first}\n$$b$$ (b)", "b.md": second}).answers["b.md"] == before
    assert book({"a.md": f"$$b$$ (b)\n\n{first}", "b.md": second}).answers["b.md"] != before
