"""What the settings of another tool keep from readers stays out of the page."""

import json

import pytest

from builder.build import build
from builder.problems import BuildError, Problems
from builder.read.cell_options import tags_in
from builder.resolve.embeds import embeds_in
from tests.leaks import texts_in
from tests.notebooks import code, notebook, stream
from tests.reading import resolve_all

CELL = "```{code-cell} python\n1\n```\n"
TOC = {"_toc.yml": "root: index\nchapters: [{file: a}]\n", "index.md": "# Front\n"}
STUDENT, ANSWERS = 'when-profile="student"', 'when-meta="hide.answers"'
HIDE = "hide: {answers: true}"
SHOW, GROUP = "hide: {answers: false}", {"_quarto.yml": "profile: {group: [[staff, student]]}"}


def sphinx(setting):
    return {**TOC, "_config.yml": f"sphinx:\n  config:\n    {setting}\n"}


@pytest.mark.parametrize(
    ("condition", "files", "front", "holds"),
    [
        (STUDENT, {"_quarto.yml": "profile: {default: student}"}, "", True),
        (STUDENT, {"_quarto.yml": "profile: {group: [student, staff]}"}, "", True),
        (STUDENT, {"_quarto.yml": "profile: {group: [[long, short], [student, staff]]}"}, "", True),
        (STUDENT, {"_quarto.yml": "profile: {default: staff, group: [student, staff]}"}, "", False),
        (STUDENT, {}, "", False),
        (ANSWERS, {}, HIDE, True),
        (ANSWERS, {"_quarto.yml": HIDE}, "", True),
        (ANSWERS, {"_quarto.yml": HIDE}, "hide: {answers: false}", False),
        (ANSWERS, {"_quarto.yml": "a: b", "_metadata.yml": HIDE}, "", True),
        (ANSWERS, {"_quarto.yml": "profile: {default: x}", "_quarto-x.yml": HIDE}, "", True),
        (ANSWERS, {"_quarto.yml": "metadata-files: [more.yml]", "more.yml": HIDE}, "", True),
        (ANSWERS, {"more.yml": HIDE}, "metadata-files: [more.yml]", True),
        (ANSWERS, {"more.yml": HIDE}, "metadata-file: more.yml", True),
        (STUDENT, {**GROUP, "_environment": "QUARTO_PROFILE=student"}, "", True),
        (
            STUDENT,
            {**GROUP, "_environment.local": "export QUARTO_PROFILE='a,student' # x"},
            "",
            True,
        ),
        (STUDENT, {**GROUP, "_environment": "# QUARTO_PROFILE=student"}, "", False),
        (STUDENT, {**GROUP, "_quarto.yml.local": "profile: {default: student}"}, "", True),
        (ANSWERS, {"_quarto.yml": HIDE, "_quarto.yml.local": SHOW}, "", False),
        (ANSWERS, {"_quarto.yml": "profile: {default: x}", "_quarto-x.yaml": HIDE}, "", True),
        (ANSWERS, {"_quarto.yaml": "a: b", "_metadata.yaml": HIDE}, "", True),
        (ANSWERS, {"_quarto.yml": HIDE}, "hide: {answers: 0}", False),
        (ANSWERS, {"_quarto.yml": HIDE}, "hide: none", False),
        (ANSWERS, {"_quarto.yml": HIDE}, "hide: {hints: true}", True),
    ],
)
def test_quartos_conditions(convert, condition, files, front, holds):
    text = f"---\nlang: en\n{front}\n---\n"
    text += f"::: {{.content-hidden {condition}}}\nKey\n:::\n\n"
    text += f"::: {{.content-visible {condition}}}\nTask\n:::\n"
    assert convert({**files, "a.qmd": text}, "a.qmd").text == ("Task" if holds else "Key")


@pytest.mark.parametrize(
    "text",
    [
        '::: {class="content-hidden"}\nKey\n:::',
        '::: {style="color: red; display: none"}\nKey\n:::',
        '::: {hidden="true"}\nKey\n:::',
        "::: {.d-none}\nKey\n:::",
        "::: {.content-hidden}\n<!--\n:::\n-->\nKey\n:::",
    ],
)
def test_each_spelling_of_a_hidden_div_hides_it(convert, text):
    shown = "::: {.d-none .d-md-block}\nTask\n:::"
    assert convert({"a.qmd": f"{text}\n\n{shown}\n"}, "a.qmd").text == "Task"


def test_a_hidden_span_in_a_title_and_a_cell_of_a_hidden_class_are_left_out(build_site, tmp_path):
    cell = "```{python}\n#| classes: wide hidden\nprint('SECRET')\n```"
    (page := tmp_path / "a.qmd").write_text(
        f'---\ntitle: "Task [SECRET]{{.content-hidden}}"\n---\n{cell}\n'
    )
    texts = [*texts_in(build_site(page))]
    assert any(b"Task" in text for text in texts)
    assert not any(b"SECRET" in text for text in texts)


@pytest.mark.parametrize(
    "text",
    [
        "## Key {.hidden}",
        '## Key {visibility="hidden"}',
        "![Key](key.svg){.hidden}",
        "[Key](key.csv){.content-visible when-profile=staff}",
        "[It is $(0, 1]$]{.content-hidden}",
        '<div class="content-visible" when-profile="staff">\n\nKey\n\n</div>',
    ],
)
def test_hiding_that_cannot_be_obeyed_stops_the_build(write_project, tmp_path, text):
    project = write_project({"a.qmd": f"Task\n\n{text}\n", "key.svg": "<svg/>", "key.csv": "1"})
    with pytest.raises(BuildError, match=r"a\.qmd:3: error: labpress cannot tell how much"):
        build(project / "a.qmd", tmp_path)


@pytest.mark.parametrize("kind", ["raw", "markdown"])
@pytest.mark.parametrize("div", ["content-hidden", "solution"])
def test_a_div_that_would_hide_other_cells_stops_the_build(write_project, tmp_path, kind, div):
    sources = [(kind, f"::: {{.{div}}}"), ("markdown", "Key"), (kind, ":::")]
    cells = [{"cell_type": each, "source": source} for each, source in sources]
    project = write_project({"a.ipynb": json.dumps({"cells": cells, "nbformat": 4})})
    with pytest.raises(BuildError, match=r"cell 1:1: error: this [a-z ]+ is never closed"):
        build(project / "a.ipynb", tmp_path, solutions=False)


def test_a_page_follows_a_change_to_its_metadata_file(write_project, tmp_path):
    page = f"---\nmetadata-files: [m.yml]\n---\n::: {{.content-hidden {ANSWERS}}}\nSECRET\n:::\n"
    project = write_project({"index.md": "---\npages: [a.qmd]\n---\n", "a.qmd": page})
    for settings, shown in (("a: b", True), (HIDE, False)):
        (project / "m.yml").write_text(settings)
        build(project, tmp_path)
        assert ("SECRET" in (tmp_path / "a.html").read_text(encoding="utf-8")) == shown


def test_a_book_follows_a_change_of_profile(write_project, tmp_path, monkeypatch):
    page = f"::: {{.content-hidden {STUDENT}}}\nSECRET\n:::\n"
    project = write_project({**GROUP, "index.md": "---\npages: [a.qmd]\n---\n", "a.qmd": page})
    for profile in ("staff", "student"):
        monkeypatch.setenv("QUARTO_PROFILE", profile)
        build(project, tmp_path)
        shown = "SECRET" in (tmp_path / "a.html").read_text(encoding="utf-8")
        assert shown == (profile == "staff")


def test_a_metadata_file_can_make_a_draft(write_project):
    files = {
        "_quarto.yml": "book: {chapters: [index.qmd, a.qmd, s/b.qmd]}",
        "index.qmd": "Front",
        "a.qmd": "---\nmetadata-files: [d.yml]\n---\n",
        "s/_metadata.yml": "metadata-files: [../d.yml]",
        "s/b.qmd": "SECRET",
        "d.yml": "draft: true",
    }
    problems = Problems()
    assert len(resolve_all(write_project(files), problems)) == 1
    assert {problem.location.file for problem in problems.found} == {"a.qmd", "s/b.qmd"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("_config.yml", "a: b\nfoo: {{ x }}"),
        ("_quarto.yml", "a: b\nmetadata-files: [gone.yml]"),
        ("a.md", "---\nmetadata-files: [gone.yml]\n---\n"),
        ("_environment", "A=b\nQUARTO_PROFILE=${A}"),
        ("myst.yml", "extends:\n- gone.yml"),
        ("myst.yml", "extends:\n- https://example.org/base.yml"),
    ],
)
def test_settings_that_cannot_be_read_stop_the_build(write_project, tmp_path, name, text):
    project = write_project({**TOC, **GROUP, "a.md": "# A", name: text})
    with pytest.raises(BuildError) as stopped:
        build(project / "a.md", tmp_path)
    [problem] = stopped.value.problems
    assert (problem.location.file, problem.location.line) == (name, 2)


@pytest.mark.parametrize("span", ["[SECRET]{.content-hidden}", "[a [SECRET]{.hidden}]{.mark}"])
@pytest.mark.parametrize("after", ["", "{#fig-x}", " in a line"])
def test_hidden_words_stay_out_of_a_description(write_project, tmp_path, span, after):
    picture = '<svg xmlns="http://www.w3.org/2000/svg"/>'
    project = write_project({"a.qmd": f"![cap {span}](x.svg){after}\n", "x.svg": picture})
    build(project / "a.qmd", tmp_path)
    assert not any(b"SECRET" in text for text in texts_in(tmp_path))


def test_the_default_profile_adds_pages_and_options(write_project):
    files = {
        "_quarto.yml": "profile: {default: x}\nbook: {chapters: [index.qmd]}",
        "_quarto-x.yml": "execute: {echo: false}\nbook: {chapters: [a.qmd]}",
        "index.qmd": "Front",
        "a.qmd": "```{python}\n1\n```\n",
    }
    _, (_, page) = resolve_all(write_project(files), Problems())
    assert [embed.options["tags"] for embed in embeds_in(page.tree)] == ["remove-input"]


@pytest.mark.parametrize(
    ("files", "tags"),
    [
        ({**sphinx("nb_remove_code_source: true"), "a.md": CELL}, {"remove-input"}),
        ({**sphinx("nb_remove_code_source: 1"), "a.md": CELL}, {"remove-input"}),
        (
            {
                "myst.yml": "extends: [s/b.yml]\nproject: {toc: [{file: a.md}, {pattern: 'k*'}]}",
                "s/b.yml": "extends: [c.yml, ../myst.yml]\nproject: {exclude: [key.md]}",
                "s/c.yml": "project: {settings: {output_stdout: remove}}",
                "a.md": CELL,
                "key.md": "SECRET",
            },
            {"remove-stdout"},
        ),
        ({**sphinx("nb_remove_code_source: false"), "a.md": CELL}, set()),
        ({**sphinx("nb_output_stderr: remove-warn"), "a.md": CELL}, {"remove-stderr"}),
        (
            {**TOC, "_config.yml": "execute: {stderr_output: remove}", "a.md": CELL},
            {"remove-stderr"},
        ),
        (
            {**TOC, "a.md": f"---\nmystnb: {{remove_code_source: true}}\n---\n{CELL}"},
            {"remove-input"},
        ),
        (
            {
                **sphinx("nb_remove_code_source: true"),
                "a.md": f"---\nmystnb: {{remove_code_source: false}}\n---\n{CELL}",
            },
            set(),
        ),
        (
            {**TOC, "a.ipynb": notebook(code("1", mystnb={"remove_code_source": True}))},
            {"remove-input"},
        ),
        (
            {
                "myst.yml": "project: {toc: [{file: a.md}], settings: {output_stdout: remove}}",
                "a.md": CELL,
            },
            {"remove-stdout"},
        ),
    ],
)
def test_mysts_settings_count_as_tags(write_project, files, tags):
    *_, (_, page) = resolve_all(write_project(files), Problems())
    [cell] = embeds_in(page.tree)
    assert tags_in(cell.options.get("tags", "")) == tags


def test_a_saved_output_goes_with_its_notebooks_setting(convert):
    written = notebook(code("1", stream("SECRET")), mystnb={"remove_code_outputs": True})
    assert [cell.outputs for cell in convert({"a.ipynb": written}, "a.ipynb").embeds] == [()]


@pytest.mark.parametrize("path", [".", "a.md"])
@pytest.mark.parametrize("on", ["true", "1"])
def test_solutions_that_jupyter_book_hides_are_left_out(write_project, tmp_path, path, on):
    page = "# Tasks\n\n```{solution}\nSECRET\n```\n"
    built = build(write_project({**sphinx(f"hide_solutions: {on}"), "a.md": page}) / path, tmp_path)
    assert not any(b"SECRET" in text for text in texts_in(tmp_path))
    assert "solutions are left out" in built.warnings[0].message


@pytest.mark.parametrize("key", ["solution_file", "solution-files", "Solutions_files"])
def test_a_misspelt_list_of_solutions_is_refused(convert, key):
    [problem] = convert(f"---\n{key}: [key.pdf]\n---\n").problems
    assert (
        problem == f"index.md:2: error: `{key}` holds nothing back; did you mean `solution_files`?"
    )
