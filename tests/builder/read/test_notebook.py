import json
import random
import struct
import subprocess
import sys
import zlib
from base64 import b64decode, b64encode
from contextlib import suppress

import pytest

from builder.problems import BuildError, Problems
from builder.project.contents import open_project
from builder.read.tree import walk
from tests.notebooks import code, display, markdown, notebook, raw, stream
from tests.reading import read_all


def png(note=b"SECRET"):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    rest = chunk(b"IDAT", zlib.compress(b"\0\0")) + chunk(b"IEND", b"")
    text = chunk(b"tEXt", b"Author\0" + note) if note else b""
    return b64encode(b"\x89PNG\r\n\x1a\n" + head + text + rest).decode()


@pytest.fixture
def read(convert):
    return lambda *cells, **metadata: convert({"a.ipynb": notebook(*cells, **metadata)}, "a.ipynb")


def test_attachments_are_shown_without_their_metadata(read):
    attachments = {"my plot.png": {"image/png": png()}, "b.svg": {"image/svg+xml": ["<svg/>"]}}
    source = '![A](attachment:my%20plot.png) <img src="attachment:b.svg">\n![B](attachment:c.png)'
    page = read(markdown(source, attachments))
    assert f'src="data:image/png;base64,{png(b"")}"' in page.html
    assert 'src="data:image/svg+xml;base64,' in page.html
    assert page.problems == [
        "a.ipynb:cell 1:2: warning: the attachment c.png is not in this cell; paste it in again"
    ]


def test_a_picture_pasted_by_colab_does_not_count_as_text(read):
    page = read(markdown(f"![A](data:image/png;base64,{png(b'x' * 6_000_000)})"))
    assert (png(b"") in page.html, page.problems) == (True, [])


def test_tags_and_metadata_hide_things(read):
    page = read(
        markdown("SECRET", tags=["remove_cell"]),
        markdown("SECRET", nbsphinx="hidden"),
        markdown("Folded", jupyter={"source_hidden": True}),
        markdown("Slip", tags=["remove-cel", "intro"]),
        code("1", stream("1"), tags=["hide_input"], collapsed=True),
        code("2", collapsed=True, cellView="form"),
        code("3", hideCode=True, mystnb={"image": {"alt": "A line"}}),
    )
    assert "SECRET" not in page.html
    assert "</summary>\n<p>Folded</p>\n</details>" in page.html
    assert page.problems == [
        "a.ipynb:cell 4:1: warning: the tag `remove-cel` has no effect; did you mean `remove-cell`?"
    ]
    assert [embed.options for embed in page.embeds] == [
        {"tags": "hide-input hide-output"},
        {"tags": "hide-input"},
        {"tags": "remove-input", "alt": "A line"},
    ]


def test_raw_cells(read):
    page = read(
        raw("---\ntitle: Heat\npackages: [seaborn]\n---"),
        raw("<b>*a*</b>", raw_mimetype="text/html"),
        raw(r"\newpage", format="text/latex"),
        raw("<b>"),
    )
    assert (page.page.title, page.project.names("packages")) == ("Heat", ["seaborn"])
    assert (page.text, page.problems) == ("*a*<b>", [])


def test_settings_come_from_the_metadata_and_the_command_line(write_project):
    own = {"packages": ["seaborn"], "files": "a.csv", "smartquotes": True, "pakages": []}
    data = notebook(title="T", authors=[{"name": "A"}], labpress=own, kernelspec={"language": "R"})
    file = write_project({"a.ipynb": data}) / "a.ipynb"
    [(project, _)] = read_all(file, Problems(), ["tqdm", "seaborn"])
    assert project.settings == {
        **{"title": "T", "authors": ["A"], "kernelspec": "R", "smartquotes": True},
        **{"packages": ["seaborn", "tqdm"], "files": ["a.csv"]},
    }
    assert list(project.complaints) == ["pakages"]


OUTPUTS = [
    stream("in /home/jane/work\n"),
    stream("b\n"),
    stream("C:\\Users\\Jane Doe\\lib\\x.py:3: Warning: 1/2 at https://a.b/c/d\n", "stderr"),
    display(
        {
            "image/png": png() + "\n",
            "text/plain": ["<Figure>"],
            "application/json": {"a": "SECRET"},
        },
        {"image/png": {"width": 40, "path": "SECRET"}, "needs_background": "light"},
    ),
    display({"application/vnd.jupyter.widget-view+json": {}, "text/plain": "Slider(SECRET)"}),
    {"output_type": "execute_result", "data": {"text/html": ["<b>", "1</b>"]}, "metadata": {}},
    {
        "output_type": "error",
        **{"ename": "OSError", "evalue": "no '/opt/SECRET/a.csv'", "traceback": ["SECRET"]},
    },
]


def test_stored_outputs_travel_with_their_cell_and_nothing_else_does(read):
    [cell] = read(code("f()", *OUTPUTS), widgets={"state": "SECRET"}).embeds
    assert cell.outputs == (
        {"kind": "stdout", "data": {"text/plain": "in ~/work\nb\n"}},
        {"kind": "stderr", "data": {"text/plain": "x.py:3: Warning: 1/2 at https://a.b/c/d\n"}},
        {
            "kind": "value",
            "data": {"text/plain": "<Figure>", "image/png": png(b"")},
            "metadata": {"image/png": {"width": "40"}},
        },
        {"kind": "value", "data": {"text/html": "<b>1</b>"}},
        {"kind": "error", "data": {"text/plain": "OSError: no 'a.csv'"}},
    )
    assert b"SECRET" in b64decode(png())


@pytest.mark.parametrize(
    ("tag", "kinds"),
    [
        ("remove-output", set()),
        ("remove_cell", set()),
        ("remove-stderr", {"stdout", "value", "error"}),
        ("remove-stdout", {"stderr", "value", "error"}),
    ],
)
def test_tags_remove_stored_outputs(read, tag, kinds):
    [cell] = read(code("f()", *OUTPUTS, tags=[tag])).embeds
    assert {output["kind"] for output in cell.outputs} == kinds


def test_new_outputs_are_seen_though_the_text_is_cached(write_project, convert):
    folder = write_project({})
    for text in "12":
        (folder / "a.ipynb").write_bytes(notebook(code("f()", stream(text))))
        assert convert(folder, "a.ipynb").embeds[0].outputs[0]["data"] == {"text/plain": text}


@pytest.mark.parametrize("version", [2, 3])
def test_old_versions(convert, version):
    output = {"output_type": "pyout", "text": ["2"], "prompt_number": 1, "metadata": {}}
    cells = [
        {"cell_type": "markdown", "source": ["Old"], "metadata": {}},
        {"cell_type": "code", "input": ["1 + 1"], "language": "python", "outputs": [output]},
    ]
    old = {"nbformat": version, "metadata": {"name": ""}, "worksheets": [{"cells": cells}]}
    page = convert({"a.ipynb": json.dumps(old)}, "a.ipynb")
    assert (page.text, page.problems) == ("Old", [])
    assert page.embeds[0].outputs == ({"kind": "value", "data": {"text/plain": "2"}},)


def test_a_current_notebook_is_read_without_nbformat(write_project):
    file = write_project({"a.ipynb": notebook(code("1"))}) / "a.ipynb"
    script = (
        "import sys, pathlib, builder.build as b, tests.reading as r;"
        f"r.read_all(pathlib.Path({str(file)!r}), b.Problems());"
        "print('nbformat' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", "1: error: this file is empty"),
        (b"# Notes", "1: error: this is not a Jupyter notebook: it is not JSON"),
        (b"<!DOCTYPE html>", "1: error: this is not a Jupyter notebook: it is a web page"),
        (b"version https://git-lfs.github.com", "git lfs pull"),
        (b"[1]", "it has no list of cells"),
        (b'{"a":' * 200_000, "nested too deeply"),
        (b"\x89PNG\xff", "1: error: this is not UTF-8"),
        (b'{\n"cells": [\n{"a', "3: error: this notebook is damaged or cut short"),
        (b'{\n"cells": [\n<<<<<<< HEAD\n', "3: error: this notebook holds a merge conflict"),
        (b'{"nbformat": 5, "cells": []}', "of version 5"),
        (b'{"nbformat": 3, "worksheets": 1}', "of version 3 is damaged"),
        (notebook(code("1"), {"cell_type": "code"}), "cell 2:1: error: this cell is damaged"),
        (notebook(raw("---\na: b\nc: [\n---")), "cell 1:4: error: the front matter is not YAML"),
        (notebook(*[raw("")] * 10_001), "more than 10,000 cells"),
        (notebook(raw("a" * 5_000_001)), "more than 5 MB of text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_notebook_gets_a_located_error(write_project, content, message):
    with pytest.raises(BuildError, match=r"^a\.ipynb:") as error:
        open_project(write_project({"a.ipynb": content}) / "a.ipynb")
    assert message in str(error.value)


def test_outputs_may_be_large_but_not_endless(write_project):
    file = write_project({"a.ipynb": notebook(code("1", stream("a" * 40_000_000)))}) / "a.ipynb"
    assert len(open_project(file).cells) == 1
    with file.open("wb") as sparse:
        sparse.truncate(300_000_001)
    with pytest.raises(BuildError, match="larger than 300 MB"):
        open_project(file)


def test_a_notebook_may_be_written_for_quarto(read):
    page = read(
        raw("---\nexecute: {warning: false}\n---"),
        markdown("::: {.callout-note}\nSee @fig-a, df[[1]] and {{x}}.\n:::\n\n```{python}\n1\n```"),
        code("#| label: fig-a\n#| output: true\nf()", stream("a"), stream("b", "stderr")),
    )
    assert (page.text, page.problems) == ("Note See Figure 1, df[[1]] and {{x}}. 1 Figure 1", [])
    [cell] = page.embeds
    assert (cell.text, cell.line(1).line, len(cell.outputs)) == ("f()", 3, 1)


@pytest.mark.parametrize("seed", range(3))
def test_any_value_in_any_place_is_read_or_refused(write_project, seed):
    choose, file = random.Random(seed), write_project({}) / "a.ipynb"
    odd = [None, True, -1, 1.5, "", "\ud800", "<", [], [1], ["a"], {}, {"a": []}]
    picture = markdown("![](attachment:a)", {"a": {"image/png": png()}}, tags=["a"])
    cells = [raw("a", format="html"), picture, code("1", *OUTPUTS, mystnb={"image": {"alt": "a"}})]
    sound = notebook(*cells, title="a", authors=[{"name": "a"}], labpress={"files": ["a"]})

    def places(value):
        for key in range(len(value)) if isinstance(value, list) else value:
            yield value, key
            yield from places(value[key]) if isinstance(value[key], list | dict) else ()

    built = 0
    for _ in range(100):
        holder, key = choose.choice(list(places(whole := json.loads(sound))))
        holder[key] = choose.choice(odd)
        file.write_text(json.dumps(whole))
        with suppress(BuildError):
            [(_, page)] = read_all(file, Problems())
            shown = [(node.attrs, node.text, node.outputs) for node in walk(page.tree)]
            built += bool(json.dumps([page.settings, shown], ensure_ascii=False).encode())
    assert 50 < built < 100
