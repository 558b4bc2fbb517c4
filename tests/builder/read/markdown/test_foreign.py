"""Other tools' syntax warns, and its content stays visible."""

import pytest


@pytest.mark.parametrize(
    ("text", "visible"),
    [
        ("{% include note.html text='*Mind* this' %}", "text='Mind this'"),
        ("{{< youtube abc >}}", "{{< youtube abc >}}"),
        ("{{ page.title }}", "{{ page.title }}"),
        ("{% highlight c %}\nint *a, *b;\n{% endhighlight %}", "int *a, *b;"),
        ("Text\n{: .notice}".replace("\n", " "), "Text {: .notice}"),
        ("[words]{.smallcaps}", "[words]{.smallcaps}"),
        ('!!! note "Title"\n\n    Body *text*\n\nAfter', "Title Body text After"),
        ('=== "Tab"\n    Body', "Tab Body"),
        ('--8<-- "a.md"', '--8<-- "a.md"'),
        ('::: {.callout-tip title="Title"}\nBody\n:::', "Title Body"),
        ("::: {.callout-note}\n## Title\nBody\n:::", "Title Body"),
        (":::info Title\nBody\n:::", "Title Body"),
        ("```{r setup, echo=FALSE}\nx <- 1\n```", "x <- 1"),
        ("```{python}\n#| echo: false\n```", "#| echo: false"),
        ("```mermaid\na --> b\n```", "a --> b"),
        (":::{card} Title\n:footer: Foot\nBody\n:::", "{card} Title :footer: Foot Body"),
        ("{term}`entropy`", "entropy"),
        (":doc:`intro`", ":doc:`intro`"),
        ("[[Other note|words]]", "[[Other note|words]]"),
        ("an ==important== word", "==important=="),
        ("[see @smith, p. 3]", "[see @smith, p. 3]"),
        ("## Title {#sec-a}\n@sec-a", "Title Title"),
        ("[a](other.md)", "a"),
    ],
)
def test_it_warns_and_shows(convert, text, visible):
    page = convert(f"First\n\n{text}", "notes.md")
    assert page.places == ["notes.md:3: warning"]
    assert visible in page.text


def test_strict_makes_it_an_error(convert):
    assert convert("{{ a }}", strict=True).places == ["index.md:1: error"]


def test_labels_of_d2l_and_quarto_take_effect(convert):
    text = (
        "![A *cat*](a.svg)\n:width:`40px`\n:label:`cat`\n\n$$a$$\n:eqlabel:`sum`\n\n"
        "![Dog](a.svg){#fig-dog}\n\n$$b$$ {#eq-b}\n\n![c]({{ site.baseurl }}/a.svg) ![[a.svg]]\n\n"
        ":numref:`cat` :eqref:`sum` @fig-dog @eq-b"
    )
    page = convert({"notes.md": text, "a.svg": "<svg/>"}, "notes.md")
    assert page.text == "Figure 1. A cat ⟦a⟧(1) Figure 2. Dog ⟦b⟧(2) Figure 1 (1) Figure 2 (2)"
    assert page.html.count('src="assets/a.') == 4
    assert "width:40px" in page.html


def test_surplus_cells_of_a_table_are_not_dropped(convert):
    page = convert("|a|\n|-|\n|b|c|")
    assert (page.text, page.places) == ("a b c", ["index.md:3: warning"])


@pytest.mark.parametrize(
    "text",
    ["me@example.org and @me", "the set {a, b}, {1} or {x}", "a[i][j], 10:30", "a == b == c"],
)
def test_ordinary_text_draws_no_warning(convert, text):
    page = convert(text)
    assert (page.text, page.problems) == (text, [])
