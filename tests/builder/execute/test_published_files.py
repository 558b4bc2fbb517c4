"""The site holds the author's files that the page's code was seen to use, and no others."""

import re
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from builder.build import build
from builder.execute.inputs import HOME
from builder.problems import LabpressError
from tests.leaks import texts_in
from tests.notebooks import code, notebook

LAB = """\
from dataclasses import dataclass
from lab_core.kit import Download, Lab, Readout, choice
@dataclass(frozen=True)
class State:
    place: str = choice("oslo", ["oslo", "rome"])
def compute(state):
    return {"degrees": int(open(f"data/{state.place}.txt").read())}
def view(state, result):
    yield Readout(result)
    yield Download("Notes", "notes.txt", lambda: open("data/notes.txt").read())
lab = Lab(title="Weather", state=State, compute=compute, view=view)
"""
FILES = {"labs/weather.py": LAB, "data/oslo.txt": "4", "data/rome.txt": "19", "data/notes.txt": ""}
SECRETS = ["data/grades.csv", "labs/solutions.txt", "labs/exam.py", "labs/.env", "labs/weather.py~"]
FILES |= dict.fromkeys(SECRETS, "'SECRET-MARK'")
PLACED = "```{lab} weather\n```\n"


def cell(code):
    return f"```{{code-cell}} python\n{code}\n```\n"


@pytest.fixture
def publish(write_project, tmp_path):
    """Gives the author's files in the site, all its text, and what the build said."""

    def publish(text, more=(), **options):
        built = build(write_project({"index.md": text, **FILES, **dict(more)}), tmp_path, **options)
        archives = [zipfile.ZipFile(file) for file in tmp_path.glob("assets/source.*.zip")]
        names = [name.removeprefix("source/") for zipped in archives for name in zipped.namelist()]
        own = [name for name in names if name.startswith(("labs/", "data/", "extra/"))]
        return sorted(own), b"".join(texts_in(tmp_path)), built

    return publish


@pytest.mark.parametrize("single_file", [False, True])
def test_a_key_named_data_publishes_nothing(publish, single_file):
    code = 'record = {"data": [1, 2, 3]}\nprint(record["data"])'
    own, text, built = publish(cell(code), single_file=single_file)
    assert own == [] and built.notes == []
    assert b"[1, 2, 3]" in text and b"SECRET-MARK" not in text and b"solutions.txt" not in text


def test_files_of_every_choice_and_download_are_published_and_listed(publish):
    own, text, built = publish(PLACED)
    assert own == ["data/notes.txt", "data/oslo.txt", "data/rome.txt", "labs/weather.py"]
    assert built.notes == [f"Publishing these files of yours: {', '.join(own)}"]
    assert b"SECRET-MARK" not in text and b"grades.csv" not in text


def test_what_only_the_build_runs_is_not_published(publish):
    setup = "```{setup}\nimport labs.exam\nn = len(open('data/grades.csv').read())\n```\n"
    own, text, _ = publish(setup + "{eval}`n`\n```{lab-figure} weather\n```\n" + cell("1"))
    assert own == [] and b"SECRET-MARK" not in text


@pytest.mark.parametrize("field", ["file()", "text('')"])
def test_a_files_text_that_the_prose_gives_to_a_lab_is_not_published(publish, field):
    lab = LAB.replace("choice\n", "choice, file, text\n").replace(
        "def c", f"    table: str = {field}\ndef c"
    )
    value = "{eval}`run('weather', table=open('data/grades.csv').read()).degrees`"
    assert b"SECRET-MARK" not in publish(PLACED + value, {"labs/weather.py": lab})[1]


def test_a_file_that_a_cell_replaces_unread_is_not_published(publish):
    code = "open('data/grades.csv', 'w').write('new')\nprint(open('data/grades.csv').read())"
    own, text, _ = publish(cell(code))
    assert own == [] and b"SECRET-MARK" not in text


def test_the_front_matter_adds_files_folders_and_patterns(publish):
    more = {"extra/a/b.txt": "b", "extra/.hidden": "SECRET-MARK"}
    own, _, _ = publish("---\nfiles: [data/*o*.txt, extra, labs/exam.py]\n---\n" + cell("1"), more)
    assert own == [
        "data/notes.txt",
        "data/oslo.txt",
        "data/rome.txt",
        "extra/a/b.txt",
        "labs/exam.py",
    ]


@pytest.mark.parametrize("name", ["data/none.csv", "../secret", "/etc/hostname", "labs/.env", "."])
def test_a_listed_file_must_be_a_visible_one_in_the_project(publish, name):
    with pytest.raises(LabpressError, match="names no visible file"):
        publish(f"---\nfiles: ['{name}']\n---\n" + cell("1"))


def test_a_file_that_is_found_and_not_opened_draws_a_warning(publish):
    own, _, built = publish(cell("import os\nprint(os.path.exists('data/rome.txt'))"))
    [warning] = built.warnings
    assert own == [] and "data/rome.txt" in warning.message and "`files`" in warning.message


def test_a_link_out_of_the_project_or_a_huge_file_is_refused_only_if_used(write_project, tmp_path):
    project = write_project({"data/huge.bin": bytes(15_000_001), "index.md": "{eval}`1`"})
    (project / "data/outside.txt").symlink_to(__file__)
    build(project, tmp_path)
    for name, cause in [("outside.txt", "is a link"), ("huge.bin", "is larger than 15 MB")]:
        (project / "index.md").write_text(f"{{eval}}`open('data/{name}', 'rb').read(1)`")
        with pytest.raises(LabpressError, match=f"data/{name} {cause}"):
            build(project, tmp_path)
    reading_all = "[open(name).close() for name in __import__('glob').glob('data/*')]"
    (project / "index.md").write_text(f"{{eval}}`{reading_all}`")
    with pytest.raises(LabpressError, match="so code cannot use it"):
        build(project, tmp_path)


def test_a_series_of_files_that_the_build_saw_in_part_draws_a_warning(publish):
    lab = LAB.replace("choice\n", "integer\n").replace("place: str", "place: int")
    years = {f"data/{year}.txt": "1" for year in range(1900, 2020)}
    years["labs/weather.py"] = lab.replace(
        'choice("oslo", ["oslo", "rome"])', "integer(2000, 1900, 2019)"
    )
    [warning] = publish(PLACED, years)[2].warnings
    assert "only some of data/*.txt are published" in warning.message


def test_a_file_elsewhere_that_the_page_would_need_draws_a_warning(publish):
    lab = LAB.replace('"data/notes.txt"', repr(__file__))
    [warning] = publish(PLACED, {"labs/weather.py": lab})[2].warnings
    assert f"{__file__}, which no reader has" in warning.message


@pytest.mark.parametrize("single_file", [False, True])
def test_no_comment_metadata_path_or_removed_output_is_in_any_file(tmp_path, single_file):
    built = build(Path(__file__).with_name("leaky"), tmp_path, single_file=single_file)
    text = b"".join(texts_in(tmp_path))
    # The page must run the removed code before its cells, and a work's note is part of its entry.
    needed = {b"SECRETREMOVECELL", b"SECRETREMOVEINPUT", b"SECRETBIBNOTE"}
    assert set(re.findall(rb"SECRET\w+", text)) == needed
    assert "index.md:25, index.md:30" in built.notes[0]
    for place in (HOME, sys.prefix, sys.base_prefix, Path(tempfile.gettempdir(), "labpress-")):
        assert str(place).encode() not in text


def test_a_false_claim_in_raw_html_stops_the_build_and_a_comment_is_left_out(publish):
    text = "<!-- SECRET-MARK -->\n\n<details>\n<summary>More</summary>\n"
    text += "It is {eval}`1+1`, %s.\n</details>"
    with pytest.raises(LabpressError, match=r"index\.md:5: error: this claim does not hold"):
        publish(text % "{claim}`over five <2 > 5>`")
    _, site, _ = publish(text % "{claim}`under five <2 < 5>`")
    assert b"It is 2, under five." in site and b"SECRET-MARK" not in site


def test_no_module_beside_a_notebook_replaces_one_that_runs_its_cells(write_project, tmp_path):
    names = ["compression", "annotationlib", "pyodide", "labpress_page", "traitlets"]
    project = write_project({f"{name}.py": "'SECRET-MARK'" for name in names})
    cells = ["import gzip\n6 * 7", *(f"import {name}" for name in names)]
    (project / "n.ipynb").write_bytes(notebook(*map(code, cells)))
    built = build(project / "n.ipynb", tmp_path)
    assert "<samp>42" in built.page.read_text()
    told = [re.findall(r"(\w+)\.py is not used, .*; rename it$", w.message) for w in built.warnings]
    assert sorted(told) == [[name] for name in sorted(names)]
    assert b"SECRET-MARK" not in b"".join(texts_in(tmp_path))
