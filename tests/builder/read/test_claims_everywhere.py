"""A value or claim is worked out wherever it stands, or refused on its line."""

import pytest

from builder.problems import BuildError

CLAIM = "{claim}`over five <2 > 5>`"
CHECKED = [
    "<details>\n<summary>More</summary>\nIt is %s.\n</details>",
    "<!-- a comment --> %s",
    "<table><tr><td>%s</td></tr></table>",
    '---\ntitle: "%s"\n---',
    '---\nsubtitle: "%s"\n---',
    '---\nabstract: "%s"\n---',
    "# %s",
    ":::{note} %s\n:::",
    ":::{epigraph} %s\n:::",
    ":::{card} %s\n:::",
    "> [!NOTE] %s",
    ":::{table} %s\n:::",
    ":::{figure} a.svg\n%s\n:::",
    ":::{code} python\n:caption: %s\n:::",
    "[%s](https://example.org)",
    "[[Note|%s]]",
    ":::{bibliography}\n%s\n:::",
    ":::{include} a.md\n%s\n:::",
    "a[^1]\n\n[^1]: %s",
]
REFUSED = [
    "![%s](a.svg)",
    '[a](https://example.org "%s")',
    '<img src="a.svg" alt="%s">',
    '<p title="%s">a</p>',
    ":::{image} a.svg\n:alt: %s\n:::",
    ":::{checkpoint} %s\n:::",
    ":::{code-cell}\n:caption: %s\n:::",
    ":::{card}\n:footer: %s\n:::",
    "$$\\text{%s}$$",
    "[%s in @smith]",
]


def lines_of(problems, words):
    return [int(problem.split(":")[1]) for problem in problems if words in problem]


@pytest.mark.parametrize("place", CHECKED)
def test_a_claim_reaches_python(convert, place):
    [claim] = convert(place % CLAIM).embeds
    line = place[: place.index("%s")].count("\n") + 1
    assert claim.text == "over five <2 > 5>"
    assert claim.location.line == (1 if ":caption:" in place else line)


@pytest.mark.parametrize("place", REFUSED)
def test_a_claim_in_plain_text_is_refused(convert, place):
    page = convert("First\n\n" + place % CLAIM, "notes.md")
    assert lines_of(page.problems, "error: {claim} cannot be worked out here") == [3]


@pytest.mark.parametrize("place", ["%s", "<div>%s</div>", "![%s](a.svg)"])
@pytest.mark.parametrize("slip", ["{claim} `a <0>`", "{eval}\n`1`", "{ try }`a <b>`", "{eval}`1"])
def test_a_role_with_a_stray_space_or_no_end_is_refused(convert, place, slip):
    page = convert("First\n\n" + place % slip, "notes.md")
    assert lines_of(page.problems, "} cannot be worked out here") == [3]


def test_so_is_one_in_a_setting_that_is_plain_text(convert):
    page = convert("---\ntitle: T\ndescription: a {eval}`1`\n---")
    assert lines_of(page.problems, "error: {eval} cannot be worked out here") == [3]


def test_a_false_claim_in_raw_html_stops_the_build(build_site):
    with pytest.raises(BuildError, match=r"index\.md:3: error.*2 > 5"):
        build_site({"index.md": CHECKED[0] % CLAIM})


def test_titles_show_their_values(build_site):
    text = "---\ntitle: All {eval}`n` ways\nsubtitle: Or {eval}`n + 1`\n---\n```{setup}\nn = 6\n```"
    page = (build_site({"index.md": text}) / "index.html").read_text(encoding="utf-8")
    for shown in ("<title>All 6 ways<", "<h1>All 6 ways<", '"subtitle">Or 7<', 'content="Or 7"'):
        assert shown in page
