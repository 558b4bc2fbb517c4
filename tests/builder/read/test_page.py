"""What reading gives that the cases in tests/builder/cases do not show."""

from textwrap import dedent

from builder.problems import Location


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


def test_contents_hold_no_links_and_no_headings_of_call_outs(convert):
    page = convert("## [A](x)[^1]\n:::{note} N\n### B\n:::\n[^1]: c")
    assert [(h.level, h.id, h.html) for h in page.page.headings] == [(2, "a", "A")]


def test_strict_makes_an_error_of_a_warning(convert):
    assert convert("{{ a }}", strict=True).places == ["index.md:1: error"]


def test_an_authors_name_may_be_given_in_parts(convert):
    page = convert("---\nauthor:\n- name: {given: Ada, family: Byron}\n---")
    assert (page.project.names("authors"), page.problems) == (["Ada Byron"], [])


def test_highlighting_keeps_a_last_line_that_has_no_newline(convert):
    assert convert("```console\n$ ls\nunfinished").text == "$ ls unfinished"
