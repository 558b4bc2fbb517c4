"""Values in a Quarto file's sentences, and the options of cells."""

import re
from base64 import b64decode

import pytest

from builder.build import build
from tests.leaks import texts_in
from tests.notebooks import ABSENT, code, display, stream

INLINE = """\
```{python}
#| include: false
import random
random.seed(1)
x, name = 3, "<b>Ada</b>"
```
First `{python} x / 2` by `{python} name`, {eval}`x + 1`, `{python} len(open("a.txt").read())`.
```{python}
x = 5
print(random.random())
```
Then `{python} f"{x:.2f}"`, `{python} absent` and `x`.
"""


def test_a_value_in_a_sentence_sees_the_cells_above_it(write_project, tmp_path):
    project = write_project({"a.qmd": INLINE, "a.txt": "SECRET-MARK"})
    built = build(project / "a.qmd", tmp_path)
    text = built.page.read_text()
    assert "First 1.5 by &lt;b&gt;Ada&lt;/b&gt;, 4, 11." in re.sub("<[^>]*>", "", text)
    assert "Then 5.00, absent and x." in re.sub("<[^>]*>", "", text)
    [warning] = built.warnings
    assert str(warning).startswith("a.qmd:12: warning: NameError") and built.pages[0].cells == 2
    assert b"SECRET-MARK" not in b"".join(texts_in(tmp_path))
    (project / "a.qmd").write_text(INLINE.replace("x / 2", "random.random()"))
    with pytest.raises(Exception, match=r"qmd:7: error: .* changes the output at a\.qmd:8"):
        build(project / "a.qmd", tmp_path)


def test_a_cell_that_is_not_run_has_line_numbers_if_it_asks(write_project, tmp_path):
    cell = "```{code-cell} python\n:tags: [skip-execution]\n:linenos:\n:lineno-start: 4\na\nb\n```"
    built = build(write_project({"index.md": cell}), tmp_path)
    assert 'data-numbers="1\n2"' in built.page.read_text()
    assert ":lineno-start: has no effect" in built.warnings[0].message


@pytest.mark.parametrize("start", ["", ABSENT], ids=["live", "stored"])
@pytest.mark.parametrize(
    ("option", "shown"),
    [("results: hide", ["DRAWN"]), ("fig-show: hide", ["PRINTED", "VALUE"])],
)
def test_knitr_hides_results_and_figures_apart(publish, tmp_path, start, option, shown):
    def picture(word):
        return {
            "image/svg+xml": f"<svg xmlns='http://www.w3.org/2000/svg'><text>{word}</text></svg>"
        }

    source = f"""#| {option}\n{start}\nprint('printed'.upper())
display({{k: v % 'drawn'.upper() for k, v in {picture("%s")}.items()}}, raw=True)
'value'.upper()"""
    saved = stream("PRINTED"), display(picture("DRAWN")), display({"text/plain": "VALUE"})
    built, _ = publish(code(source, *saved))
    page = built.page.read_bytes()
    page += b"".join(map(b64decode, re.findall(rb"svg\+xml;base64,([\w+/=]+)", page)))
    site = page + b"".join(texts_in(tmp_path / "site"))
    for word in ("PRINTED", "VALUE", "DRAWN"):
        found = re.search(
            rf"[>'\";]{word}(?:[<'\"&\n]|\\n)".encode(), page if word in shown else site
        )
        assert bool(found) == (word in shown), word
