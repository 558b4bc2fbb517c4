"""A warm run equals a cold one after each kind of edit, and does only the work that is new."""

import shutil
from pathlib import Path

import pytest

from builder import toolchain
from builder.render import katex

SAMPLE = Path(__file__).with_name("sample")
EDITS = [
    ("index.md", "Stand clear.", "Stand back, Poincaré—now."),
    ("index.md", r"\mathbb{R}", r"\mathbb{Q}"),
    ("index.md", "(motion)=", "$$\\newcommand{\\ell}{L} z$$ (earlier)\n\n(motion)="),
    ("index.md", "smartquotes: true", "smartquotes: false"),
    ("period.py", "    return 2 * math.pi", "\n    return math.tau"),
    ("works.bib", "1976", "1960"),
    ("pendulum.svg", 'r="12"', 'r="9"'),
]


def outcome(converted):
    page = converted.page
    return page.body, page.font_css, [asset.path for asset in page.assets], converted.problems


def edit(folder, name, old, new):
    text = (folder / name).read_text(encoding="utf-8")
    assert old in text
    (folder / name).write_text(text.replace(old, new), encoding="utf-8")


@pytest.fixture
def sample(convert, tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "warm")
    assert convert(folder).problems == []
    return folder


def test_warm_equals_cold(convert, sample, tmp_path, monkeypatch):
    warm = outcome(convert(sample))
    for change in EDITS:
        edit(sample, *change)
        before, warm = warm, outcome(convert(sample))
        assert warm != before, change
    installed = toolchain.node_modules()
    monkeypatch.setattr("builder.making.npm._kept", lambda _: installed.parent)
    monkeypatch.setenv("LABPRESS_CACHE", str(tmp_path / "empty"))
    assert warm == outcome(convert(sample))


def test_node_gets_the_new_formulas_in_one_call(convert, sample, monkeypatch):
    calls = []
    monkeypatch.setattr(
        katex, "ask_node", lambda *args: calls.append(args[1]) or toolchain.ask_node(*args)
    )
    edit(sample, "index.md", "Stand clear.", "$p$ and $q$")
    convert(sample)
    assert [call.count('"tex"') for call in calls] == [2]


def test_a_prose_edit_needs_no_heavy_library(labpress, sample, tmp_path):
    assert labpress("build", sample, "-o", tmp_path / "site").returncode == 0
    edit(sample, *EDITS[0])
    built = labpress("build", sample, "-o", tmp_path / "site", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in built.stderr.splitlines()}
    assert "markdown_it" in imported
    assert imported.isdisjoint({"fontTools", "pybtex", "pylatexenc", "pygments", "numpy"})
