"""Cells that cannot run in a page, the files beside a notebook, and how often its cells run."""

import html
import json
import random
import re
import struct
import zlib
from base64 import b64encode

import pytest

from builder.build import build
from builder.execute import process
from tests.leaks import texts_in
from tests.notebooks import code, display, notebook, stream

ABSENT = "import absent_library"


@pytest.fixture
def publish(write_project, tmp_path):
    """Gives the build, and the text of the page's outputs."""

    def publish(*cells, files=(), project=None):
        project = project or write_project(dict(files))
        cells = [code(cell) if isinstance(cell, str) else cell for cell in cells]
        (project / "n.ipynb").write_bytes(notebook(*cells))
        built = build(project / "n.ipynb", tmp_path / "site")
        shown = re.findall("<samp>(.*?)</samp>", built.page.read_text(), re.DOTALL)
        return built, [html.unescape(text).strip() for text in shown]

    return publish


@pytest.fixture
def jobs(monkeypatch):
    """The jobs that really run."""
    ran, plain = [], process.run_job
    monkeypatch.setattr(process, "run_job", lambda *job: ran.append(job) or plain(*job))
    return ran


def error(name, text):
    return {"output_type": "error", "ename": name, "evalue": text, "traceback": []}


def test_a_stored_cell_shows_its_saved_output_and_the_cause_is_named_once(
    write_project, labpress, tmp_path
):
    table = display({"text/html": "<b onclick='steal()'>Saved</b><script>steal()</script>"})
    cells = [
        code("a = 2"),
        code(f"{ABSENT}\nmodel = absent_library.fit()", stream("from /home/ada/x.csv\n")),
        code("model.summary()", table),
        code(f"{ABSENT}\nmodel"),
        code("a + 1", stream("outdated")),
        code("a.gone", stream("as it once ran")),
        code("1 / 0", error("ZeroDivisionError", "old words")),
        code("!ls", stream("SECRET"), tags=["remove-output"]),
    ]
    project = write_project({"n.ipynb": notebook(*cells)})
    run = labpress("build", project / "n.ipynb", "-o", tmp_path, "--report", project / "r.json")
    module, attribute, shell = run.stderr.splitlines()
    assert re.search(r"cell 2:1: warning: this cell and 2 more.*absent_library.*--with", module)
    assert "AttributeError" in attribute and "no shell" in shell
    assert "Live cells: 3 of 8" in run.stdout
    page = {"source": "n.ipynb", "url": "index.html", "cells": 8, "live": 3}
    assert json.loads((project / "r.json").read_text()) == {"pages": [page]}
    text = (tmp_path / "index.html").read_text().partition("<main")[2]
    assert "<b>Saved</b>" in text and "from ~/x.csv" in text and "as it once ran" in text
    assert "It needs absent_library" in text and "division by zero" in text
    assert not re.search("steal|/ada|SECRET|>outdated|old words", text)
    assert len(re.findall(r'"cell-note">Not rerun', text)) == 3


def test_a_saved_picture_is_published_once_with_its_size_and_without_metadata(publish):
    def chunk(kind, data):
        return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)

    rows = b"".join(b"\0" + random.Random(n).randbytes(100) for n in range(60))
    parts = {b"IHDR": struct.pack(">IIB4x", 100, 60, 8), b"tEXt": b"Author\0SECRET-MARK"}
    parts |= {b"IDAT": zlib.compress(rows), b"IEND": b""}
    png = b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*part) for part in parts.items())
    saved = display({"image/png": b64encode(png).decode()}, {"image/png": {"width": 50}})
    page = publish(code(ABSENT, saved, mystnb={"image": {"alt": "Noise."}}))[0].page
    [tag] = re.findall("<img [^>]*>", page.read_text())
    [file] = page.parent.glob("assets/output.*.png")
    assert all(part in tag for part in ('alt="Noise."', 'width="50"', 'height="30"', file.name))
    assert b"SECRET-MARK" not in file.read_bytes() and b"IDAT" in file.read_bytes()


SKIPPED = {  # what comes before, what is skipped, and what would then print something untrue
    "rebound": ("x = 1", "x = 2", "x"),
    "alias": ("x = [1]; y = {'k': x}", "z = x.pop()", "y"),
    "view": ("x = np.zeros(3); y = x[1:]", "x += 1", "y"),
    "argument": ("x = np.zeros(3)", "absent_library.normalise(x)", "x"),
    "shuffled": ("x = np.arange(9)", "np.random.default_rng(1).shuffle(x)", "x"),
    "global": ("x = 1\ndef f():\n global x\n x = 2", "f()", "x"),
    "closure": ("x = []\ndef f(): x.append(1)", "f()", "x"),
    "generator": ("x = np.random.default_rng(1)", "y = x.random()", "x.random()"),
    "shared generator": ("np.random.seed(1)", "y = np.random.rand()", "np.random.rand()"),
    "helper": ("import helper", "helper.n = 2", "helper.n"),
    "helper's function": ("from helper import get, put", "put(2)", "get()"),
    "built-in": ("pass", "max = 3", "max"),
    "file": ("open('f.txt', 'w').close()", "open('f.txt', 'w').write('a')", "open('f.txt').read()"),
}


def test_no_cell_prints_what_a_skipped_one_would_have_changed(publish):
    cells = ["import numpy as np", "kept = np.arange(2)"]
    for before, skipped, after in SKIPPED.values():
        cells += [before + "\npass", f"{ABSENT}\n{skipped}", f"print({after})"]
    cells += ["x = 1", f"%%time\n{ABSENT}\nx = 2", "x", "x = 1", "x = 2\nprint x", "x"]
    cells += ["import seaborn\nseaborn.histplot(kept)\nprint(kept.sum())\nnp.random.seed(3)"]
    helper = {"helper.py": "n = 1\ndef get(): return n\ndef put(v):\n global n\n n = v"}
    _, shown = publish(*cells, "print(kept, np.random.randint(100))", files=helper)
    assert shown == ["[0 1] 24"]


def test_only_the_files_that_a_notebook_uses_are_published(publish, tmp_path):
    files = {"helper.py": "from tools.more import n", "tools/more.py": "n = 4", "in/a b.csv": "7"}
    files |= dict.fromkeys(["marks.csv", "exam.py", ".env", "other.ipynb"], "'SECRET-MARK'")
    files |= dict.fromkeys(["figures/old.txt", "last.txt", "random.py"], "'SECRET-MARK'")
    files |= {"old/.labpress.json": "{}", "old/index.html": "", "big.bin": bytes(15_000_001)}
    built, shown = publish(
        "import helper\nprint(helper.n, open('in/a b.csv').read())",
        "open('figures/new.txt', 'w').write('abc')",
        *(f"open({name!r})" for name in (".env", "other.ipynb", "old/index.html", "big.bin")),
        "%%writefile made.py\nn = 5",
        "import made\nmade.n",
        code("len(open('last.txt').read())", tags=["remove-input"]),
        files=files,
    )
    assert shown == ["4 7", "3", "Writing made.py", "5", "13"]
    assert built.notes == [
        "Publishing these files of yours: figures/.keep, helper.py, in/a b.csv, tools/more.py"
    ]
    assert "big.bin is larger than 15 MB" in built.warnings[-1].message
    assert b"SECRET-MARK" not in b"".join(texts_in(tmp_path))


def test_a_missing_file_is_blamed_on_a_stored_cell_only_if_that_might_have_made_it(publish):
    cells = [f"{ABSENT}\nabsent_library.save('a.csv')", "open('a.csv')", "open('b.csv')"]
    made, lost = publish(*cells)[0].warnings
    assert "and 1 more" in made.message and "'b.csv'; put the file" in lost.message


@pytest.mark.parametrize(("mark", "live"), [("_quarto.yml", 1), ("notes.txt", 0)])
def test_files_above_a_notebook_are_in_reach_only_inside_a_course(
    write_project, tmp_path, mark, live
):
    cells = [code("open('../data/a.csv').read()"), code("open('../../outside.csv').read()")]
    files = {"course/week/n.ipynb": notebook(*cells), "course/data/a.csv": "7"}
    project = write_project(files | {f"course/{mark}": "", "outside.csv": "SECRET-MARK"})
    built = build(project / "course/week/n.ipynb", tmp_path)
    assert built.pages[0].live == live and len(built.warnings) == 2 - live
    assert built.notes == ["Publishing these files of yours: data/a.csv"] * live
    assert b"SECRET-MARK" not in b"".join(texts_in(tmp_path))


def test_a_markdown_chapter_has_no_files_but_its_own(write_project, tmp_path):
    text = "```{code-cell} python\nopen('marks.csv')\n```"
    with pytest.raises(Exception, match="FileNotFoundError"):
        build(write_project({"index.md": text, "marks.csv": ""}), tmp_path)


def test_cells_run_once_and_again_only_when_what_they_use_changes(publish, write_project, jobs):
    project = write_project({"a.txt": "1"})
    cells = [
        "%matplotlib inline\n%xmode Minimal\n%config InlineBackend.figure_format = 'retina'",
        "import numpy as np\nnp.random.seed(3)\n%timeit np.random.rand()",
        "%timeit -n 100000000 -r 50 sum(range(99))",
        "%time print(open('a.txt').read(), np.random.randint(100))",
        f"# {project}\n{ABSENT}",
    ]
    built, shown = publish(*cells, project=project)
    assert len(jobs) == 1 and built.pages[0].live == 4 and len(built.warnings) == 1
    assert "per loop" in shown[1] and "per loop" in shown[2] and shown[3].startswith("1 24\nCPU")
    (project / "unrelated.csv").write_text("")
    assert publish(*cells, project=project)[1] == shown and len(jobs) == 1
    (project / "a.txt").write_text("2")
    assert publish(*cells, project=project)[1][3].startswith("2 24") and len(jobs) == 2


def test_a_notebooks_clock_is_still_not_baked(publish):
    built, shown = publish("import time\ntime.time_ns()", "1")
    assert shown == ["1"] and "changes with each run" in built.warnings[0].message
