"""Directives, roles, embeds and cross-references."""

from textwrap import dedent

import pytest

from builder.problems import Location


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("```{note}\n*a*\n```", '<p class="callout-title">Note</p>\n<p><em>a</em></p>'),
        ("> [!TIP]\n> a", 'callout-good" role="note"><p class="callout-title">Tip</p>\n<p>a</p>'),
        ("> [!faq]- Why?\n> a", "<summary>Why?</summary>\n<p>a</p>"),
        (":::{dropdown} T\n:open:\na\n:::", " open><summary>T</summary>"),
        (":::{note}\n:::{tip}\na\n:::\nb\n:::\nc", "</div>\n<p>b</p>\n</div>\n<p>c</p>"),
        (":::{note}\n```\n:::\n```\n:::", "<code>:::\n</code>"),
        (":::{prf:lemma} Zorn\n:label: z\na\n:::\n{prf:ref}`z`", '<a href="#z">Lemma 1</a>'),
        (
            ":::{list-table}\n:header-rows: 1\n* - a\n* - b\n:::",
            "<tr>\n<th>a</th>\n</tr>\n<tr>\n<td>b</td>",
        ),
        ("(x)=\n## A *b*\n[](#x) {ref}`c <X>`", '<a href="#x">A <em>b</em></a> <a href="#x">c</a>'),
        ("## Ça va?\n## Ça va?\n[a](#ça-va-1)", '<h2 id="ça-va-1"'),
        ("- [x] a", '<input type="checkbox" disabled checked aria-label="Done"> a'),
        ("a\n: b", "<dt>a</dt>\n<dd>b</dd>"),
        ("{sub}`<` {abbr}`A (b)`", '<sub>&lt;</sub> <abbr title="b">A</abbr>'),
        ("% of people", "<p>% of people</p>"),
        ("% hidden\n{sub}`a`", "<p><sub>a</sub></p>"),
        ('---\nsmartquotes: true\n---\n"a" `"b"`', "“a” <code>&quot;b&quot;</code>"),
    ],
)
def test_html(convert, text, html):
    page = convert(text)
    assert html in page.html
    assert page.problems == []


def test_embeds_know_their_place(convert):
    part = """\
        Text, and
        a {eval}`x < 1`.

        - ::::{lab} swing
          ---
          state: {degree: 8, leaky: true}
          name: first
          ---
          A caption.

          ```{code-cell}
          :label: inner

          print(1)
          ```
          ::::
        """
    main = ":::{table} T\n:::\n```{include} a/b.md\n```\n"
    main += '```{lab}\n:state: {"a":\n  1}\n```\n[](#first)'
    page = convert({"index.md": main, "a/b.md": dedent(part)})
    value, lab, cell, last = page.embeds
    assert page.problems == []
    assert (value.text, value.location) == ("x < 1", Location("a/b.md", 2))
    assert (lab.argument, lab.label, lab.number, lab.location.line) == ("swing", "first", "1", 4)
    assert lab.options == {"state": '{"degree": 8, "leaky": true}'}
    assert (cell.text, cell.location.line, cell.text_line) == ("print(1)\n", 11, 14)
    assert (cell.parent, lab.children) == (lab, [cell])
    assert (last.options, last.number) == ({"state": '{"a": 1}'}, "2")
    assert '<p><span class="caption-number">Figure 1.</span> A caption.</p>' in page.html
    assert '<a href="#first">Figure 1</a>' in page.html


def test_the_words_of_a_titled_role_are_markdown(convert):
    page = convert("{try}`*a* $b$ <c *d* <e>`")
    assert "<p><em>a</em> ⟦b⟧</p>" in page.html


def test_a_backtick_in_the_title_of_a_backtick_fence_is_explained(convert):
    problem = convert("a\n```{note} On `b`\nc\n```").problems[0]
    assert problem.startswith("index.md:2: error") and problem.endswith("fence it with :::")


def test_one_run_reports_every_problem(convert):
    text = """\
        (twice)=
        ## Heading
        (twice)=
        ## Another

        See
        {eq}`twise` and [^nothing].

        ```{lab}
        :stat: 1
        ```
        ```{lab}
        ---
        state: [
        ---
        ```
        :::{note}
        > [](#absent)
        """
    page = convert(dedent(text))
    assert page.places == [f"index.md:{line}: error" for line in (4, 7, 7, 9, 15, 17, 18)]
    assert "did you mean `twice`?" in page.problems[1]


@pytest.mark.parametrize(
    ("main", "extra", "severity"),
    [
        ("index.md", "", "error"),
        ("index.md", "{doc}`next`", "error"),
        ("index.md", "{% raw %}", "warning"),
        ("notes.md", "", "error"),
        ("notes.md", "[next](next.md)", "warning"),
        ("notes.md", "{doc}`next`", "warning"),
        ("notes.md", "{doc}`next` {claim}`a <1>`", "error"),
    ],
)
def test_a_missing_label_is_forgiven_only_in_a_page_of_a_book(convert, main, extra, severity):
    page = convert("{numref}`elsewhere`\n\n" + extra, main)
    assert page.places[0] == f"{main}:1: {severity}"
    assert "elsewhere" in page.text


def test_ref_alone_may_mean_another_page(convert):
    assert convert("{ref}`elsewhere`", "notes.md").places == ["notes.md:1: warning"]
    assert convert("{ref}`elsewhere`").places == ["index.md:1: error"]


@pytest.mark.parametrize(
    ("text", "title", "body"),
    [
        ("# A *b*\nc", "A b", "c"),
        ("---\ntitle: T\n---\n# T\nc", "T", "c"),
        ("---\ntitle: T\n---\n# A\nc", "T", "A c"),
        ("## A", "notes", "A"),
    ],
)
def test_title(convert, text, title, body):
    page = convert(text, "notes.md")
    assert (page.page.title, page.text) == (title, body)


def test_contents_hold_no_links_and_no_headings_of_call_outs(convert):
    page = convert("## [A](x)[^1]\n:::{note} N\n### B\n:::\n[^1]: c")
    assert [(h.level, h.id, h.html) for h in page.page.headings] == [(2, "a", "A")]


def test_highlighting_keeps_the_text(convert):
    assert '<span class="k">if</span> a' in convert("```python\nif a < 1: pass\n```").html
    assert ">&lt;b&gt;\n</code>" in convert("```no-such-language\n<b>\n```").html
    assert convert("```console\n$ ls\nunfinished").text == "$ ls unfinished"
