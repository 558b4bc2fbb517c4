"""Labs, values and claims in the prose, and the faults that stop a build."""

import json
import re
import subprocess
import sys
import zipfile
from contextlib import suppress

import pytest

from builder.build import build
from builder.problems import BuildError, Problems
from tests.builder.publish.pages import made_pages
from tests.labs import SHARE_LAB

PLACED = "```{lab} share\n```\n"


def page(site):
    return (site / "index.html").read_text(encoding="utf-8")


def test_values_are_computed_and_typeset_without_shipping_python(build_site):
    text = (
        "```{setup}\nr = run('share', n=4)\n```\n\n"
        "A {eval}`r.share` B {eval}`-r.share * 1e17:.2e` C {eval}`'<i>'`"
        " D {eval}`[1, 2][0:][1]:02d` E {claim}`it is less <r.share < 2 and 3 > 1>`."
        " {eval}`np.float32(0.1)` {eval}`'a'!r` {eval}`__import__('datetime').time(9, 5):%H:%M`"
    )
    site = build_site({"index.md": text, "labs/share.py": SHARE_LAB})
    assert "A 1.5 B −1.50×10¹⁷ C &lt;i&gt; D 02 E it is less. 0.1 'a' 09:05" in page(site)
    assert not (site / "goldens.json").exists()


@pytest.mark.parametrize(
    ("text", "faults"),
    [
        (
            "\n\n{claim}`so <1 > 2>`\n\n{eval}`nothing`",
            ["index.md:3: error: this claim", "index.md:5: error: NameError"],
        ),
        ("{claim}`so <[0]>`", ["index.md:1: error: a claim must be True or False"]),
        ("{claim}`so <run('share').share < 1>`", ["; run('share').share is 3.0"]),
        ("{claim}`so`", ["index.md:1: error: write a claim"]),
        ("{eval}`np.array(np.nan)`\n\n{eval}`len`", [":1: error: ValueError", ":3: error: Val"]),
        ("```{setup} assert 1 == 2\n```", ["starts on the line below"]),
        ("---\ntags: [a]\n---\n{eval}`x` {claim}`so <1 < 2>`", ["index.md:4: error: NameError"]),
        ("{eval}`None`", ["no value to print"]),
        ("\n```{setup}\na = 1\nb = a / 0\n```", ["index.md:4: error: ZeroDivisionError"]),
        ("\n```{lab} shore\n```", ['index.md:2: error: There is no lab "shore"']),
        ('```{lab} share\n:state: {"n": 10}\n```', ["index.md:1: error: N (n) accepts"]),
        ('```{lab} share\n:state: {"n": 0}\n```', ["labs/share.py:9: error:", "ZeroDivisionError"]),
        ("```{lab-figure} share\n:panel: plot\n```", ["no panel 'plot', only readout"]),
        (PLACED + "\n{try}`this <other>`", ["index.md:4: error: no lab"]),
        (PLACED + "\n{try}`this <share {n: 1}>`", ["index.md:4: error: a state is a JSON object"]),
    ],
)
def test_a_fault_stops_the_build_at_its_line(build_site, text, faults):
    with pytest.raises(BuildError) as failure:
        build_site({"index.md": text, "labs/share.py": SHARE_LAB})
    assert [fault for fault in faults if fault not in str(failure.value)] == []


def test_a_syntax_error_in_a_lab_has_its_line(build_site):
    with pytest.raises(BuildError, match=r"labs/share\.py:8: error: .*SyntaxError"):
        build_site(
            {"index.md": PLACED, "labs/share.py": SHARE_LAB.replace("def compute", "deff compute")}
        )


def test_overridden_words_are_checked(build_site):
    with pytest.raises(BuildError, match=r"words\.json:2: error: .*\{low\}"):
        build_site(
            {"index.md": "Text", "words.json": '{"lab.reset": "x",\n"field.whole": "{min}"}'}
        )


def test_an_unknown_word_is_left_out_with_a_warning(write_project, tmp_path):
    words = '{"page.notices": "Lizenzen",\n"page.notises": "Unused",\n"?": 1}'
    built = build(write_project({"index.md": "Text", "words.json": words}), tmp_path)
    assert [*map(str, built.warnings)] == [
        "words.json:2: warning: the interface has no word 'page.notises'; "
        "the nearest is 'page.notices'",
        "words.json:3: warning: the interface has no word '?'; "
        "the keys are in lab_core/kit/words.json",
    ]
    assert "Lizenzen" in page(tmp_path) and "Unused" not in page(tmp_path)


def test_the_source_download_runs_by_itself(build_site, tmp_path):
    [archive] = build_site({"index.md": PLACED, "labs/share.py": SHARE_LAB}).glob(
        "assets/source.*.zip"
    )
    zipfile.ZipFile(archive).extractall(tmp_path)
    command = [sys.executable, "-m", "lab_core", "share", '{"n": 3}']
    assert json.loads(subprocess.check_output(command, cwd=tmp_path / "source")) == {"share": 2}


@pytest.mark.parametrize(
    "embed", ["{claim}`so <1 > 2>`", "```{lab-figure} share\n:panel: plot\n```"]
)
def test_a_problem_in_an_embed_is_told_each_time_at_its_present_line(write_project, embed):
    project = write_project({"labs/share.py": SHARE_LAB})
    for line in (1, 1, 3):
        (project / "index.md").write_text("\n" * (line - 1) + embed)
        problems = Problems()
        with suppress(BuildError):
            made_pages(project, problems)
        assert [problem.location.line for problem in problems.found] == [line]


def test_a_notebooks_kernel_gives_its_cells_their_language(write_project, tmp_path):
    text = "---\nkernelspec: {name: ir, language: R}\n---\n```{code-cell}\nprint(1)\n```"
    [warning] = build(write_project({"index.md": text}), tmp_path).warnings
    assert "its language is r" in warning.message


def test_a_jupyter_book_cell_keeps_its_caption(build_site):
    cell = '```{code-cell}\n---\nmystnb:\n  figure:\n    caption: A "small" sum\n---\n1 + 1\n```'
    assert re.search("<figcaption.*small.* sum", page(build_site({"index.md": cell})), re.DOTALL)
