"""A notebook in, a live page, and the reader's own notebook out."""

import subprocess
import sys
from base64 import b64decode
from zipfile import ZipFile

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.authoring import serving
from tests.leaks import texts_in
from tests.notebooks import code, markdown, notebook, stream

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"><!-- HUSH_HUSH --></svg>'
LECTURE = notebook(
    markdown("# Café\n\n<!-- HUSH_HUSH -->\n![A dot](dot.svg) costs $x^2$."),
    markdown("HUSH_HUSH", tags=["remove-cell"]),
    code("from labs.helper import double", tags=["remove-cell"]),
    code("n = int(open('data/n.txt').read())\nprint(double(n))", stream("HUSH_HUSH")),
    code("1 / 0", tags=["raises-exception"]),
    code("not Python", tags=["skip-execution"]),
    code("print('done')"),
    code("'HUSH_HUSH'", tags=["remove-cell"]),
    widgets={"state": "HUSH_HUSH"},
)
FILES = {"café.ipynb": LECTURE, "dot.svg": SVG, "data/n.txt": "21", "data/key.txt": "HUSH_HUSH"}
FILES["labs/helper.py"] = "def double(x):\n    return 2 * x\n"
CHAPTER = """
    # Roots
    ```{setup}
    hidden = "HUSH_HUSH"
    ```
    There are {eval}`1 + 1`.
    ```{code-cell}
    from lab_core.numerics.elementary import exp
    print(exp(0.0))
    ```
    ````{checkpoint}
    Set `a` to 2.
    ```{check:starter}
    a = 1
    ```
    ```{check:tests}
    assert a == 2
    ```
    ```{check:solution}
    a = 2  # the answer
    ```
    ````
    """


def download(page, folder):
    with page.expect_download() as coming:
        page.get_by_role("button", name="Download as a notebook").click()
    coming.value.save_as(file := folder / coming.value.suggested_filename)
    if file.suffix == ".zip":
        with ZipFile(file) as archive:
            archive.extractall(folder)
    saved = nbformat.reads(next(folder.rglob("*.ipynb")).read_text(encoding="utf-8"), 4)
    nbformat.validate(saved)
    return saved


def printed_by(saved, folder):
    """As Jupyter's Run All would, in a Python that has no labpress but the folder's."""
    script = (
        "import sys; from IPython import InteractiveShell; sys.path.insert(0, '')\n"
        f"for cell in {[dict(cell) for cell in saved.cells if cell.cell_type == 'code']}:\n"
        "    done = InteractiveShell.instance().run_cell(cell['source'])\n"
        "    assert done.success or 'raises-exception' in cell['metadata']['tags']"
    )
    return subprocess.check_output([sys.executable, "-I", "-c", script], cwd=folder, text=True)


@pytest.mark.parametrize("flags", [[], ["--single-file"]], ids=["folder", "single"])
def test_the_download_has_the_readers_edits_and_runs(
    page, labpress, write_project, tmp_path, flags
):
    project = write_project(FILES)
    built = labpress("build", "café.ipynb", "--strict", *flags, cwd=project)
    assert built.returncode == 0, built.stderr
    assert not any(b"HUSH_HUSH" in text for text in texts_in(project / "dist"))
    page.goto((project / "dist/index.html").as_uri())
    edit = "n = int(open('data/n.txt').read())\nprint(double(n) + 1)  # é"
    assert page.evaluate("code => labpress.cell(1, code)", edit) == [{"text/plain": "43\n"}]
    page.reload()

    saved = download(page, tmp_path)
    names = {file.relative_to(tmp_path).as_posix() for file in tmp_path.rglob("*.*")}
    assert names == {"café.zip", "café.ipynb", "data/n.txt", "labs/helper.py"}
    [(name, picture)] = saved.cells[0].attachments.items()
    assert [(cell.cell_type, cell.source) for cell in saved.cells] == [
        ("markdown", f"# Café\n\n![A dot](attachment:{name}) costs $x^2$."),
        ("code", "from labs.helper import double"),
        ("code", edit),
        ("code", "1 / 0"),
        ("markdown", "```python\nnot Python\n```"),
        ("code", "print('done')"),
    ]
    assert b"<svg" in b64decode(picture["image/svg+xml"])
    assert b"HUSH_HUSH" not in b64decode(picture["image/svg+xml"])
    lines = printed_by(saved, tmp_path).splitlines()
    assert (lines[0], lines[-1]) == ("43", "done")


def test_a_chapter_gives_its_values_and_exercises_but_no_answers(page, build_site, host, tmp_path):
    page.goto(host(build_site({"index.md": CHAPTER})))
    saved = download(page, tmp_path)
    assert [cell.source for cell in saved.cells] == [
        "# Roots\n\nThere are 2.",
        "from lab_core.numerics.elementary import exp\nprint(exp(0.0))",
        "**Checkpoint 1**\n\nSet `a` to 2.",
        "a = 1",
    ]
    assert (tmp_path / "lab_core/numerics/elementary.py").is_file()
    assert printed_by(saved, tmp_path) == "1.0\n"


def test_a_notebook_runs_in_its_own_folder_of_a_course(page, build_site, write_project, tmp_path):
    cells = [
        "import os, sys, helper\nsys.path.append('../lib')\nimport shared  # not lab_core",
        "n = open('out.txt', 'w').write(open('../data/n.txt').read())",
        "print(helper.n, shared.n, open('out.txt').read(), os.path.basename(os.getcwd()))",
    ]
    files = {"unit/week 2/heat.ipynb": notebook(*map(code, cells)), "unit/data/n.txt": "3"}
    files |= {"unit/week 2/helper.py": "n = 1", "unit/lib/shared.py": "n = 2", ".git/HEAD": ""}
    files |= {"helper.py": "n = 'HUSH_HUSH'", "unit/data/marks.txt": "HUSH_HUSH"}
    site = build_site(write_project(files) / "unit/week 2/heat.ipynb", strict=True)
    assert not any(b"HUSH_HUSH" in text for text in texts_in(site))
    page.goto((site / "index.html").as_uri())
    expect(page.locator(".cell-output").last).to_have_text("1 2 3 week 2")
    assert page.evaluate("labpress.cell(2)") == [{"text/plain": "1 2 3 week 2\n"}]

    saved = download(page, tmp_path)
    names = {file.relative_to(tmp_path).as_posix() for file in tmp_path.rglob("*.*")}
    assert names == {
        "heat.zip",
        "week 2/heat.ipynb",
        "week 2/helper.py",
        "data/n.txt",
        "lib/shared.py",
    }
    assert printed_by(saved, tmp_path / "week 2") == "1 2 3 week 2\n"


def test_what_a_cell_only_looks_for_is_found_in_the_page_but_not_published(
    page, build_site, write_project
):
    look = "import os\nprint(*map(os.path.exists, ['in/a.csv', 'empty', 'absent']))"
    listing = "n = [os.path.isfile(f'marks/{name}') for name in os.listdir('marks')]"
    files = {"in/a.csv": "HUSH_HUSH", "empty/b.csv": "", "marks/HUSH_HUSH.csv": ""}
    project = write_project({"n.ipynb": notebook(code(look), code(listing)), **files})
    site = build_site(project / "n.ipynb")
    assert not any(b"HUSH_HUSH" in text for text in texts_in(site))
    page.goto((site / "index.html").as_uri())
    assert page.evaluate("labpress.cell(0)") == [{"text/plain": "True True False\n"}]
    assert "does not come with" in str(page.evaluate("labpress.cell(0, `open('in/a.csv')`)"))
    anew = "open('in/a.csv', 'w').write('1'); open('in/a.csv').read()"
    assert page.evaluate("code => labpress.cell(0, code)", anew) == [{"text/plain": "'1'"}]


def test_serve_follows_jupyters_saves(page, guard, write_project):
    guard.allow("net::ERR_")  # the page outlives the server
    file = write_project({"a.ipynb": notebook(markdown("First"), code("6 * 7"))}) / "a.ipynb"
    with serving(file.parent, "a.ipynb") as address:
        page.goto(address)
        expect(page.locator(".cell-output")).to_have_text("42")
        file.write_bytes(b'{"cells": [')
        expect(page.locator("#labpress-error")).to_contain_text("a.ipynb:1: error")
        file.write_bytes(notebook(markdown("Second"), code("6 * 9")))
        expect(page.locator(".cell-output")).to_have_text("54")


def test_with_no_files_the_download_is_the_notebook_alone(page, build_site, tmp_path):
    site = build_site({"index.md": "# Two words\n```{code-cell}\n6 * 7\n```"})
    page.goto((site / "index.html").as_uri())
    assert [cell.source for cell in download(page, tmp_path).cells] == ["# Two words", "6 * 7"]
    assert [file.name for file in tmp_path.iterdir()] == ["Two-words.ipynb"]


def test_the_page_too_steps_around_a_cell_that_ends_python(write_project, labpress, page, tmp_path):
    ending = code("import os\nx = 2\nos._exit(1)", stream("saved"))
    project = write_project({"n.ipynb": notebook(code("x = 1"), ending, code("print(3)"))})
    assert labpress("build", project / "n.ipynb", "-o", tmp_path, "--strict").returncode == 0
    page.goto((tmp_path / "index.html").as_uri())
    outputs = page.evaluate("""labpress.cell(2, "print('x' in globals())")""")
    assert outputs == [{"text/plain": "False\n"}]
