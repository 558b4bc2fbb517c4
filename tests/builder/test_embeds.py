"""Labs, values and claims in the prose, and the faults that stop a build."""

import json
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress

import pytest

from builder.assets import content_hash
from builder.build import build, make_site
from builder.cache import cache_folder
from builder.commands.new.wheel import files_under
from builder.fonts import fonts_for
from builder.problems import BuildError, LabpressError, Problems
from builder.project import open_project
from builder.toolchain import SITE_ASSETS

LAB = """\
    from dataclasses import dataclass
    from lab_core.kit import Lab, Readout, integer

    @dataclass(frozen=True)
    class State:
        n: int = integer(2, 0, 9)

    def compute(state):
        return {"share": 6 / state.n}

    lab = Lab(title="Share", state=State, compute=compute, view=lambda s, r: [Readout(r)])
"""
PLACED = "```{lab} share\n```\n"


def page(site):
    return (site / "index.html").read_text(encoding="utf-8")


def test_values_are_computed_and_typeset_without_shipping_python(build_site):
    text = (
        "```{setup}\nr = run('share', n=4)\n```\n\n"
        "A {eval}`r.share` B {eval}`-r.share * 1e17:.2e` C {eval}`'<i>'`"
        " D {eval}`[1, 2][0:][1]:02d` E {claim}`it is less <r.share < 2 and 3 > 1>`."
    )
    site = build_site({"index.md": text, "labs/share.py": LAB})
    assert "A 1.5 B −1.50×10¹⁷ C &lt;i&gt; D 02 E it is less." in page(site)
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
        build_site({"index.md": text, "labs/share.py": LAB})
    assert [fault for fault in faults if fault not in str(failure.value)] == []


def test_a_syntax_error_in_a_lab_has_its_line(build_site):
    with pytest.raises(BuildError, match=r"labs/share\.py:8: error: .*SyntaxError"):
        build_site(
            {"index.md": PLACED, "labs/share.py": LAB.replace("def compute", "deff compute")}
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


def test_data_is_published_only_when_code_names_it(build_site, write_project):
    files = {"index.md": PLACED, "data/six.txt": "6", "labs/.env": "key"}
    files |= dict.fromkeys(["labs/#share.py#", "labs/share.py~", "labs/share.py.bak"], "draft")

    def shipped(lab):
        [archive] = build_site(files | {"labs/share.py": lab}).glob("assets/source.*.zip")
        return [name for name in zipfile.ZipFile(archive).namelist() if "lab_core" not in name]

    assert shipped(LAB) == ["source/README.txt", "source/labs/share.py"]
    reading = LAB.replace("6 /", 'int(open("data/six.txt").read()) /')
    assert "source/data/six.txt" in shipped(reading)
    project = write_project(files | {"labs/share.py": reading})
    (project / "data/outside.txt").symlink_to(__file__)
    with pytest.raises(LabpressError, match=r"data/outside\.txt is a link"):
        build_site(project)


def test_the_source_download_runs_by_itself(build_site, tmp_path):
    [archive] = build_site({"index.md": PLACED, "labs/share.py": LAB}).glob("assets/source.*.zip")
    zipfile.ZipFile(archive).extractall(tmp_path)
    command = [sys.executable, "-m", "lab_core", "share", '{"n": 3}']
    assert json.loads(subprocess.check_output(command, cwd=tmp_path / "source")) == {"share": 2}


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


def test_a_warm_build_equals_a_cold_one_after_each_kind_of_edit(
    write_project, tmp_path, monkeypatch
):
    project = write_project(
        {
            "index.md": EVERYTHING,
            "part.md": "Part",
            "labs/share.py": "    from labs.scale import SCALE\n" + LAB.replace("6 /", "SCALE /"),
            "labs/scale.py": 'SCALE = int(open("data/six.txt").read())',
            "data/six.txt": "6",
            "words.json": '{"lab.reset": "Back"}',
        }
    )

    def built(name):
        folder = build(project, tmp_path / name).page.parent
        return {
            f.relative_to(folder): hash(f.read_bytes()) for f in folder.rglob("*") if f.is_file()
        }

    previous = built("warm")
    bare = cache_of_tools_only(cache_folder(), tmp_path / "bare")
    with monkeypatch.context() as cold:
        cold.setenv("LABPRESS_CACHE", str(bare))
        fonts_for("", {})  # the same for every page, and slow to cut
    for kind, (name, old, new) in EDITS.items():
        (project / name).write_text((project / name).read_text().replace(old, new))
        warm = built("warm")
        with monkeypatch.context() as cold:
            cache = shutil.copytree(bare, tmp_path / f"cache-{kind}", symlinks=True)
            cold.setenv("LABPRESS_CACHE", str(cache))
            assert built(f"cold-{kind}") == warm != previous, kind
        previous = warm


def test_a_prose_edit_neither_bakes_nor_fills_a_template(write_project, tmp_path):
    project = write_project({"index.md": EVERYTHING, "part.md": "Part", "labs/share.py": LAB})
    build(project, tmp_path)
    (project / "index.md").write_text(EVERYTHING.replace("Words", "A new line.\n\nWords"))
    script = """if True:
        import pathlib, sys
        from builder.build import build
        build(*map(pathlib.Path, sys.argv[1:]))
        print(*{"builder.embeds.labs", "jinja2", "numpy", "subprocess", "yaml"} & {*sys.modules})
    """
    command = [sys.executable, "-c", script, project, tmp_path]
    assert subprocess.check_output(command, cwd=SITE_ASSETS.parent).strip() == b""
    assert "A new line." in page(tmp_path)


@pytest.mark.parametrize(
    "embed", ["```{code-cell}\nimport socket\n```", "```{lab-figure} share\n:panel: plot\n```"]
)
def test_a_problem_in_an_embed_is_told_each_time_at_its_present_line(write_project, embed):
    project = write_project({"labs/share.py": LAB})
    for line in (1, 1, 3):
        (project / "index.md").write_text("\n" * (line - 1) + embed)
        problems = Problems()
        with suppress(BuildError):
            make_site(open_project(project), problems)
        assert [problem.location.line for problem in problems.found] == [line]


def test_a_notebooks_kernel_gives_its_cells_their_language(write_project, tmp_path):
    text = "---\nkernelspec: {name: ir, language: R}\n---\n```{code-cell}\nprint(1)\n```"
    [warning] = build(write_project({"index.md": text}), tmp_path).warnings
    assert "its language is r" in warning.message


def test_any_one_kind_of_entry_may_be_dropped_from_the_cache(write_project, tmp_path, monkeypatch):
    project = write_project({"index.md": EVERYTHING, "part.md": "Part", "labs/share.py": LAB})
    build(project, tmp_path / "first")
    cache = cache_of_tools_only(cache_folder(), tmp_path / "cache")
    monkeypatch.setenv("LABPRESS_CACHE", str(cache))
    build(project, tmp_path / "first")
    kinds = [[folder] for folder in cache.iterdir() if not folder.is_symlink()]
    behind_the_record = [cache / name for name in ("assets", "asset-paths", "labs", "replies")]
    for number, folders in enumerate([*kinds, behind_the_record]):
        for folder in folders:
            shutil.rmtree(folder, ignore_errors=True)
        site = build(project, tmp_path / str(number)).page.parent
        assert files_under(site) == files_under(tmp_path / "first"), folders


@pytest.mark.parametrize(
    "lost", ["replies assets", "replies assets drawings", "replies assets asset-paths labs"]
)
def test_code_that_never_repeats_is_baked_anew_when_its_entries_are_dropped(
    write_project, tmp_path, monkeypatch, lost
):
    names = "abcde"  # more than a build has retries
    labs = {f"labs/{name}.py": LAB.replace("6 /", "__import__('time').time() /") for name in names}
    text = "".join(PLACED.replace("share", name) for name in names)
    project = write_project({"index.md": text, **labs})
    build(project, tmp_path / "tools")
    cache = cache_of_tools_only(cache_folder(), tmp_path / "cache")
    monkeypatch.setenv("LABPRESS_CACHE", str(cache))
    build(project, tmp_path / "first")
    for kind in lost.split():
        shutil.rmtree(cache / kind)
    site = build(project, tmp_path / "second").page.parent
    for path in json.loads((site / "goldens.json").read_text())["assets"]:
        assert content_hash((site / path).read_bytes()) in path


def cache_of_tools_only(full, folder):
    """A cache with the downloads and what is made from them alone, and nothing of any project."""
    folder.mkdir()
    for kind in ("npm", "wheels", "packs", "parts", "bundles"):
        (folder / kind).symlink_to(full / kind)
    return folder


def test_a_jupyter_book_cell_keeps_its_caption(build_site):
    cell = '```{code-cell}\n---\nmystnb:\n  figure:\n    caption: A "small" sum\n---\n1 + 1\n```'
    assert "A &#34;small&#34; sum" in page(build_site({"index.md": cell}))
