"""Each way in which an author marks words as hidden, and a search of the whole site for them."""

import json

import pytest

from builder.build import build
from builder.problems import BuildError
from tests.leaks import texts_in

SPAN = "[SECRET]{.content-hidden}"
DIV = "::: {.content-hidden}\nSECRET\n:::\n"
IF_HIDE = '::: {.content-hidden when-meta="hide"}\nSECRET\n:::\n'
HIDE, DRAFT = "---\nhide: true\n---\n", "---\ndraft: true\n---\n"
INCLUDE = "{{< include _i.qmd >}}\n\n"
MYSTS = "```{include} b.qmd\n```\n"
CODE = "```{code-cell} python\n'SECRET'\n```\n"
CIRCLE = [f"{number}.yml" for number in range(15)]
SITE = "website: {sidebar: {contents: [index.qmd, 'a.*', 'b.*']}}\n"
QUARTO = {"_quarto.yml": SITE, "index.qmd": "Front", "b.qmd": "Task"}
MYST = {"myst.yml": "project: {toc: [file: index.md, file: a.md]}", "index.md": "# Task\n"}


def cells(*written):
    """Each is a kind, a source and perhaps metadata."""
    keys = ("cell_type", "source", "metadata")
    listed = [dict(zip(keys, cell, strict=False)) for cell in [*written, ("markdown", "Task")]]
    return {"a.ipynb": json.dumps({"cells": listed, "nbformat": 4})}


def qmd(text, others={}):  # noqa: B006
    return {"a.qmd": f"{text}\n\nTask\n", **others}


def myst(text, others={}):  # noqa: B006
    return {**MYST, "a.md": f"# A\n\n{text}\n", **others}


def build_all(write_project, files, output):
    folder = write_project(files)
    is_book = any(name.startswith(("_quarto", "myst")) for name in files)
    return build(folder if is_book else folder / next(iter(files)), output)


HIDDEN = {
    **{
        f"a span in the {key}": qmd(f'---\n{key}: "A {SPAN}"\n---')
        for key in ("subtitle", "abstract", "description", "author", "date", "license")
    },
    "a span in a description, by its condition": qmd(
        "---\ndescription: A [SECRET]{.content-visible when-meta=key}\n---"
    ),
    "spans in a notebook's front matter": cells(
        ("raw", f"---\ntitle: A {SPAN}\nabstract: B {SPAN}\n---")
    ),
    "spans in a book's title and list": {
        **QUARTO,
        "_quarto.yml": f"book: {{title: 'T {SPAN}', chapters: [index.qmd, "
        f"{{part: 'P {SPAN}', chapters: [{{href: b.qmd, text: 'B {SPAN}'}}]}}]}}",
    },
    "an include's metadata": qmd(IF_HIDE + INCLUDE, {"_i.qmd": HIDE}),
    "an include's include, which overrides the page": qmd(
        f"---\nhide: false\n---\n{INCLUDE}{IF_HIDE}",
        {"_i.qmd": "{{< include _j.qmd >}}", "_j.qmd": "Words\n\n" + HIDE},
    ),
    "a later block": qmd(f"{IF_HIDE}\n---\nhide: true\nnote: SECRET\n---"),
    "a later block of an include": qmd(INCLUDE, {"_i.qmd": "Words\n\n---\nnote: SECRET\n---\n"}),
    "options that a later block leaves empty": qmd(
        "---\nexecute: {echo: false}\n---\n```{python}\n# SECRET\n```\n\n---\nexecute:\n---"
    ),
    "metadata files that all name each other": qmd(
        f"---\nmetadata-files: [0.yml]\n---\n{IF_HIDE}",
        dict.fromkeys(CIRCLE, f"hide: true\nmetadata-files: {CIRCLE}"),
    ),
    "a .qmd that a .md includes": {"a.md": f"Task\n\n{MYSTS}", "b.qmd": HIDE + IF_HIDE},
    "such a file by way of another": {
        "a.md": "Task\n\n```{include} _c.md\n```\n",
        "_c.md": MYSTS,
        "b.qmd": HIDE + IF_HIDE,
    },
    "the options of such a file": {
        "a.md": f"Task\n\n{MYSTS}",
        "b.qmd": "```{r}\nSECRET\n```\n\n---\necho: false\n---\n",
    },
    "a .qmd that a notebook includes": cells(("markdown", MYSTS)) | {"b.qmd": HIDE + IF_HIDE},
    "a draft by such a file": QUARTO
    | {"a.md": "SECRET\n\n```{include} _i.qmd\n```", "_i.qmd": DRAFT},
    "a block in a Markdown cell": cells(("markdown", "A\n\n---\nx: SECRET\ny: true\n---\n\nB")),
    **{
        f"a block below the stray fence {stray!r}": qmd(f"{stray}\n\n{HIDE}\n{IF_HIDE}")
        for stray in ("A\n\n    ```", "A\n  ```", "A\n\n    ```\n\n```\nB\n```")
    },
    "a condition that is yes": qmd(
        f"---\nhide: yes\n---\n{IF_HIDE}\n[SECRET]{{.content-visible when-meta=hide}}"
    ),
    "HTML in a description": qmd("---\ndescription: A <span hidden>SECRET</span>\n---"),
    "a later raw cell": cells(("markdown", IF_HIDE), ("raw", "---\nhide: true\nx: SECRET\n---")),
    "a later cell's options": cells(("code", "# SECRET"), ("raw", "---\necho: false\n---")),
    "a nested metadata file": qmd(
        f"---\nmetadata-files: [s/m.yml]\n---\n{IF_HIDE}",
        {"s/m.yml": "metadata-files: [n.yml]", "n.yml": "hide: true\nmetadata-file: s/m.yml"},
    ),
    "a page that overrides its metadata file": qmd(
        f"---\nhide: true\nmetadata-files: [m.yml]\n---\n{IF_HIDE}", {"m.yml": "hide: false"}
    ),
    "the options of slides": qmd(f"---\nformat: {{revealjs: {{hide: true}}}}\n---\n{IF_HIDE}"),
    "a draft by its include": QUARTO | qmd("SECRET\n\n" + INCLUDE, {"_i.qmd": DRAFT}),
    "a draft below a comment": QUARTO | {"a.md": f"<!-- c -->\n{DRAFT}SECRET"},
    "a draft for HTML": QUARTO | qmd("---\nformat: {html: {draft: true}}\n---\nSECRET"),
    "a draft in other words": QUARTO
    | cells(("markdown", "SECRET"), ("raw", '---\n"draft": True\n---')),
    "a draft in a Markdown cell": QUARTO | cells(("code", "'SECRET'"), ("markdown", DRAFT)),
    "drafts by default": {
        "_quarto.yml": SITE + "draft: true",
        "index.qmd": "---\ndraft: false\n---\nTask",
        "a.qmd": "SECRET",
    },
    "_quarto.yaml": {
        "_quarto.yaml": "project: {render: ['!a.qmd']}",
        "a.qmd": "SECRET",
        "b.qmd": "Task",
    },
    "MyST's exclude with no list": {
        "myst.yml": "project: {exclude: [key.qmd]}",
        "key.qmd": "SECRET",
        **cells(),
    },
    "a block's visibility": myst('+++ {"visibility": "remove"}\n\nSECRET\n\n+++\n'),
    "a block with a code cell": myst(f'++++ {{"tags": ["remove-cell"]}}\n\n{CODE}\nSECRET'),
    "a block of a lone page": {"a.md": 'Task\n\n+++ {"tags": ["remove-cell"]}\n\nSECRET\n'},
    "a comment in a paragraph": myst("Words\n% SECRET\nand more"),
    "ifconfig": myst("```{ifconfig} staff\nSECRET\n```"),
    "todo": myst("```{todo} SECRET\n```"),
    "only in reStructuredText": myst("```{eval-rst}\n.. only:: staff\n\n   SECRET\n```"),
    "an option of Sphinx": myst("```{testcode}\n:hide:\nSECRET\n```"),
    "a div's class": myst(":::{div} hidden\nSECRET\n:::"),
    "a directive's class": myst(":::{note}\n:class: remove-cell\nSECRET\n:::"),
    "a gate's class": myst(
        "```{exercise-start}\n:class: d-none\n```\nSECRET\n```{exercise-end}\n```"
    ),
    "a MyST cell's #|": myst("```{code-cell} python\n#| tags: [remove-input]\n# SECRET\n```"),
    "an include's mystnb": myst(
        "```{include} _i.md\n```",
        {"_i.md": "---\nmystnb: {remove_code_source: true}\n---\n```{code-cell}\n# SECRET\n```"},
    ),
    "a comment with a fence": cells(
        ("markdown", "::: {.content-hidden}\n<!--\n:::\n-->\nSECRET\n:::")
    ),
    "a comment after words": qmd("::: {.content-hidden}\nA <!--\n:::\n-->\nSECRET\n:::"),
    "fences of uneven length": qmd(":::: {.content-hidden}\n::: {.a}\n::::\nSECRET\n::::"),
    "attributes on two lines": qmd("::: {.content-visible\n  when-profile=staff}\nSECRET\n:::"),
    "a condition with spaces": qmd('::: {.content-visible when-profile = "staff"}\nSECRET\n:::'),
    "a repeated condition": qmd(
        "::: {.content-hidden when-format=html when-format=pdf}\nSECRET\n:::"
    ),
    "a div in plain Markdown": {"a.md": f"Task\n\n{DIV}"},
    "a listing": qmd("```python {.content-hidden}\nSECRET\n```"),
    "a table": qmd("| a |\n|---|\n| SECRET |\n\n: Key {#tbl-a .hidden}"),
    "a picture in HTML": qmd('<img class="d-none" src="a.png" alt="SECRET">'),
    "raw cells": cells(("raw", f"A {SPAN}"), ("raw", "<!-- SECRET -->")),
    "a div's footnote": qmd("::: {.content-hidden}\nA[^1]\n:::\n\n[^1]: B[^2]\n\n[^2]: SECRET"),
    "a removed cell's footnote": cells(
        ("markdown", "A[^k]", {"tags": ["remove-cell"]}), ("markdown", "[^k]: SECRET")
    ),
    "a footnote before a colon": qmd("::: {.hidden}\nA [^1]: so\n:::\n\n[^1]: SECRET"),
    "a footnote that code spells": qmd("[A[^1]]{.hidden} `[^1]`\n\n[^1]: SECRET"),
    "footnotes in a circle": qmd("[A[^1]]{.hidden}\n\n[^1]: SECRET[^2]\n\n[^2]: SECRET[^1]"),
    "a directive's options as YAML": qmd(":::{note} A\n---\nhidden: true\n---\nSECRET\n:::"),
    "a block right below a heading": qmd(f"# A\n{HIDE}{IF_HIDE}"),
    "attributes after a title": qmd("::: The key {.content-hidden}\nSECRET\n:::"),
    "the attribute hidden": qmd('::: {hidden="true"}\nSECRET\n:::'),
    "options below a remark": qmd("```{r}\n# | # A remark\n# | echo: false\nSECRET\n```"),
    "a chunk's class": qmd("```{r}\n#| classes: content-hidden\nSECRET\n```"),
    "a chunk's quoted option": qmd('```{r echo="false"}\nSECRET\n```'),
    "options after blank lines": qmd("```{r}\n \n#| label: a\n\n#| echo: false\nSECRET\n```"),
    "options below a magic": cells(("code", "%%time\n#| echo: false\n# SECRET")),
    "options in a cell's metadata": cells(("code", "# SECRET", {"echo": False})),
    "knitr's options": qmd("---\nknitr: {opts_chunk: {echo: false}}\n---\n```{r}\nSECRET\n```"),
    "other languages": qmd(
        "```{ojs}\n//| echo: false\nSECRET\n```\n```{sql}\n--| include: false\nSECRET\n```\n"
        "```{mermaid}\n%%| include: false\nSECRET\n```"
    ),
}


@pytest.mark.parametrize("name", HIDDEN)
def test_hidden_words_are_nowhere_in_the_site(write_project, tmp_path, name):
    build_all(write_project, HIDDEN[name], tmp_path)
    texts = [*texts_in(tmp_path)]
    assert any(b"Task" in text for text in texts)
    assert not any(b"SECRET" in text for text in texts)


@pytest.mark.parametrize(
    ("files", "error"),
    [
        (qmd("---\ndescription: In [(0, 1]]{.content-hidden}\n---"), "a.qmd:2: error: labpress"),
        (qmd(f"<details>\n{DIV}</details>"), "a.qmd:1: error: labpress cannot tell"),
        (qmd("[A]{.content-visible, when-profile=staff}"), "a.qmd:1: error: labpress cannot tell"),
        ({"a.md": f"Task\n\n{SPAN}"}, "a.md:3: error: labpress cannot tell"),
        (qmd("A <!-- b\n\nSECRET\n\n-->"), "a.qmd:1: error: this comment does not end"),
        (qmd("A\n\n---\na: b\nhide: [\n---"), "a.qmd:6: error: the front matter is not YAML"),
        (cells(("code", "1"), ("raw", "---\nhide: [\n---")), "a.ipynb:cell 2:3: error: the front"),
        (
            qmd("---\nmetadata-file: m.yml\n---", {"m.yml": "a: b\nmetadata-file: gone.yml"}),
            "m.yml:2: error: the metadata file gone.yml does not exist",
        ),
        (qmd("```{r}\n#| echo = FALSE\n1\n```"), "a.qmd:2: error: the options after #|"),
        (myst("```{include} a.ipynb\n```", cells()), "a.md:3: error: a.ipynb is a notebook"),
    ],
)
def test_a_mark_that_cannot_be_obeyed_is_an_error(write_project, tmp_path, files, error):
    with pytest.raises(BuildError) as stopped:
        build_all(write_project, files, tmp_path)
    assert error in str(stopped.value)


@pytest.mark.parametrize(
    "text",
    [
        f"```yaml\n{HIDE}```\n",
        f"- ```yaml\n\n  {INCLUDE}  ```\n",
        f"<!--\n\n{HIDE}\n{INCLUDE}-->\n",
        "`{{< include _i.qmd >}}`\n",
        "````\n```{include} _i.qmd\n```\n````\n",
        "```{include} _i.qmd\n:literal:\n```\n",
        f"A heading\n{HIDE}",
        "A\n\n---\n\nhide: true\n\n---\n",
    ],
)
def test_what_only_looks_like_metadata_hides_nothing(convert, text):
    assert "SECRET" in convert(qmd(f"{text}\n{IF_HIDE}", {"_i.qmd": HIDE}), "a.qmd").text


def test_a_setting_keeps_the_words_that_are_shown(write_project, tmp_path):
    kept = r"`[a]{.hidden}` $\sqrt[n]{x=1}$"
    description = f"description: A [b]{{.content-visible when-format=html}} {kept} {SPAN}"
    build_all(write_project, qmd(f"---\n{description}\n---"), tmp_path)
    assert f'content="A b {kept}"' in (tmp_path / "index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "classes", "attribute"),
    [
        ("a.qmd", "d-none", " hidden"),
        ("a.qmd", "content-box hidden", " hidden"),
        ("a.qmd", "hidden md:block", ""),
        ("a.md", "hidden", ""),  # the author's own style sheet decides
    ],
)
def test_html_of_a_hidden_class_is_not_displayed(convert, file, classes, attribute):
    html = convert(f'<div class="{classes}">A</div>\n', file).html
    assert html == f'<div{attribute} class="{classes}">A</div>\n'


def test_a_page_follows_a_change_to_the_metadata_of_its_include(write_project, tmp_path):
    page = f"::: {{.content-hidden}}\n{INCLUDE}:::\n\n{IF_HIDE}"
    project = write_project({**QUARTO, "a.qmd": page})
    for included, shown in (("Words", True), (HIDE, False)):
        (project / "_i.qmd").write_text(included)
        build(project, tmp_path)
        assert ("SECRET" in (tmp_path / "a.html").read_text(encoding="utf-8")) == shown


def test_a_chunk_in_another_language_may_ask_for_all_its_output(convert):
    [chunk] = convert("```{ojs}\n//| output: all\nx = 1\n```\n", "a.qmd").embeds
    assert chunk.options["tags"] == ""
