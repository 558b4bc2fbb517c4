"""--no-solutions: all that is marked SECRET is in no file, and all that is marked SHOWN stays."""

import json
import random
import re

import pytest

from builder.build import build
from builder.problems import BuildError, Location
from builder.read.solutions import as_published
from builder.read.tree import Node
from tests.leaks import texts_in

LAB = """
from dataclasses import dataclass
from lab_core.kit import Lab, Readout, integer

@dataclass(frozen=True)
class State:
    turn: int = integer(1, 0, 999_999)

def view(state, result):
    yield Readout(result)

lab = Lab(title="Dial", state=State, compute=lambda state: {"next": state.turn + 1}, view=view)
"""
CHECKPOINTS = """
# Checkpoints

```{setup}
best = run("dial", turn=731246)
```
```{lab} dial
A dial.
```
::::{checkpoint} SHOWN_title
SHOWN_question
```{check:wrong}
SHOWN_choice

SECRET_feedback[^why]
```
:::{note}
```{check:right}
SHOWN_other

SECRET_praise
```
:::
```{check:hint}
SHOWN_hint
```
```{check:why}
SECRET_why ![SECRET_alt](secret.svg)
```
::::

:::{checkpoint}
How many?
```{check:number} 731245 + 2
:tolerance: 0.0731248
SECRET_working
```
```{check:wrong} 731249
SECRET_mistake
```
:::

:::{checkpoint}
Turn it.
```{check:lab} dial
:solution: {"turn": 731240}
assert state.turn == 731240, "SECRET_task"
```
:::

:::{checkpoint}
Write it.
```{check:starter}
SHOWN_starter = None
```
```{check:tests}
assert SHOWN_starter == "SECRET_code", "SECRET_test"
```
```{check:solution}
SHOWN_starter = "SECRET_code"
```
:::

See {ref}`the solution <worked>` and {eq}`inside`.[^kept]

```{exercise}
:label: first
SHOWN_exercise
```
````{solution} first
:label: worked
:class: dropdown
SECRET_solution[^a]

$$SECRET_formula$$ (inside)

```{code-cell} python
print("SECRET_cell", open("data/key.txt").read())
```
````

[^why]: SECRET_note
[^a]: SECRET_first[^b]
[^b]: SECRET_second
[^kept]: SHOWN_note
"""
QUARTO = """
# Quarto

::: {#exr-one}
SHOWN_quarto
:::

::: {#sol-one}
SECRET_sol
:::

::: {.solution name="SECRET_name"}
SECRET_div
:::

::: {.callout-tip .solution collapse="true"}
SECRET_tip
:::

::: {.callout-note collapse="true"}
## Solution to Exercise 1
SECRET_titled
:::

::: {.panel-tabset}
## Question
SHOWN_tab

## Answer
SECRET_tab
:::

```{python}
#| tags: [solution]
#| fig-cap: SECRET_caption
print("SECRET_chunk")
```

```{python}
#| solution: true
print("SECRET_live")
```
"""


def cell(source, output="", kind="code", **metadata):
    stream = [{"output_type": "stream", "name": "stdout", "text": output}] * bool(output)
    code = {"outputs": stream, "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "source": source, "metadata": metadata, **code}


def notebook(*cells):
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()


GRADED = {"nbgrader": {"solution": True}}
NOTEBOOK = notebook(
    cell("# Notebook", kind="markdown"),
    cell("def SHOWN_f():\n    ### BEGIN SOLUTION\n    return 'SECRET_f'\n    ### END SOLUTION"),
    cell("print(SHOWN_f())\n### BEGIN HIDDEN TESTS\n'SECRET_hidden'\n### END HIDDEN TESTS"),
    cell("import absent\nprint(SHOWN_f())", "SECRET_stored"),
    cell("x = 'SECRET_tagged'", tags=["solution", "hide-input"]),
    cell("x = 'SECRET_graded'", **GRADED),
    cell("x = 'SECRET_removed'", tags=["Solution", "remove-cell"]),
    cell("#@title Solution\nx = 'SECRET_colab'"),
    cell("SHOWN_name = 'SECRET_otter'  # SOLUTION"),
    cell("SHOWN_first", kind="markdown", solution2="hidden", solution2_first=True),
    cell("x = 'SECRET_exercise2'", solution2="hidden"),
    cell("SECRET_essay", kind="markdown", **GRADED),
    cell(
        "SHOWN_essay\n### BEGIN SOLUTION\nSECRET_part\n### END SOLUTION", kind="markdown", **GRADED
    ),
    cell(
        "SHOWN_ask\n=== BEGIN MARK SCHEME ===\n- SECRET_mark\n=== END MARK SCHEME ===",
        kind="markdown",
    ),
    cell(
        "<details><summary><b>Show answer</b></summary>\n\nSECRET_raw\n\n</details>",
        kind="markdown",
    ),
    cell("```{solution-start} x\n```", kind="markdown"),
    cell("x = 'SECRET_gated'", "SECRET_output"),
    cell("```{solution-end}\n```", kind="markdown"),
    cell("# BEGIN SOLUTION", kind="raw"),
    cell("x = 'SECRET_between'"),
    cell("# END SOLUTION", kind="raw"),
    cell("print('SHOWN_last')"),
)
BOOK = {
    "index.md": "---\ntitle: Homework\npages: [points.md, quarto.qmd, cells.ipynb]\n---\nHello.\n",
    "points.md": CHECKPOINTS,
    "quarto.qmd": QUARTO,
    "cells.ipynb": NOTEBOOK,
    "labs/dial.py": LAB,
    "data/key.txt": "SECRET_key",
    "secret.svg": '<svg xmlns="http://www.w3.org/2000/svg"><text>SECRET_picture</text></svg>',
}


def words_in(texts, kind):
    pattern = re.compile(rb"%s_[a-z]+2?" % kind.encode())
    return {word.decode() for text in texts for word in pattern.findall(text)}


def giveaways_in(site):
    texts = list(texts_in(site))
    numbers = {number.decode() for text in texts for number in re.findall(rb"73124\d", text)}
    return words_in(texts, "SECRET") | numbers


def test_no_file_holds_a_solution_even_where_they_were_published_before(write_project, tmp_path):
    project = write_project(BOOK)
    sources = [file.read_bytes() for file in project.rglob("*.*")]
    build(project, tmp_path)
    assert len(giveaways_in(tmp_path)) > 40  # so the search can find them

    built = build(project, tmp_path, solutions=False)
    assert giveaways_in(tmp_path) == set()
    pages = b"".join(page.read_bytes() for page in tmp_path.glob("*.html"))
    assert words_in([pages], "SHOWN") == words_in(sources, "SHOWN")
    assert not re.search(rb"data-(right|range)|checkpoint-(solution|mistake)|>Answers<", pages)
    assert pages.count(b'"checkpoint-withheld">The solution is not published') == 4
    # Only the cell that needs a missing package cannot be run.
    assert [(page.cells - page.live) for page in built.pages] == [0, 0, 0, 1]
    assert b"until the work is done: NotImplementedError" in pages

    before = {*(tmp_path / "assets").glob("notebook.*")}
    (project / "quarto.qmd").write_text(QUARTO + "\nMore.\n")
    build(project, tmp_path, solutions=False)
    assert before < {*(tmp_path / "assets").glob("notebook.*")}  # open pages are still spared


def test_another_answer_gives_the_very_same_file(write_project, labpress):
    def built(number, first, second, solution):
        choices = "".join(
            f"```{{check:{k}}}\n{n}\n\nAs {k}.\n```\n" for n, k in enumerate([first, second])
        )
        text = f"# Quiz\n:::{{checkpoint}}\nWhich?\n{choices}:::\n"
        text += f":::{{checkpoint}}\nHow many?\n```{{check:number}} {number}\n```\n:::\n"
        folder = write_project({"index.md": f"{text}```{{solution}}\n{solution}\n```\n"})
        finished = labpress("build", "--no-solutions", "--single-file", "--strict", cwd=folder)
        assert finished.returncode == 0, finished.stderr
        return (folder / "dist/index.html").read_bytes()

    assert built(4, "right", "wrong", "Warm") == built(5.5, "wrong", "right", "Ψυχρό $\\aleph$")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Ask.\n\n### BEGIN SOLUTION\n\nIt.",
            "index.md:3: error: this BEGIN SOLUTION is never ended",
        ),
        ("### BEGIN SOLUTON\n\n### END SOLUTION", "index.md:3: error: this END SOLUTION has no"),
        ("Ask.\n\n**Solution:**\n\nIt.", "index.md:3: .*what follows is published"),
    ],
)
def test_unclear_marks_are_told(write_project, tmp_path, text, message):
    project = write_project({"index.md": text})
    build(project, tmp_path, strict=True)
    with pytest.raises(BuildError, match=message):
        build(project, tmp_path, strict=True, solutions=False)


@pytest.mark.parametrize(
    "marked",
    [
        "<!-- BEGIN SOLUTION -->\nSECRET\n<!-- END SOLUTION -->",
        "Say <!-- BEGIN SOLUTION --> SECRET\n\n- SECRET <!-- END SOLUTION -->",
        "<!--\nBEGIN SOLUTION\nnever shown\nEND SOLUTION\n-->\n### BEGIN SOLUTION\nSECRET\n\n"
        "<!-- END SOLUTION -->",
        "(myst)=\nAsk.\n\n% BEGIN SOLUTION\n\nSECRET\n\n% END SOLUTION",
    ],
)
def test_a_marker_counts_in_a_comment(write_project, tmp_path, marked):
    project = write_project({"index.md": f"BEFORE\n\n{marked}\n\nAFTER"})
    for solutions in (True, False):
        page = build(project, tmp_path, strict=True, solutions=solutions).page.read_text("utf-8")
        assert "BEFORE" in page and "AFTER" in page and "END SOLUTION" not in page
        assert ("SECRET" in page) == solutions


def test_a_module_with_a_solution_is_not_published(write_project, tmp_path):
    module = "x = 0\n### BEGIN SOLUTION\nx = 1\n### END SOLUTION\n"
    text = "```{code-cell} python\nimport labs.task\n```\n"
    with pytest.raises(BuildError, match=r"labs/task\.py:2: error: .* marks a solution"):
        build(write_project({"index.md": text, "labs/task.py": module}), tmp_path, solutions=False)


def test_what_only_speaks_of_a_solution_stays(write_project, tmp_path):
    text = """
    ```{note} Solution of the heat equation
    SHOWN_a `### BEGIN SOLUTION`
    ```
    ```{theorem} Solution
    SHOWN_b
    ```
    ```{code-cell} python
    :tags: [skip-execution]
    # Show the solution
    SHOWN_c = 1  # solution
    ```
    """
    page = build(write_project({"index.md": text}), tmp_path, solutions=False, strict=True).page
    assert words_in([page.read_bytes()], "SHOWN") == {"SHOWN_a", "SHOWN_b", "SHOWN_c"}


def test_code_keeps_just_the_lines_outside_its_regions():
    chance = random.Random(15)
    for _ in range(200):
        lines, outside = ["first = 0"], ["first = 0"]
        for number in range(chance.randrange(6)):
            indent, region = (
                " " * chance.choice([0, 4]),
                chance.choice(["SOLUTION", "HIDDEN TESTS"]),
            )
            lead = indent + chance.choice(["### ", "#", "# "])
            hidden = [f"{indent}secret = {n}" for n in range(chance.randrange(3))]
            lines += [f"{lead}BEGIN {region}", *hidden, f"{lead}END {region}", f"shown = {number}"]
            gap = [f"{indent}# YOUR CODE HERE", f"{indent}raise NotImplementedError"]
            outside += [*gap * (region == "SOLUTION"), f"shown = {number}"]
        code = Node("embed", Location("a.md", 1), "\n".join(lines), {"kind": "code-cell"})
        [bare] = as_published((code,), solutions=False)
        assert bare.text.split("\n") == outside


def test_a_file_that_is_named_as_a_solution_is_not_published(write_project, tmp_path):
    text = "```{code-cell} python\nimport labs.solutions\n```\n"
    project = write_project({"index.md": text, "labs/solutions.py": "x = 1"})
    with pytest.raises(BuildError, match=r"labs/solutions\.py:1: error: .* named like"):
        build(project, tmp_path, solutions=False)
