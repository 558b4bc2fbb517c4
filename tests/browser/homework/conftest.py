"""A small book with questions, a lab and cells, as a student gets it."""

import pytest

from tests.browser.cells.conftest import PROJECT

ONE = r"""
# Savings

```{lab} interest
A deposit.
```
:::{checkpoint} Growth
:label: amount
What is $\frac{8}{2}$?
```{check:number} 4
```
:::
:::{checkpoint}
Which is warm?
```{check:wrong}
Ice

It is cold.
```
```{check:right}
Tea at $80^\circ$
```
:::
:::{checkpoint}
Make it last 40 years.
```{check:lab} interest
:solution: {"years": 40}
assert state.years == 40
```
:::
:::{checkpoint} Doubling
Complete `twice`.
```{check:starter}
def twice(x): ...
```
```{check:tests}
assert twice(2) == 4
```
```{check:solution}
def twice(x): return 2 * x
```
:::
"""
TWO = """
# Loans

:::{checkpoint}
How many months has a year?
```{check:number} 12
```
:::

```{code-cell} python
:label: scratch
print("scratch")
```
Set `a`.
```{code-cell} python
:tags: [solution]
a = 1
```
Set `b`.
```{code-cell} python
:tags: [solution]
b = 2
```
```{code-cell} python
a + b
```
"""
BOOK = {
    "index.md": "---\ntitle: Money\npages: [week 1/one.md, two.md]\n---\nWelcome.\n",
    "week 1/one.md": ONE,
    "two.md": TWO,
    "labs/interest.py": (PROJECT / "labs/interest.py").read_bytes(),
}
FIRST = "week%201/one.html"


@pytest.fixture(scope="module")
def book(build_site):
    return build_site(BOOK, strict=True)


def address(folder):
    return f"{folder.as_uri()}/"


def save(page, file):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my work").click()
    download.value.save_as(file)
    return file


def number(page):
    return page.get_by_label("Your answer")
