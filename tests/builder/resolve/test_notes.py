"""Footnotes and citations."""

BIBTEX = r"""
@article{one, author = {G{\"o}del, Kurt and van Dyke, Anna}, title = {On <b> \& {DNA} at 5%},
  journal = {Annals}, volume = 3, number = 2, pages = {1--9}, year = 1931, doi = {10.1/a\_b}}
@book{two, author = {A. Ōe and B. Bee and C. Sea}, title = {First}, year = 2000}
@book{three, author = {A. Ōe and others}, title = {Second}, year = 2000, url = {javascript:x}}
@book{uncited, title = {Never}}
"""


def cite(convert, text, bibtex=BIBTEX):
    return convert({"index.md": f"---\nbibliography: a.bib\n---\n{text}", "a.bib": bibtex})


def test_citations(convert):
    page = cite(convert, "{cite:t}`one`, {cite}`two,three`, [see -@one, p. 3], @two, @someone")
    assert page.problems == []
    assert page.text == (
        "Gödel and van Dyke (1931), (Ōe et al., 2000a; Ōe et al., 2000b), (see 1931, p. 3), "
        "Ōe et al. (2000a), @someone References "
        "Kurt Gödel, Anna van Dyke (1931). On <b> & DNA at 5%. Annals, 3(2), 1–9. doi:10.1/a_b "
        "A. Ōe, B. Bee, C. Sea (2000a). First. A. Ōe, et al. (2000b). Second."
    )


def test_comments_subtitles_and_the_keys_of_ads(convert):
    bibtex = "% Ask ada@example.org\n@book{2020A&A...6P, title = {A}, subtitle = {B},\n"
    bibtex += "  % note = {SECRET},\n  author = {Li, C.}, year = 2020}"
    page = cite(convert, "@2020A&A...6P.", bibtex)
    assert (page.text, page.problems) == ("Li (2020). References C. Li (2020). A: B.", [])


def test_a_missing_work_and_broken_bibtex_are_errors(convert):
    page = cite(convert, "{cite}`absent`", "@book{a, title = {A}}\n\n@book{b, title = }\n")
    assert page.places == ["a.bib:3: error", "index.md:4: error"]


def test_the_list_goes_where_the_directive_is(convert):
    assert cite(convert, "```{bibliography}\n```\n[@two]").text.startswith("A. Ōe, B. Bee")


def test_footnotes_are_numbered_in_reading_order_and_by_file(convert):
    page = convert(
        {
            "index.md": "a[^1] b^[inline]\n```{include} b.md\n```\nd[^1]\n\n[^1]: one\n[^x]: spare",
            "b.md": "c[^1]\n\n[^1]: two[^deep]\n\n    more\n[^deep]: three",
        }
    )
    assert page.text == "a1 b2 c3 d1 one ↑ inline ↑ two4 more ↑ three ↑ spare"
    assert page.places == ["index.md:7: warning"]
