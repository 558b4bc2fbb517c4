"""Baking cells and checkpoints, short of packing a runtime."""

import html
import io
import lzma
import random
import re
import subprocess
import sys
import zipfile
from html.parser import HTMLParser
from pathlib import Path
from urllib.request import urlopen

import pytest

from builder.build import build
from builder.directives.baking import bake
from builder.execute.executor import Executor
from builder.execute.files import Files
from builder.problems import Problems
from builder.render import render
from builder.resolve.embeds import embeds_in
from builder.runtime import Packages
from tests.builder.execute.test_never_stale import cache_of_tools
from tests.programs import page_of, plain_python, random_cells
from tests.reading import resolve_all

ROOT = Path(__file__).parents[3]
LAB = (ROOT / "tests/browser/cells/project/labs/interest.py").read_text()


@pytest.fixture
def baking(write_project):
    """Gives the page's body, the problems as text, and what the embeds were baked to."""

    def run(*blocks):
        folder = write_project({"index.md": "".join(blocks), "labs/interest.py": LAB})
        problems = Problems()
        [(project, page)] = resolve_all(folder, problems)
        executor = Executor(Files(project.root, [], {}), Packages([], project.root))
        baked = bake(project, embeds_in(page.tree), executor, problems, checked=False)
        body = render(page, baked.drawings, problems).body
        return body, [str(problem) for problem in sorted(problems.found)], baked

    return run


def block(head, *lines):
    return "\n".join([f"```{head}", *lines, "```\n"])


def cell(*lines):
    return block("{code-cell} ipython3", *lines)


def checkpoint(*parts):
    return f":::{{checkpoint}}\n{''.join(parts)}:::\n"


def outputs(body):
    return [text.strip() for text in re.findall("<samp>(.*?)</samp>", body, re.DOTALL)]


def assert_problems(problems, *patterns):
    assert len(problems) == len(patterns), problems
    for problem, pattern in zip(problems, patterns, strict=True):
        assert re.search(pattern, problem), problem


def test_tags_choose_what_is_shown(baking):
    body, problems, _ = baking(
        cell(":tags: [remove-cell]", "a = 1", "print('removed')"),
        cell("---", "tags: [hide_input]", "---", "a + 1"),
        cell(':tags: ["remove-output"]', "print('unshown')"),
        cell(":tags: remove-stdout", "print('quiet')", "'<b>'"),
        cell(":tags: [raises-exception]", "b = 3", "1 / 0"),
        cell("b"),
        cell(":tags: [skip-execution]", "never_run()"),
    )
    assert problems == []
    error = "Line 2\n    1 / 0\nZeroDivisionError: division by zero"
    assert outputs(body) == ["2", "&#39;&lt;b&gt;&#39;", error, "3"]
    assert body.count('class="cell-fold"') == 1 and "never_run" in body


def test_a_failing_cell_stops_the_build_at_its_line(baking):
    _, problems, _ = baking(
        cell("a = 1", "a.b"), cell("a"), cell("(", ""), cell("while 1: print()")
    )
    assert_problems(
        problems, ":3: error.*AttributeError", ":9: error.*Syntax", ":13: error.*prints more"
    )


def test_other_peoples_cells_stay_visible_and_the_cause_is_told(baking):
    body, problems, _ = baking(
        cell("made, kept = 0, []"),
        cell("import jinja2  # installed here, and not in the page", "made = 1", "kept.append(1)"),
        cell("made + 1"),
        cell("kept"),
        cell("%unheard_of"),
        cell("listing = !ls"),
        block("{code-cell} r", "x <- 1"),
        cell("import pygments.lexers.sql"),
        cell("import ftplib"),
        cell("open('absent.csv')"),
        cell('name = input("Name? ")'),
        cell("made = (7", "% 4)", "made"),
        cell("from importlib.util import find_spec", "made, find_spec('yaml')"),
    )
    reasons = ["and 2 more.*'jinja2'.*`packages`", "unheard_of", "no shell", "is r,", "lexers.sql"]
    reasons += ["and 1 more.*'ftplib'", "Put the value in the code"]
    assert_problems(problems, *(rf"index.md:\d+: (warning|note).*{each}" for each in reasons))
    assert outputs(body) == ["3", "(3, None)"] and body.count("cell-static") == 10


def test_the_imports_that_work_outlive_a_cell_that_is_left_out(baking):
    first = cell("!pip install torch", "import torch, numpy as np", "from torch import pyplot")
    body, problems, _ = baking(first, cell("np.arange(2)"), cell("pyplot.show()"))
    assert_problems(problems, "and 1 more.*torch")
    assert outputs(body) == ["array([0, 1])"] and body.count("cell-static") == 2


def test_a_cell_that_is_left_out_excuses_no_other_kind_of_error(baking):
    _, problems, _ = baking(cell("!ls"), cell("1 / 0"))
    assert_problems(problems, "note", "error.*ZeroDivision")


def test_the_sanitiser_keeps_all_that_the_kit_draws(baking):
    code = """from lab_core.kit import *
marks = [Line([0, 1, 2], [0, 1, 4], "square", dash="dashed", label_at=1), Bar([0.5], [1], "bar")]
marks += [Scatter([1], [2], "point"), Stem([2], [1], "stem"), Area([0, 1], [1, 2], "area")]
panels = [Plot(marks, description="A <curve>."), Plot([HeatMap([[1, -1], [0, 2]], "heat")])]
panels += [Note("Steep.", "warning"), Readout({"Mean": 1.5}, remarks={"Mean": "so far"})]
panels += [Plot([Annotation(0, 0, "a")], aspect="equal", title="T"), Audio([0, 1], 8000)]
panels += [Table("Squares", ["x", "y"], [[2, 4]], folded=False)]
"""
    exec(code, names := {})
    body, _, _ = baking(cell(code + "panels"))
    for panel in names["panels"]:
        drawn = panel.still(downloads=False) if panel.is_drawing else panel.html()
        assert parsed(drawn) in parsed(body)


def parsed(markup):
    parts, parser = [], HTMLParser()
    parser.handle_starttag = lambda *tag: parts.append(repr(tag))
    parser.handle_data = parts.append
    parser.feed(markup)
    return "".join(parts)


def test_a_mistyped_tag_is_named(baking):
    _, problems, _ = baking(cell(":tags: [remove-cel]", "answer = 42"), cell(":tags: wide", "1"))
    assert_problems(problems, "`remove-cel`.*did you mean `remove-cell`", "`wide` has no effect")


def test_cells_share_one_python(baking):
    body, problems, _ = baking(
        cell("rate = 0.1", "def grow(x):", "    return x * (1 + rate)"),
        cell("rate = 0.5"),
        cell("print(grow(100))"),
        cell("from decimal import getcontext", "getcontext().prec = 4"),
        cell("from decimal import Decimal", "print(Decimal(1) / 3)"),
        cell("import numpy as np", "a = np.random.default_rng().integers(1000); print(a)"),
        cell("import numpy as np", "b = np.random.default_rng().integers(1000); print(b)"),
        cell("print(a, b)"),
    )
    grown, third, a, b, both = outputs(body)
    assert (problems, grown, third, both) == ([], "150.0", "0.3333", f"{a} {b}") and a != b


def test_a_baked_output_follows_an_edit_to_the_cell_that_wrote_its_file(baking):
    for values, total in (("10, 20, 30", "60"), ("1, 2", "3")):
        save = cell("import numpy as np", f"np.save('weights', np.array([{values}]))")
        body, _, _ = baking(save, cell("print(np.load('weights.npy').sum())"))
        assert outputs(body) == [total]


@pytest.mark.parametrize("seed", range(3))
def test_random_programs_print_what_plain_python_prints(baking, seed):
    cells = random_cells(random.Random(seed), 40)
    body, problems, _ = baking(page_of(cells))
    assert problems == []
    assert list(map(html.unescape, outputs(body))) == [t.strip() for t in plain_python(cells)[1:]]


def test_what_is_published_grows_in_step_with_the_cells(baking):
    def size(count):
        body, _, baked = baking(cell("x = 0"), *[cell("x = x + 1", "x")] * count)
        assert outputs(body)[-1] == str(count)
        goldens = [unpacked(golden.path, golden.data) for golden in baked.goldens]
        parts = [body, *goldens, *baked.scripts.values()]
        return sum(map(len, parts + [a.data for a in baked.assets if "/cells." in a.path]))

    assert size(400) < 4.1 * size(100)


def unpacked(name, data):
    if name.endswith(".zip"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        return b"".join(map(archive.read, archive.namelist()))
    return lzma.decompress(data) if name.endswith(".xz") else data


def test_removed_output_unneeded_code_and_local_paths_are_in_no_file(write_project, tmp_path):
    blocks = [
        cell(":tags: [remove-cell]", "answer = 'NEEDED'", "print('SECRET' + 'CELL')"),
        cell(":tags: [remove-output]", "print('SECRET' + 'OUTPUT')"),
        cell(":tags: [remove-stdout]", "print('SECRET' + 'STDOUT')", "1"),
        cell(":tags: [remove-stderr]", "import warnings", "warnings.warn('SECRET' + 'WARNING')"),
        cell(":tags: [remove-cell, skip-execution]", "print('SECRETSKIP')"),
        cell(":tags: [remove-input, skip-execution]", "print('SECRETUNRUN')"),
        cell(":tags: [raises-exception]", "from numpy import nothing"),
        cell("import json, sys, numpy as np", "np.mean([])", "np, json, sys.path, sys.executable"),
        cell(":tags: [remove-input]", "print(len(open('data/key.txt').read() + 'SECRETINPUT'))"),
        cell(":tags: [remove-input, raises-exception]", "'SECRETLINE' / 2"),
        cell(":tags: [remove-input]", "display({'text/latex': 'x % SECRETTEX'}, raw=True)"),
        cell(":tags: [remove-cell]", "last = 'SECRETLAST'"),
    ]
    project = write_project({"index.md": "".join(blocks), "data/key.txt": "SECRETFILE"})
    built = build(project, tmp_path, strict=True)
    assert built.notes == ["Publishing removed code, since the page needs it to run: index.md:1"]
    assert "<samp>21\n" in built.page.read_text() and "NEEDED" in built.page.read_text()
    private = "|".join(map(re.escape, [sys.prefix, sys.base_prefix, str(ROOT), str(project)]))
    for file in filter(Path.is_file, tmp_path.rglob("*")):
        text = unpacked(file.name, file.read_bytes()).decode(errors="replace")
        assert not re.findall(rf"SECRET[A-Z]+|labpress-\w+/project|{private}", text), file


def test_a_notebook_for_another_tool_builds_though_a_cell_fails(baking):
    _, problems, baked = baking("---\nkernelspec: {name: python3}\n---\n", cell("1 / 0"))
    assert_problems(problems, ":5: warning.*ZeroDivision")
    assert not baked.live


def test_output_is_the_same_cold_warm_and_after_an_edit(baking, monkeypatch, tmp_path):
    first = cell("import numpy as np", "rng = np.random.default_rng()", "rng.random(), {'a', 'b'}")
    cells = [first, cell("rng.random(), rng"), cell("import time", "time.time_ns()")]
    results = []
    a, b = cache_of_tools(tmp_path / "a"), cache_of_tools(tmp_path / "b")
    for folder, earlier in ((a, []), (a, []), (b, [first, cell("rng.random(9)")])):
        monkeypatch.setenv("LABPRESS_CACHE", folder)
        baking(*earlier)
        body, problems, baked = baking(*cells)
        results.append((body, baked.goldens[0].path))
        assert_problems(problems, "warning.*changes with each run")
    assert len(set(results)) == 1 and len(outputs(body)) == 2


def test_each_script_of_the_download_runs_alone(baking, tmp_path):
    _, _, baked = baking(
        cell(":tags: [raises-exception]", "a = 2", "1 / 0"), cell("display(a + 1)")
    )
    for name, script in baked.scripts.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(script)
    command = [sys.executable, "-m", "cells.cell_02"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "3\n"


RIGHT, WRONG = block("{check:right}", "Yes"), block("{check:wrong}", "No", "", "Because.")
STARTER, SOLUTION = block("{check:starter}", "a = 0"), block("{check:solution}", "a = 1")
TESTS = block("{check:tests}", "assert a == 1, 'Make it one.'")


def task(solution, test="assert state.rate > 0.1, 'Higher.'", lab="interest"):
    return block(f"{{check:lab}} {lab}", f":solution: {solution}", test)


FAULTY = {
    "needs feedback": [RIGHT, block("{check:wrong}", "No")],
    "needs {check:right}": [WRONG, WRONG],
    "first paragraph": [RIGHT, block("{check:wrong} No", "Because.")],
    "exactly one {check:tests}": [STARTER, SOLUTION],
    "cannot have a {check:right}": [block("{check:number} 1"), RIGHT],
    "cannot be a prediction": [":predict:\n", block("{check:number} 1")],
    "finite number: NameError": [block("{check:number} unknown")],
    "finite number: it is nan": [block("{check:number} np.nan")],
    "finite number: it is True": [block("{check:number} 1 > 0")],
    "tolerance": [block("{check:number} 1", ":tolerance: -1")],
    "counts as the right one": [block("{check:number} 100.0"), block("{check:wrong} 101", "No.")],
    "starter passes": [block("{check:starter}", "a = 1"), TESTS, SOLUTION],
    "fails this test: Make it one": [STARTER, TESTS, block("{check:solution}", "a = 2")],
    "solution failed: NameError": [STARTER, TESTS, block("{check:solution}", "a = b")],
    "No module named 'jinja2'": [STARTER, TESTS, block("{check:solution}", "import jinja2")],
    "solution fails: Higher": [task('{"rate": 0.1}')],
    "opening state passes": [task('{"rate": 0.2}', "assert True")],
    "with the solution.*0.2": [task('{"rate": 5}')],
    "has no 'balanse'": [task("{}", "assert result.balanse")],
    "no lab": [task("{}", lab="absent")],
}


def test_one_run_reports_every_faulty_checkpoint(baking):
    faulty = [checkpoint(*parts) for parts in FAULTY.values()]
    _, problems, _ = baking(block("{lab} interest"), *faulty, RIGHT)
    assert_problems(problems, *(f"error.*{fault}" for fault in FAULTY), "belongs directly in")


@pytest.mark.parametrize(
    ("answer", "low", "high", "shown"),
    [
        (["np.int64(-7)"], -7, -7, "−7"),
        (["third"], 0.33, 0.336666666666667, "0.3333 (to within 1%)"),
        (
            ["third", ":tolerance: 1e-7"],
            0.333333233333,
            0.333333433333,
            "0.3333333 (to within 1e-7)",
        ),
        (["-2e-9", ":tolerance: 50%"], -3e-9, -1e-9, "−2×10⁻⁹ (to within 50%)"),
    ],
)
def test_numbers_come_from_python_and_need_no_runtime(baking, answer, low, high, shown):
    number = block(f"{{check:number}} {answer[0]}", *answer[1:])
    body, problems, baked = baking(block("{setup}", "third = 1 / 3"), checkpoint(number))
    accepted = re.search('data-range="(.*?)"', body)[1].split()
    assert list(map(float, accepted)) == pytest.approx([low, high], rel=1e-11, abs=0)
    assert f"Answer: {shown}<" in body and problems == [] and not baked.live


def test_a_baked_picture_has_no_metadata(baking):
    svg = '<svg xmlns="http://www.w3.org/2000/svg"><!-- SECRET --><g/></svg>\n'
    jpeg = b"\xff\xd8\xff\xfe\0\x08SECRET\xff\xd9"
    shows = [f"display({{'image/svg+xml': {svg!r}}}, {{'image/jpeg': {jpeg!r}}}, raw=True)"]
    body, _, _ = baking(cell(":tags: [remove-input]", *shows))
    pictures = [urlopen(address).read() for address in re.findall('src="(data:.*?)"', body)]
    assert pictures == [b'<svg xmlns="http://www.w3.org/2000/svg"><g /></svg>', b"\xff\xd8\xff\xd9"]
