import pytest

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>'


@pytest.fixture
def read(convert):
    def read(text, **files):
        return convert({"a.qmd": text.encode(), "p.svg": SVG, **files}, "a.qmd")

    return read


def chunk(*options, code="f()"):
    return "".join(["```{python}\n", *(f"#| {line}\n" for line in options), code, "\n```\n"])


@pytest.mark.parametrize(
    ("option", "tags"),
    [
        ("echo: false", "remove-input"),
        ("echo:False", "remove-input"),
        ("echo: fenced", ""),
        ("eval: false", "skip-execution"),
        ("output: false", "remove-output"),
        ("include: no", "remove-cell"),
        ("warning: false", "remove-stderr"),
        ("error: true", "raises-exception"),
        ("code-fold: true", "hide-input"),
        ("code-fold: show", ""),
        ("tags: [hide-output]", "hide-output"),
        ("hide", "remove-cell"),
        ("vscode: {languageId: python}", ""),
    ],
)
def test_a_chunks_options_become_tags(read, option, tags):
    page = read("Text\n\n" + chunk(option))
    [cell] = page.embeds
    assert (cell.kind, cell.options, page.problems) == ("code-cell", {"tags": tags}, [])
    assert (cell.text, str(cell.line(1))) == ("f()\n", "a.qmd:5")


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["echo: flase"], "a.qmd:1: error: the option `echo` is true or false, not flase"),
        (["a: b", "fig-cap: x: y"], "a.qmd:3: error: the options after #| are not YAML"),
        (["echo=FALSE"], "a.qmd:2: error: the options after #| are not YAML"),
        (["inlcude: false"], "a.qmd:1: warning: the option `inlcude` has no effect; did you mean"),
    ],
)
def test_an_option_that_might_hide_a_cell_is_never_passed_over(read, options, problem):
    [found] = read(chunk(*options)).problems
    assert found.startswith(problem)


def test_defaults_come_from_the_project_the_folder_and_the_document(convert):
    head = "---\nexecute: {eval: true}\nformat: {html: {code-fold: true}}\n---\n"
    files = {
        "_quarto.yml": "execute: {echo: false, warning: false, eval: false}",
        "week/_metadata.yml": "execute: {warning: true}",
        "week/a.qmd": head + chunk() + chunk("echo: true") + "```{python, include=FALSE}\n1\n```",
    }
    assert [cell.options["tags"] for cell in convert(files, "week/a.qmd").embeds] == [
        "hide-input remove-input",
        "hide-input",
        "hide-input remove-cell remove-input",
    ]


def test_a_chunk_with_a_figure_is_numbered_and_described(read):
    figure = chunk("label: fig-wave", 'fig-cap: "A *wave*"', "fig-alt: Up and down")
    page = read(f"@fig-wave, @eq-a and @sec-b\n\n{figure}\n$$\nx\n$$ {{#eq-a}}\n\n## B {{#sec-b}}")
    assert page.text == "Figure 1, (1) and B Figure 1. A wave ⟦x⟧(1) B"
    assert (page.embeds[0].options["alt"], page.problems) == ("Up and down", [])


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("::: {.callout-tip}\n## Hint\nA\n:::", 'good" role="note"><p class="callout-title">Hint<'),
        ('::: {.callout-note collapse="true" title="T"}\nA\n:::', 'plain"><summary>T</summary>'),
        ("::: callout-warning\nA\n:::", '<p class="callout-title">Warning</p>'),
        ("::: {#thm-a}\n## Line\nA\n:::\n\n@thm-a", '<a href="#thm-a">Theorem 1</a>'),
        ("::: {.panel-tabset}\n## A\na\n\n## B\nb\n:::", '</details>\n<details class="callout'),
        (':::: {.columns}\n::: {.column width="5%"}\nA\n:::\n::::', "<p>A</p>"),
        ("::: {#fig-a}\nA\n\nWords\n:::", "Figure 1.</span> Words</p>\n</figcaption>"),
        ('![Words](p.svg){fig-alt="Dot"}', "<figcaption>Words</figcaption>"),
        ('![Words](p.svg){#fig-a fig-alt="Dot"}', 'alt="Dot"'),
        ("| a |\n|---|\n| 1 |\n\n: Words {#tbl-a}", "Table 1.</span> Words</figcaption>"),
        ("[*A*]{.mark} H~2~O x^2^ ~~b~~", "<em>A</em> H<sub>2</sub>O x<sup>2</sup> <s>b</s>"),
        ("```{=html}\n<b>A</b>\n```", "<b>A</b>"),
        (
            '```{.python filename="a.py"}\n1\n```',
            'a.py</p><pre tabindex="0"><code class="language-py',
        ),
        ("```{{python}}\n1\n```", '<code class="language-python">'),
        ("df[[a]] and {{b}}\n\n{{< pagebreak >}}", "<p>df[[a]] and {{b}}</p>"),
        ('::: {.content-visible when-format="html"}\nA\n:::', "<p>A</p>"),
        ('::: {.content-hidden when-format="pdf"}\nA\n:::', "<p>A</p>"),
        ('<img src="p.svg" width="400vw">', "width:400px"),
    ],
)
def test_quartos_syntax_is_read_without_a_warning(read, source, html):
    page = read(source)
    assert html in page.html
    assert (page.problems, page.embeds) == ([], [])


@pytest.mark.parametrize(
    "source",
    [
        "::: {.content-hidden}\nSECRET\n```{python}\n1\n```\n:::",
        '::: {.content-visible when-profile="solutions"}\nSECRET\n:::',
        '::: {.content-hidden unless-format="pdf"}\nSECRET\n:::',
        '[SECRET]{.content-hidden when-format="html"}',
        "::: notes\nSECRET\n:::",
        "::: {.hidden}\nSECRET\n:::",
        "```{=latex}\nSECRET\n```",
        chunk("include: false", "fig-cap: SECRET", code=""),
    ],
)
def test_what_quarto_would_hide_is_left_out(read, source):
    page = read(source)
    assert (page.text, page.problems) == ("", [])


def test_macros_in_a_hidden_div_still_hold(read):
    page = read("::: {.hidden}\n$$\n\\newcommand{\\R}{r}\n$$\nSECRET\n:::\n\n$\\R$")
    assert (page.text, page.problems) == ("⟦\\R⟧", [])


def test_includes_start_at_the_main_file(read):
    files = {"parts/_b.qmd": "{{< include parts/_c.qmd >}}\n", "parts/_c.qmd": "C\n" + chunk()}
    page = read("A\n\n{{< include parts/_b.qmd >}}\n", **files)
    assert (page.html, page.problems) == ("<p>A</p>\n<p>C</p>\n", [])
    assert str(page.embeds[0].line(1)) == "parts/_c.qmd:3"


def test_what_is_not_understood_warns_and_stays_visible(read):
    page = read("{{< kbd A >}}\n\n```{mermaid}\ngraph\n```")
    assert page.places == ["a.qmd:1: warning", "a.qmd:3: warning"]
    assert page.text == "{{< kbd A >}} {mermaid} graph"


def test_grid_tables(read):
    grid = (
        "+-----+-----+\n| a   | b   |\n+=====+=====+\n| `|` | - c |\n| d   | - e |\n+-----+-----+\n"
    )
    page = read(f"{grid}\n: Words")
    assert page.problems == []
    assert (
        'Words</figcaption><div class="scroll table" tabindex="0"><table>'
        "<tr><th>a</th><th>b</th></tr>"
        "<tr><td><code>|</code>d</td><td><ul><li>c</li><li>e</li></ul></td></tr>"
    ) in page.html.replace("\n", "")
    joined = read(grid.replace("| a   | b", "| a     b"))
    assert (joined.places, "| a     b" in joined.html) == (["a.qmd:1: warning"], True)
