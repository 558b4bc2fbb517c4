"""Which pages make a book, whichever tool's list names them."""

import json
import random

import pytest

from builder.problems import BuildError, LabpressError, Problems
from builder.project.contents import open_contents, open_page

NOTEBOOK = json.dumps({"cells": [], "nbformat": 4})


@pytest.fixture
def opened(write_project):
    def opened(files, pages="", main=""):
        """`pages` names empty ones, parted by commas."""
        empty = {n: NOTEBOOK if n.endswith("nb") else "" for n in pages.split(", ") if n}
        problems = Problems()
        contents = open_contents(write_project(empty | files) / main, problems)
        return contents, [str(problem) for problem in sorted(problems.found)]

    return opened


def index(pages):
    return {"index.md": f"---\npages:{pages}\n---\n"}


def shape(contents):
    return [(e.source, e.part, e.depth, e.numbered) for e in contents.entries]


def test_our_list_has_parts_sections_titles_and_patterns(opened):
    listed = """
      - file: preface.md
        number: false
        title: Read me
      - part: Heat
        number: 7
        pages:
          - week*/*
          - file: rods
            pages: [week2/b.ipynb]
    """
    pages = "preface.md, rods.qmd, week10/a.md, week2/a.md, week2/b.ipynb, week2/_draft.md, key.md"
    contents, problems = opened(index(listed), pages)
    assert shape(contents) == [
        ("index.md", "", 0, ""),
        ("preface.md", "", 0, "false"),
        ("week2/a.md", "Heat", 0, "7"),
        ("week10/a.md", "Heat", 0, "true"),
        ("rods.qmd", "Heat", 0, ""),
        ("week2/b.ipynb", "Heat", 1, ""),
    ]
    assert (contents.entries[1].title, contents.entries[5].url) == ("Read me", "week2/b.html")
    assert contents.is_book and not problems


@pytest.mark.parametrize(
    ("listed", "message"),
    [
        ("gone.md", "the page gone.md does not exist"),
        ("../out", "../out is outside the project's folder"),
        (".secret/a.md", ".secret/a.md is a hidden file"),
        ("a.md", "a.md is already listed at index.md:3"),
        ("./a.md", "a.md is already listed at index.md:3"),
        ("index.md", "index.md is already listed"),
        ("a.ipynb", "a.ipynb and a.md would both be a.html; rename one. The other is listed at"),
        ("A.qmd", "A.qmd and a.md would both be A.html"),
        ("data.csv", "data.csv cannot be a page"),
        ("week*/*.md", "no page fits the pattern"),
        ("Waves: [a.md]", "an item of `pages` has no key `Waves`"),
        ("{file: b.md, number: seven}", "a `number` is such as 7"),
    ],
)
def test_a_bad_item_is_an_error_on_its_line(opened, listed, message):
    with pytest.raises(BuildError) as refusal:
        opened(index(f"\n- a.md\n- {listed}"), "a.md, b.md, a.ipynb, A.qmd, data.csv, .secret/a.md")
    [problem] = refusal.value.problems
    assert str(problem).startswith(f"index.md:4: error: {message}")


def test_no_page_takes_the_address_of_one_of_the_sites_own_files(opened):
    names = ["index.ipynb", "Offline.md", "assets/a.md", "C# 100%.md", "été 1.md", "b/index.md"]
    contents, _ = opened(index(" " + json.dumps(names)), ", ".join(names))
    assert [entry.url for entry in contents.entries] == [
        *("index.html", "index-page.html", "Offline-page.html", "assets-page/a.html"),
        *("C- 100-.html", "été 1.html", "b/index.html"),
    ]


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"index.md": "Alone", "a.ipynb": NOTEBOOK}, ""),
        ({"index.md": "---\npages: 12-34\n---\n"}, ""),
        ({"index.md": "", "_quarto.yml": "execute: {echo: false}"}, ""),
        ({"index.md": "", "a.md": "", "_toc.yml": "root: index\nchapters: [{file: a}]"}, "a.md"),
    ],
)
def test_a_chapter_stays_a_chapter(opened, files, main):
    contents, _ = opened(files, main=main)
    assert not contents.is_book and [entry.url for entry in contents.entries] == ["index.html"]


def test_a_folder_of_notebooks_is_in_the_order_of_their_numbers(opened):
    numbers = random.Random(1).sample(range(300), 30)
    names = [f"{'Ww'[n % 2]}eek {n:0{n % 4}}.ipynb" for n in sorted(numbers)]
    aside = "README.md, Untitled2.ipynb, _key.ipynb, .ipynb_checkpoints/a.ipynb, old/a.ipynb"
    contents, _ = opened({}, ", ".join([*names, aside]))
    assert [entry.source for entry in contents.entries] == ["", *names]
    assert open_page(contents, contents.entries[0]).settings == {"title": contents.root.name}
    contents, _ = opened({}, "a.ipynb, index.ipynb")
    assert [entry.source for entry in contents.entries] == ["index.ipynb", "a.ipynb"]
    with pytest.raises(LabpressError, match=r"index\.md does not exist"):
        opened({}, "notes.md")


TOC = """
format: jb-book
root: intro
parts:
- caption: Before
  chapters:
  - file: preface
  - url: https://example.org
- caption: Main
  numbered: True
  chapters:
  - file: 02.05-a
    sections:
    - glob: more/*
"""
CONFIG = r"""
title: Think
author: A. Author
bibtex_bibfiles: [refs.bib]
html: {baseurl: "https://example.org/think"}
labpress: {allow: [frames]}
sphinx:
  config:
    mathjax3_config: {tex: {macros: {R: '\mathbb{R}', abs: ['|#1|', 1]}}}
"""


def test_jupyter_book(opened):
    pages = "intro.md, preface.md, 02.05-a.ipynb, more/b.md, more/b.ipynb, refs.bib"
    contents, problems = opened({"_toc.yml": TOC, "_config.yml": CONFIG}, pages)
    assert shape(contents) == [
        ("intro.md", "", 0, ""),
        ("preface.md", "Before", 0, "false"),
        ("02.05-a.ipynb", "Main", 0, "true"),
        ("more/b.ipynb", "Main", 1, "true"),
    ]
    assert problems == ["_toc.yml:8: warning: this item names no file of the book"]
    assert contents.settings["title"] == "Think"
    assert open_page(contents, contents.entries[1]).settings == {
        "authors": ["A. Author"],
        "allow": ["frames"],
        "bibliography": ["/refs.bib"],
        "math": {r"\R": r"\mathbb{R}", r"\abs": "|#1|"},
        "url": "https://example.org/think/preface.html",
    }


def test_jupyter_books_first_form(opened):
    toc = "- file: intro\n  numbered: true\n- part: One\n  chapters:\n  - file: a\n"
    contents, _ = opened({"_toc.yml": toc}, "intro.md, a.md")
    assert shape(contents) == [("intro.md", "", 0, ""), ("a.md", "One", 0, "true")]


MYST = r"""
project:
  title: Arrays
  authors: [{name: A}, B]
  license: {content: CC-BY-4.0, code: MIT}
  math: {'\R': '\mathbb{R}'}
  toc:
    - file: text/start.md
    - title: Uses
      children:
        - file: text/a.md
        - {file: text/key.md, hidden: true}
    - {title: Help, file: text/b.md, children: [{pattern: "text/c*"}]}
"""


def test_myst(opened):
    pages = "text/start.md, text/a.md, text/key.md, text/b.md, text/c1.md, all.bib"
    contents, problems = opened({"myst.yml": MYST}, pages)
    assert [entry[:4] for entry in contents.entries] == [
        ("text/start.md", "index.html", "", 0),
        ("text/a.md", "text/a.html", "Uses", 0),
        ("text/b.md", "text/b.html", "", 0),
        ("text/c1.md", "text/c1.html", "", 1),
    ]
    assert problems == ["myst.yml:12: warning: this page is hidden, so it is not published"]
    assert contents.settings == {
        **{"title": "Arrays", "authors": ["A", "B"], "license": "CC-BY-4.0"},
        **{"math": {r"\R": r"\mathbb{R}"}, "bibliography": ["/all.bib"]},
    }


def test_a_quarto_site_and_the_options_of_its_cells(opened):
    site = """
    website:
      title: Data
      navbar: {left: [{href: about.qmd, text: About}, {icon: github, href: "https://example.org"}]}
      sidebar:
        contents: [index.qmd, "---", {section: Tables, contents: [w/a.qmd]}]
    execute: {echo: false, warning: false}
    """
    files = {"_quarto.yml": site, "w/_metadata.yml": "echo: true\neval: true"}
    files["w/a.qmd"] = "---\nexecute: {eval: false}\n---\n"
    contents, problems = opened(files, "index.qmd, about.qmd")
    assert [entry.source for entry in contents.entries] == ["index.qmd", "w/a.qmd", "about.qmd"]
    defaults = open_page(contents, contents.entries[1]).cell_defaults
    assert defaults == {"echo": "true", "warning": "false", "eval": "false"} and not problems


def test_the_books_settings_lie_under_a_pages_own(opened):
    front = "---\ntitle: T\nauthors: A\nmath: {a: x, b: y}\npackages: [p]\npages: [w/a.md]\n---\n"
    page = "---\nauthors: B\nmath: {b: z}\npackages: [q.whl]\n---\n"
    contents, _ = opened({"index.md": front, "w/a.md": page})
    assert open_page(contents, contents.entries[1]).settings == {
        **{"authors": ["B"], "math": {r"\a": "x", r"\b": "z"}, "packages": ["p", "w/q.whl"]}
    }


def test_any_list_gives_a_book_or_a_located_error(write_project):
    choose = random.Random(2)
    keys = ["file", "root", "chapters", "parts", "part", "title", "numbered", "number", "options"]
    keys += ["contents", "sidebar", "glob", "href", "appendices", "math", "author", "pages"]

    def value(depth):
        kind = choose.randrange(3) if depth else 0
        if kind == 1:
            return [value(depth - 1) for _ in range(choose.randrange(3))]
        if kind == 2:
            return {key: value(depth - 1) for key in choose.sample(keys, 2)}
        return choose.choice(["a", "a.md", "b.md", "", "*", "**x", "/", "..", "true", "3", "\0"])

    folder, books = write_project({"a.md": "", "b.md": ""}), 0
    for _ in range(200):
        name, written = choose.choice(
            [
                ("_toc.yml", value(4)),
                ("myst.yml", {"project": {"toc": value(4)}}),
                ("_quarto.yml", {"book": {"chapters": value(4)}, "website": value(3)}),
                ("_quarto.yml", {"website": {"sidebar": {"contents": value(4)}}}),
                ("front.md", {"pages": value(4)}),
            ]
        )
        text = json.dumps(written)
        (folder / name).write_text(
            f"---\n{text[1:-1].replace('"', '', 2)}\n---\n" * ("md" in name) or text
        )
        try:
            contents = open_contents(folder / name, Problems())
        except BuildError as error:
            assert {problem.location.file for problem in error.problems} == {name}
        else:
            urls = [entry.url for entry in contents.entries]
            assert urls[0] == "index.html" and len(urls) == len(set(urls))
            books += len(urls) > 1
    assert books > 5


DRAFT = "---\ndraft: true\n---\n"
WEBSITE = "website: {sidebar: {contents: auto}%s}\n"
GLOBBED = "root: index\nchapters: [{glob: '**/*'}]"


@pytest.mark.parametrize(
    "files",
    [
        index(" ['**/*']") | {"w/key.md": DRAFT},
        {"_quarto.yml": WEBSITE % "", "w/key.md": DRAFT},
        {"_quarto.yml": WEBSITE % "", "w/_metadata.yml": "draft: true"},
        {"_quarto.yml": WEBSITE % ", drafts: [w/key.md]"},
        {"_quarto.yml": WEBSITE % "" + "project: {render: ['*.md', '!w/']}"},
        {"_quarto.yml": WEBSITE % "" + "project: {render: ['*.md', '!k*.md']}"},
        {"_quarto.yml": WEBSITE % "" + "project: {render: ['!{key,exam}.md']}"},
        {"_quarto.yml": WEBSITE % "" + "project: {render: [index.md, a/]}"},
        {"_toc.yml": GLOBBED, "_config.yml": "exclude_patterns: ['**/key*']"},
        {"_toc.yml": GLOBBED, "_config.yml": "exclude_patterns: ['[b-x]/*']"},
        {"_toc.yml": GLOBBED, "_config.yml": "exclude_patterns: ['[!a]/*.md']"},
        {"_toc.yml": GLOBBED, "_config.yml": "sphinx: {config: {exclude_patterns: [w, '*b.md']}}"},
        {"myst.yml": "project: {exclude: w/**, toc: [file: index.md, pattern: '**/*.md']}"},
    ],
)
def test_a_pattern_passes_over_drafts_and_what_the_other_tool_excludes(opened, files):
    files = {"a/b.md": "---\ndraft: false\n---\ndraft: true", **files}
    contents, problems = opened(files, "index.md, w/key.md, env/site-packages/c.md")
    assert ([entry.source for entry in contents.entries], problems) == (["index.md", "a/b.md"], [])


@pytest.mark.parametrize("above", [[], [{"cell_type": "markdown", "source": "# Week 2"}]])
def test_a_draft_that_is_named_is_published_only_by_our_list(opened, above):
    draft = json.dumps({"cells": [*above, {"cell_type": "raw", "source": DRAFT}], "nbformat": 4})
    files = {"_quarto.yml": "book: {chapters: [index.md, a.md, b.ipynb]}", "b.ipynb": draft}
    contents, problems = opened(files, "index.md, a.md")
    assert [entry.source for entry in contents.entries] == ["index.md", "a.md"]
    assert problems == [
        "b.ipynb:1: warning: this page is a draft or is excluded, so it is not published"
    ]
    contents, problems = opened(files | index(" [b.ipynb]"))
    assert ([entry.source for entry in contents.entries], problems) == (["index.md", "b.ipynb"], [])
