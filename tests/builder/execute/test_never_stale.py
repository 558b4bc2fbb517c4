"""A warm build equals a cold one, whatever the author's code does."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from builder import cache, fingerprints
from builder.build import build
from builder.execute import executor, process
from builder.execute.inputs import HOME
from builder.problems import BuildError
from tests.folders import contents
from tests.labs import SHARE_LAB

FALL = """\
from dataclasses import dataclass
from lab_core.kit import Lab, Readout, number
G = 9.81
@dataclass(frozen=True)
class State:
    t: float = number(1, 0, 5)
def compute(state):
    return {"speed": G * state.t}
lab = Lab(title="Fall", state=State, compute=compute, view=lambda _, result: Readout(result))
"""


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.fixture
def text_of(tmp_path):
    """Builds a project, and gives its page's text."""

    def text_of(project):
        page = build(project, tmp_path / "site", strict=True).page.read_text(encoding="utf-8")
        return " ".join(re.sub("<[^>]*>", " ", page.partition("<article")[2]).split())

    return text_of


@pytest.fixture
def runs(monkeypatch):
    """The tasks that were run and not recalled."""
    tasks, run_job = [], process.run_job
    monkeypatch.setattr(process, "run_job", lambda *job: tasks.append(job[0]) or run_job(*job))
    return tasks


def test_a_patch_in_setup_goes_with_its_block_and_never_reaches_the_lab(write_project, text_of):
    patch = "```{setup}\nimport labs.fall\nlabs.fall.G = 1.62\n```\n"
    prose = 'Speed {eval}`run("fall").speed`, {claim}`below 2 <run("fall").speed < 2>`.'
    figure = "```{lab-figure} fall\n```\n"
    project = write_project({"index.md": patch + figure + prose, "labs/fall.py": FALL})
    assert re.search("speed 9.81 .* Speed 1.62", text_of(project))
    edit(project / "index.md", patch, "")
    with pytest.raises(BuildError, match=r"does not hold.* is 9\.81"):
        text_of(project)


@pytest.mark.parametrize(
    "importing",
    [
        "from labs import (  # shared values (SI units)\n    constants,\n)",
        "constants = __import__('la' + 'bs.constants', fromlist=['G'])",
    ],
)
def test_an_edit_to_an_imported_module_is_seen(write_project, text_of, importing):
    lab = FALL.replace("G = 9.81", f"{importing}\nG = constants.G")
    text = '```{lab-figure} fall\n```\n{claim}`over 9 <run("fall").speed > 9>`.'
    project = write_project(
        {"index.md": text, "labs/fall.py": lab, "labs/constants.py": "G = 9.81"}
    )
    assert "9.81" in text_of(project)
    edit(project / "labs/constants.py", "9.81", "1.62")
    with pytest.raises(BuildError, match=r"does not hold.* is 1\.62"):
        text_of(project)


def test_one_labs_patch_never_reaches_another(write_project, text_of):
    moon = "import labs.fall\nlabs.fall.G = 1.62\nlab = labs.fall.lab"
    text = "```{lab-figure} moon\n```\n```{lab-figure} fall\n```"
    project = write_project({"index.md": text, "labs/fall.py": FALL, "labs/moon.py": moon})
    assert re.findall(r"speed (\S+)", text_of(project)) == ["1.62", "9.81"]


def set_variable(_project, _outside, value):
    os.environ["LABPRESS_TEST_VALUE"] = str(value)


def write_inside(project, _outside, value):
    (project / "data/value.txt").write_text(str(value))
    (project / "data/sized.txt").write_text("x" * value)


def write_outside(_project, outside, value):
    (outside / "value.txt").write_text(str(value))
    (outside / "elsewhere.py").write_text(f"VALUE = {value}" + "\n" * value)


def add_files(project, outside, value):
    for folder in (project / "data", outside):
        for number in range(value):
            (folder / f"{number}.csv").touch()
    (project / f"data/{value}").mkdir()
    (project / f"data/{value}/inner.txt").touch()


def write_database(project, _outside, value):
    with closing(sqlite3.connect(project / "data/value.db")) as database:
        database.execute(f"pragma user_version = {value}")


SOURCES = [
    (set_variable, "os.environ['LABPRESS_TEST_VALUE']"),
    (set_variable, "dict(os.environ)['LABPRESS_TEST_VALUE']"),
    (set_variable, "int(os.environb[b'LABPRESS_TEST_VALUE'])"),
    (set_variable, "int(subprocess.getoutput('echo $LABPRESS_TEST_VALUE'))"),
    (write_inside, "int(np.loadtxt('da' + 'ta/value.txt'))"),
    (write_inside, "os.chdir('data') or open('../data/value.txt').read()"),
    (write_inside, "os.rename('data/value.txt', 'moved') or open('moved').read()"),
    (write_inside, "os.path.getsize('data/sized.txt')"),
    (
        write_database,
        "sqlite3.connect('file:data/value.db?mode=ro', uri=True).execute(ASK).fetchone()[0]",
    ),
    (write_outside, "open(OUTSIDE + '/value.txt').read()"),
    (write_outside, "sys.path.append(OUTSIDE) or __import__('elsewhere').VALUE"),
    (add_files, "len(glob.glob('data/*.csv'))"),
    (add_files, "len(os.listdir(OUTSIDE))"),
    (add_files, "len(list(pathlib.Path('data').glob('*/inner.txt')))"),
    (add_files, "1 + os.path.exists('data/1.csv')"),
    (
        write_database,
        "sqlite3.connect('data/value.db').execute(ASK).fetchone()[0]",
    ),
]


@pytest.mark.parametrize(("change", "expression"), SOURCES)
def test_a_value_follows_whatever_it_was_read_from(
    write_project, tmp_path_factory, text_of, monkeypatch, change, expression
):
    monkeypatch.setenv("LABPRESS_TEST_VALUE", "")
    outside = tmp_path_factory.mktemp("outside")
    setup = f"import glob, os, pathlib, sqlite3, subprocess, sys\nOUTSIDE = {str(outside)!r}"
    setup += "\nASK = 'pragma user_version'"
    text = f"```{{setup}}\n{setup}\n```\nIt is {{eval}}`{expression}`."
    project = write_project({"index.md": text, "data/other.txt": ""})
    for value in (1, 2):
        change(project, outside, value)
        assert f"It is {value}." in text_of(project).replace(" .", ".")


@pytest.mark.parametrize(
    ("expression", "afresh"),
    [
        ("__import__('time').time()", True),
        ("__import__('datetime').date.today()", True),
        ("__import__('datetime').datetime.now()", True),
        ("__import__('email.utils').utils.formatdate()", True),
        ("__import__('timeit').timeit('1', number=1)", True),
        ("np.datetime64('today')", True),
        ("__import__('uuid').uuid4()", True),
        ("__import__('datetime').date(2020, 1, 2).isoformat()", False),
        ("np.random.default_rng().normal() + np.linalg.det(np.eye(2))", False),
        ("__import__('pathlib').Path('data').resolve().name", False),
        ("__import__('tempfile').TemporaryFile().write(b'x')", False),
    ],
)
def test_code_is_run_afresh_just_if_it_reads_the_clock_or_the_like(
    write_project, text_of, runs, expression, afresh
):
    project = write_project({"index.md": f"{{eval}}`{expression}`"})
    text_of(project)
    runs.clear()
    text_of(project)
    assert bool(runs) == afresh


@pytest.mark.parametrize("impure", ["G.__imul__(2)[0]", "np.random.rand()"])
def test_a_lab_that_gives_two_results_for_one_state_is_refused(write_project, text_of, impure):
    lab = FALL.replace("G = 9.81", "import numpy as np\nG = np.ones(1)").replace(
        "G *", f"{impure} *"
    )
    project = write_project({"index.md": "```{lab-figure} fall\n```", "labs/fall.py": lab})
    with pytest.raises(BuildError, match="two results for one state"):
        text_of(project)


def test_code_that_writes_outside_the_project_does_so_each_time(write_project, tmp_path, text_of):
    project = write_project({"index.md": f"{{eval}}`open('{tmp_path}/log', 'a').write('x')`"})
    text_of(project), text_of(project)
    assert (tmp_path / "log").read_text() == "xx"


def test_only_what_used_an_edited_file_runs_again(write_project, text_of, runs, tmp_path):
    text = "```{lab-figure} fall\n```\n```{lab-figure} rise\n```\n{eval}`1 + 1` Words"
    files = {"labs/fall.py": FALL, "labs/rise.py": FALL, "data/unused.txt": "1"}
    project = write_project({"index.md": text, **files})
    text_of(project)
    runs.clear()
    edit(project / "index.md", "Words", "\n\nOther words")
    edit(project / "data/unused.txt", "1", "22")
    edit(project / "labs/rise.py", "G = 9.81", f"G = -9.81  # {tmp_path}")
    text_of(project)
    assert runs == ["labs:frames"]


def test_an_upgrade_of_any_library_ends_what_was_cached(tmp_path, monkeypatch):
    (tmp_path / "site-packages/pybtex-0.1.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    before = fingerprints.installed_versions.__wrapped__()
    (tmp_path / "site-packages/pybtex-0.1.dist-info").rename(
        tmp_path / "site-packages/pybtex-0.2.dist-info"
    )
    assert (upgraded := fingerprints.installed_versions.__wrapped__()) != before
    os.utime(tmp_path / "site-packages/pybtex-0.2.dist-info", (1, 1))  # installed again
    assert fingerprints.installed_versions.__wrapped__() != upgraded


def test_results_are_keyed_on_the_installed_versions(write_project, text_of, runs, monkeypatch):
    project = write_project({"index.md": "{eval}`6 * 7`"})
    text_of(project)
    runs.clear()
    monkeypatch.setattr(executor, "installed_versions", lambda: str(project))
    text_of(project)
    assert runs == ["prose:evaluate"]


def test_setup_runs_once_and_seeded_for_prose_and_checkpoints(write_project, tmp_path):
    setup = f"open('{tmp_path}/log', 'a').write('x')\n"
    setup += "n = int(np.random.default_rng().integers(100, 10**6))"
    setup += "\nn += __import__('random').Random().randrange(10**6)"
    point = ":::{checkpoint}\nWhat is twice {eval}`n`?\n\n```{check:number} 2 * n\n```\n:::"
    project = write_project({"index.md": f"```{{setup}}\n{setup}\n```\n\n{point}"})
    first, second = (build(project, tmp_path / "site").page.read_text() for _ in range(2))
    shown, answer = re.search(
        r"twice (\d+)\?.*checkpoint-answer\D*(\d+)", first, re.DOTALL
    ).groups()
    assert int(answer) == 2 * int(shown)
    assert first == second and (tmp_path / "log").read_text() == "xx"


EVERYTHING = r"""---
math: {'\R': '\mathbb{R}'}
---
Words $x^2 \R$ {eval}`run('share', n=3).share`

```{lab} share
:state: {"n": 1}
```

```{include} part.md
```

```{lab-figure} share
A caption that cites {eq}`sum`.
```

:::{checkpoint}
Which one?

```{check:right}
This one, by {eq}`sum`.
```

```{check:wrong}
That one.

It is not.
```
:::

$$a + b$$ (sum)

```{code-cell}
print(7 * 6)
```
"""
EDITS = {
    "prose": ("index.md", "Words", "Other words"),
    "lines": ("index.md", "Other words", "## Heading\n\nAbove\n\nOther words"),
    "heading": ("index.md", "## Heading", "## Heading\n\n## Second"),
    "setting": ("index.md", "math: {", "subtitle: Sums\nmath: {"),
    "caption": ("index.md", "A caption", "The caption"),
    "choice": ("index.md", "It is not", "No"),
    "equation number": ("index.md", "$$a + b$$", "$$a$$ (first)\n\n$$a + b$$"),
    "figure number": ("part.md", "Part", "Part\n\n```{figure}\nA\n\nB\n```"),
    "kernel": ("index.md", "math: {", "kernelspec: {language: R}\nmath: {"),
    "no kernel": ("index.md", "kernelspec: {language: R}\n", ""),
    "formula": ("index.md", "x^2", r"\beta^3"),
    "macro": ("index.md", "mathbb", "mathbf"),
    "value": ("index.md", "n=3", "n=4"),
    "state": ("index.md", '"n": 1', '"n": 5'),
    "cell": ("index.md", "7 * 6", "7 * 7"),
    "include": ("part.md", "Part", "Piece"),
    "lab": ("labs/share.py", "SCALE /", "2 * SCALE /"),
    "helper": ("labs/scale.py", "int(", "3 * int("),
    "data": ("data/six.txt", "6", "8"),
    "words": ("words.json", "Back", "Return"),
}


@pytest.fixture
def everything(write_project):
    return write_project(
        {
            "index.md": EVERYTHING,
            "part.md": "Part",
            "labs/share.py": "from labs.scale import SCALE\n" + SHARE_LAB.replace("6 /", "SCALE /"),
            "labs/scale.py": 'SCALE = int(open("data/six.txt").read())',
            "data/six.txt": "6",
            "words.json": '{"lab.reset": "Back"}',
        }
    )


def cache_of_tools(folder):
    """A cache with the downloads and what is made from them, and no page, formula or result."""
    folder.mkdir()
    for kind in ("npm", "wheels", "packs", "fonts"):
        (folder / kind).symlink_to(cache.cache_folder() / kind)
    return str(folder)


@pytest.mark.parametrize("half", [0, 1])
def test_a_warm_build_equals_a_cold_one_after_each_kind_of_edit(
    everything, tmp_path, monkeypatch, half
):
    """Each edit must change the site. A stale part would last, so the cold build comes last."""

    def built(name):
        return contents(build(everything, tmp_path / name).page.parent)

    warm = built("warm")
    for kind, (name, old, new) in list(EDITS.items())[10 * half : 10 * half + 10]:
        edit(everything / name, old, new)
        previous, warm = warm, built("warm")
        assert warm != previous, kind
    monkeypatch.setenv("LABPRESS_CACHE", cache_of_tools(tmp_path / "cache"))
    assert built("cold") == warm


def test_the_cache_holds_six_kinds_of_thing_and_any_may_be_dropped(
    everything, tmp_path, monkeypatch
):
    whole = contents(build(everything, tmp_path / "first").page.parent)
    monkeypatch.setenv("LABPRESS_CACHE", cache_of_tools(tmp_path / "cache"))
    build(everything, tmp_path / "first")
    kinds = sorted(folder.name for folder in (tmp_path / "cache").iterdir())
    assert " ".join(kinds) == "fonts formulas highlighted npm packs parsed results wheels"
    for kind in ("formulas", "highlighted", "parsed", "results"):
        shutil.rmtree(tmp_path / "cache" / kind)
        assert contents(build(everything, tmp_path / kind).page.parent) == whole


def test_a_prose_edit_runs_no_code_and_imports_no_heavy_library(everything, tmp_path):
    build(everything, tmp_path)
    edit(everything / "index.md", "Words", "A new line.\n\nWords")
    script = """if True:
        import pathlib, sys
        from builder.build import build
        build(*map(pathlib.Path, sys.argv[1:]))
        print(*{"builder.execute.process", "numpy", "IPython", "fontTools"} & {*sys.modules})
    """
    command = [sys.executable, "-c", script, everything, tmp_path]
    assert subprocess.check_output(command, cwd=HOME).strip() == b""
    assert "A new line." in (tmp_path / "index.html").read_text(encoding="utf-8")
