"""The controls of `interact`, in the page."""

import json
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

PAGE = r"""
# Controls

```{code-cell} python
from ipywidgets import Button, FloatLogSlider, SelectionSlider, interact, interact_manual
unit, calls = "m", []
```

```{code-cell} python
:label: main
:timeout: 5
print("before")
@interact(n=(0, 10), kind={"<b>one</b>": 1, "half": 0.5})
def show(n, kind, loud=False, word="a"):
    calls.append(n)
    while word == "for ever":
        pass
    print(repr((n, kind, loud, word)), unit, len(calls), 10 // n)
print("after")
```

```{code-cell} python
print(calls)
```

```{code-cell} python
:label: other
Button()
```

```{code-cell} python
:label: slow
interact_manual(lambda n=1: print("slowly", n));
```

```{code-cell} python
:label: bare
:tags: [remove-input]
@interact(rate=FloatLogSlider(min=0, max=2, step=0.5, description=r"$\lambda$"),
          day=SelectionSlider(options=["mon", "tue", "wed"]))
def read(rate, day):
    print(rate, open(f"data/{day}.txt").read())
```
"""
DAYS = {f"data/{day}.txt": day.upper() for day in ("mon", "tue", "wed", "never")}


@pytest.fixture(scope="module")
def site(build_site):
    return build_site({"index.md": PAGE} | DAYS)


def printed(page, cell):
    return page.locator(f"#{cell} .cell-output > pre:not([data-stale])")


def test_they_are_baked_and_cannot_move_without_script(site, new_page):
    page = new_page(java_script_enabled=False)
    page.goto((site / "index.html").as_uri())
    expect(printed(page, "main")).to_have_text(["before", "(5, 1, False, 'a') m 1 2", "after"])
    expect(page.locator("#main [name=n][type=text]")).to_have_value("5")
    expect(page.locator("#main select")).to_be_disabled()
    expect(page.locator("#main option").first).to_have_text("<b>one</b>")
    expect(page.locator("#bare label .katex")).to_be_visible()
    expect(page.locator("#other")).to_contain_text("It uses Button of ipywidgets")
    published = "".join(file.read_text() for file in site.glob("assets/sources*"))
    assert [name for name in DAYS if name not in published] == ["data/never.txt"]


def test_the_output_answers_the_controls(site, page, axe):
    page.goto((site / "index.html").as_uri())
    slider, box = (page.locator(f"#main [name=n][type={kind}]") for kind in ("range", "text"))
    word = page.locator("#main [name=word]")

    def shows(answer):
        expect(printed(page, "main")).to_contain_text(["before", answer, "after"])

    # Input made while Python starts is kept, and meanwhile the old output is not printed.
    slider.press("ArrowRight")
    page.emulate_media(media="print")
    assert page.locator("#main .cell-output > pre:visible").all_inner_texts()[1:] == ["after\n"]
    page.emulate_media(media="screen")
    slider.press("ArrowRight")
    shows("(7, 1, False, 'a') m 2 1")
    expect(slider).to_be_focused()
    page.locator("#main select").select_option("half")
    page.locator("#main [name=loud]").press("Space")
    box.fill("99")
    box.press("Enter")
    shows("(10, 0.5, True, 'a') m 2 1")  # no call has seen another's
    expect(box).to_have_value("10")
    assert page.evaluate("labpress.cell(2)") == [{"text/plain": "[5]\n"}]
    assert axe(page, "#main") == axe(page, "#bare") == []

    slider.press("Home")
    shows("ZeroDivisionError")
    slider.press("ArrowRight")
    shows("(1, 0.5")

    page.locator("#bare [name=rate][type=range]").press("ArrowRight")
    page.locator("#bare [name=day][type=range]").press("End")
    expect(printed(page, "bare")).to_have_text([f"{10**0.5} WED"])
    expect(page.locator("#bare [name=rate][type=text]")).to_have_value("3.162")

    page.locator("#slow fieldset button").press("Enter")
    expect(printed(page, "slow")).to_have_text(["slowly 1"])
    page.locator("#slow [type=range]").press("ArrowRight")
    assert page.locator("#slow .cell-output > pre").count() == 0
    page.locator("#slow fieldset button").press("Enter")
    expect(printed(page, "slow")).to_have_text(["slowly 2"])

    # After an edit, above or here, a move runs the cell first and keeps the reader's settings.
    page.evaluate("labpress.cell(0, 'from ipywidgets import *\\nunit, calls = \"km\", []')")
    slider.press("ArrowRight")
    shows("(2, 0.5, True, 'a') km 2 5")
    page.locator("#main [data-action=edit]").click()
    editor = page.locator("#main .cm-content")
    editor.press("Control+End")
    page.keyboard.insert_text("; unit = 'mm'")
    slider.press("ArrowRight")
    shows("(3, 0.5, True, 'a') mm 2 3")
    expect(slider).to_be_focused()
    expect(box).to_have_value("3")

    word.fill("for ever")
    word.press("Enter")
    page.locator("#main [data-action=stop]").click()
    shows("Stopped")

    page.locator("#main [data-action=reset]").click()
    shows("(5, 1, False, 'a') m 1 2")
    expect(box).to_have_value("5")
    expect(word).to_have_value("a")
    expect(slider).to_be_enabled()


def test_verify_moves_them_too(site, labpress):
    finished = labpress("verify", site, "--over", "file")
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert "8 goldens identical" in finished.stdout  # five cells, and a move of three


def test_the_downloaded_notebook_runs_with_the_real_library(site, page, tmp_path, monkeypatch):
    page.goto((site / "index.html").as_uri())
    with page.expect_download() as download:
        page.get_by_text("Download as a notebook").click()
    ZipFile(download.value.path()).extractall(tmp_path)
    [notebook] = tmp_path.glob("*.ipynb")
    monkeypatch.chdir(tmp_path)
    names = {}
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    names["show"].widget.children[0].value = 3
    assert names["calls"] == [5, 3]
    assert names["read"].widget.kwargs == {"rate": 1.0, "day": "mon"}
