"""Cells that cannot run in a page."""

import json
import random
import re
import struct
import zlib
from base64 import b64encode

import pytest

from builder.build import build
from builder.problems import BuildError
from tests.leaks import texts_in
from tests.notebooks import ABSENT, code, display, notebook, stream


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
    module, outdated, attribute, shell = run.stderr.splitlines()
    assert re.search(r"cell 2:1: note: this cell and 2 more.*absent_library.*--with", module)
    assert "cell 5:1: note: this cell prints other numbers" in outdated
    assert "AttributeError" in attribute and "no shell" in shell
    assert "Live cells: 3 of 8" in run.stdout
    page = {"source": "n.ipynb", "url": "index.html", "cells": 8, "live": 3}
    assert json.loads((project / "r.json").read_text()) == {"pages": [page]}
    text = (tmp_path / "index.html").read_text().partition("<main")[2]
    assert "<b>Saved</b>" in text and "from ~/x.csv" in text and "as it once ran" in text
    assert "It needs absent_library" in text and "division by zero" in text
    assert not re.search("steal|/ada|SECRET|>outdated|old words", text)
    assert len(re.findall(r'"cell-note">Not rerun', text)) == 3


def test_a_strict_build_accepts_what_cannot_run_here_but_no_mistake(write_project, tmp_path):
    def build_strictly(*cells):
        project = write_project({"n.ipynb": notebook(*cells)})
        return build(project / "n.ipynb", tmp_path, strict=True)

    sound = [code(ABSENT), code("absent_library.n", stream("7")), code("!ls")]
    built = build_strictly(*sound, code("(1).gone", stream("as it once ran")))
    assert [problem.severity for problem in built.warnings] == ["note"] * 3
    for mistake in ("import nmupy", "prnt(1)", "%tiem 1"):
        with pytest.raises(BuildError, match=r"cell 4:1: error: this cell is shown but not run"):
            build_strictly(*sound, code(mistake))


def test_a_missing_librarys_setting_is_noticed_from_the_saved_output(publish):
    built, _ = publish(
        code("import numpy as np\nprint(1)", stream("2")),  # no library is to blame yet
        ABSENT,
        code("print(np.array([1 / 3]))", stream("[0.33]\n")),
        code("np.float64(0.5)", display({"text/plain": "0.5"})),
    )
    _, unlike = built.warnings
    assert str(unlike).startswith("n.ipynb:cell 3:1: note: this cell prints other numbers")
    assert built.page.read_text().count('"cell-note">The author’s notebook shows other') == 1


@pytest.mark.parametrize(
    ("printing", "saved"),
    [
        ("import random\nprint(random.random())", "0.25"),
        ("x = np.random.rand()\nnp.random.seed(1)\nprint(x)", "0.25"),
        ("print(np.random.default_rng().random())", "0.25"),
        ("np.arange(2000)", "array([   0,    1,    2, ..., 1997, 1998, 1999])"),
        ("print(0.1 + 0.2 - 0.3, np.float32(1) / 3)", "1.1102230246251565e-16 0.3333333"),
        ("print('Index([1])')", "Int64Index([1])"),
    ],
)
def test_chance_rounding_and_versions_are_not_blamed_on_a_missing_library(publish, printing, saved):
    built, _ = publish("import numpy as np", ABSENT, code(printing, stream(saved)))
    assert ["other numbers" in problem.message for problem in built.warnings] == [False]


def test_seeded_numbers_are_compared_with_the_saved_ones(publish):
    drawing = "np.random.seed(1)\nprint(np.random.rand(), np.random.default_rng(1).random())"
    built, _ = publish("import numpy as np", ABSENT, code(drawing, stream("0.42 0.51")))
    assert "other numbers" in built.warnings[1].message


def test_an_output_that_shows_no_environment_is_kept(publish):
    lines = ["env", "echo = 7 % 2", "!echo 100% done", "%env DEVICE=0"]
    cells = [code(f"{ABSENT}\n{line}", stream("kept")) for line in lines]
    _, shown = publish(*cells, code(ABSENT, stream("PATH: /content/data")))
    assert shown == [*["kept"] * len(lines), "PATH: /content/data"]


def test_the_saved_environment_of_the_author_is_not_published(publish, tmp_path):
    showing = ["!env", "!printenv KEY", "!echo $KEY", "%env KEY", "%%bash\nset | sort"]
    showing += [f"{ABSENT}\n%env COPY=$key", "!echo %KEY%", "%%sh\ncd data\n  echo $KEY"]
    showing += ["import os\nos.environ['KEY']", f"{ABSENT}\nprint(os.getenv('KEY'))"]
    cells = [code(each, stream("SECRET-MARK")) for each in showing]
    cells += [code("!./report.sh", stream("KEY=SECRET-MARK\nPATH=/usr/bin"))]
    _, shown = publish(*cells, code(f"os.environ['A'] = 'b'\n{ABSENT}", stream("kept")))
    assert shown == ["kept"] and b"SECRET-MARK" not in b"".join(texts_in(tmp_path))


def catching(attempt):
    return f"try:\n    n = {attempt}\nexcept Exception:\n    n = 0"


def test_a_cell_that_catches_what_fails_only_here_is_named_and_its_numbers_compared(publish):
    alike = ["unicode", "open('none.txt')", "__import__('google.colab')", "1 / 0"]
    unlike = {
        "__import__('absent_library')": "there is no module absent_library",
        "input()": "input() cannot ask",
        "open('big.csv')": "big.csv is larger than 15 MB",
        "prices": "prices would come from a cell that is not run",
    }
    cells = [code(catching(each) + "\nprint(n)", stream("7")) for each in alike]
    cells += [*map(catching, unlike), code("print(n)", stream("7")), "prices = input()"]
    built, _ = publish(*cells, files={"big.csv": bytes(15_000_001)})
    notes = {each.location.cell: each.message for each in built.warnings}
    assert [*notes] == [5, 6, 7, 8, 9, 10]
    assert all(words in notes[place] for place, words in enumerate(unlike.values(), 5))
    assert notes[9].endswith("because the one at n.ipynb:cell 5:1 catches an error")
    assert (
        len(re.findall(">The author’s notebook[^<]*goes on without", built.page.read_text())) == 1
    )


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
    "loop variable": ("x = [[1], [2]]", "for row in x: row.append(0)", "x"),
    "zipped": ("x = np.zeros((2, 2))", "for n, row in enumerate(x): row += n", "x"),
    "new alias": ("x = [1]", "y = x\ny.append(2)", "x"),
    "looked up": ("x = {'k': []}", "x.get('k').append(1)", "x"),
    "in a list": ("x = np.zeros(3)", "absent_library.normalise({'a': [x]})", "x"),
    "new function": ("x = []", "def g(): x.append(1)\ng()", "x"),
    "new global": ("x = 1", "def g():\n global x\n x = 2\ng()", "x"),
    "method": ("x = []\nclass C:\n def m(self): x.append(1)\nc = C()", "c.m()", "x"),
    "class": ("class C: n = 1\nc = C()", "C.n = 2", "c.n"),
    "bound": ("x = []; add = x.append", "add(1)", "x"),
    "enclosed": ("f = (lambda seen: lambda: seen.append(1) or seen)([])", "f()", "f()"),
    "iterator": ("x = iter('abc')", "y = list(x)", "list(x)"),
    "last value": ("last = 1\nlast", "2", "_"),
    "script": ("x = 1", "%run script.py", "x"),
    "drawing function": ("np.random.seed(1)\ndef f(): return np.random.rand()", "f()", "f()"),
    "drawing library": ("np.random.seed(1)", "absent_library.split(3)", "np.random.rand()"),
    "other seed": ("np.random.seed(1)", "np.random.rand()", "random.seed(1) or np.random.rand()"),
    "lost seed": ("random.seed()", "random.seed(absent_library.n)", "random.random()"),
    "named file": (
        "p = 'g h.txt'; open(p, 'w').close()",
        "open(p, 'a').write('a')",
        "open(p).read()",
    ),
    "saving function": (
        "def f(s): open('i.txt', 'w').write(s)\nf('a')",
        "f('b')",
        "open('i.txt').read()",
    ),
    "bare name": ("np.save('j', 1)", "np.save('j', 2)", "np.load('j.npy')"),
    "file": ("open('f.txt', 'w').close()", "open('f.txt', 'w').write('a')", "open('f.txt').read()"),
}


def test_no_cell_prints_what_a_skipped_one_would_have_changed(publish):
    cells = ["import numpy as np, random", "kept = np.arange(2)"]
    for before, skipped, after in SKIPPED.values():
        cells += [before + "\npass" * (after != "_"), f"{ABSENT}\n{skipped}", f"print({after})"]
    cells += ["x = 1", f"%%time\n{ABSENT}\nx = 2", "x", "x = 1", "x = 2\nprint x", "x"]
    cells += ["import seaborn\nseaborn.histplot(kept)\nprint(kept.sum())\nnp.random.seed(3)"]
    helper = {"helper.py": "n = 1\ndef get(): return n\ndef put(v):\n global n\n n = v"}
    cells += ["print(kept, np.random.randint(100))"]
    cells += ["from math import sin", "from absent_library import *", "sin(0)"]
    _, shown = publish(*cells, files=helper | {"script.py": "x = 2"})
    assert shown == ["1", "[0 1] 24"]  # the first is that of "last value"


def test_a_leave_to_fail_does_not_cover_what_fails_only_here(publish):
    failing = [f"{ABSENT}\nx = 2", "print(x)", "1 / 0"]
    built, shown = publish("x = 1", *(f"#| error: true\n{cell}" for cell in failing), "typo")
    assert len(shown) == 1 and shown[0].endswith("division by zero") and built.pages[0].live == 2
    absent, typo = (warning.message for warning in built.warnings)
    assert "1 more" in absent and "'typo' is not defined" in typo and "mend it" in typo


def test_installing_does_nothing_and_the_import_tells_what_is_missing(publish):
    cells = ["%pip install -q numpy", "!pip install absent_library", ABSENT]
    cells += ["!pip install a; ls", "import json.gone", "%cd -q sub\nimport near\nnear.n"]
    built, shown = publish(*cells, files={"sub/near.py": "n = 5"})
    assert shown == ["Nothing is installed here: the page comes with its packages."] * 2 + ["5"]
    absent, shell, part = (warning.message for warning in built.warnings)
    assert "--with" in absent and "no shell" in shell and "json has no such part" in part
    assert 'data-seconds="600"' in built.page.read_text()  # a slow cell is as live as any


def test_an_output_that_needs_a_script_or_another_site_leaves_no_blank(publish):
    last = b64encode(b'<svg xmlns="http://www.w3.org/2000/svg" id="last"/>').decode()
    frames = enumerate(["AAAA", f"{last[:8]}\\\n{last[8:]}"])
    film = "".join(f'frames[{n}] = "data:image/svg+xml;base64,{data}"' for n, data in frames)
    built, _ = publish(
        "from IPython.display import *\nIFrame('https://www.youtube.com/embed/abc', 4, 3)",
        "Image(url='https://example.org/a.png')",
        "Image(url='dot.svg')",
        "HTML('<div id=a></div><script>draw()</script>')",
        code(ABSENT, display({"text/html": f"<button>Loop</button><script>{film}</script>"})),
        files={"dot.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>'},
    )
    text = built.page.read_text().partition("<main")[2]
    links = ["https://www.youtube.com/watch?v=abc", "https://example.org/a.png"]
    assert re.findall('<a href="(https[^"]*)', text)[:2] == links
    assert 'src="data:image/svg+xml;base64,' in text and "needs a script" in text
    assert last[:40] in text and "The last frame" in text and "Loop" not in text
