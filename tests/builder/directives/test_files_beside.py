"""The files beside a notebook: which its cells can use, and which are published."""

import pytest

from builder.build import build
from builder.execute import beside
from tests.leaks import texts_in
from tests.notebooks import ABSENT, code, notebook


def test_code_that_looks_where_files_are_kept_from_it_is_warned(publish, monkeypatch):
    monkeypatch.setattr(beside, "MOST_FILES", 9)
    files = dict.fromkeys(["a/1.csv", "b/1.csv", *(f"c/{n}.csv" for n in range(9))], "1")
    files |= {"a/.hidden": "1", "b/big.csv": bytes(15_000_001)}
    listing = "import glob\n[len([*map(open, glob.glob(f'{f}/*.csv'))]) for f in 'abc']"
    built, _ = publish(listing, files=files)
    assert [each.message.partition(",")[0] for each in built.warnings] == [
        "code does not find b/big.csv",
        "code does not find c/2.csv",
    ]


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
    assert "'.env'; hidden files are kept" in built.warnings[0].message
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


def test_a_file_that_is_looked_for_and_then_replaced_is_not_missed(publish):
    cell = "import os\nif os.path.exists('a.txt'): open('a.txt', 'w').close()"
    built, _ = publish(cell, files={"a.txt": "old"})
    assert (built.warnings, built.notes) == ([], [])


def test_a_markdown_chapter_has_no_files_but_its_own(write_project, tmp_path):
    text = "```{code-cell} python\nopen('marks.csv')\n```"
    with pytest.raises(Exception, match="FileNotFoundError"):
        build(write_project({"index.md": text, "marks.csv": ""}), tmp_path)
