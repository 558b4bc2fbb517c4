"""Scripts, frames and remote pictures, with and without leave."""

import pytest

CASES = [
    ('<script src="https://a.example/x.js"></script>', "scripts", "script-src", 'src="https://a'),
    ("<p onclick='x()'>a</p>", "scripts", "script-src", "onclick"),
    ('<a href=" JavaScript:x()">a</a>', "scripts", "script-src", "JavaScript:"),
    ('<iframe src="https://a.example/v"></iframe>', "frames", "frame-src", "<iframe"),
    ("![a](https://a.example/a.png)", "remote-images", "img-src", "<img"),
    ('<img src="//a.example/a.png">', "remote-images", "img-src", "<img"),
]


@pytest.mark.parametrize(("text", "permission", "directive", "live"), CASES)
def test_it_loads_only_with_the_setting_that_the_warning_names(
    convert, text, permission, directive, live
):
    refused = convert(f"a\n\n{text}")
    assert refused.places == ["index.md:3: warning"]
    assert f"`allow: [{permission}]`" in refused.problems[0]
    assert live not in refused.html
    assert refused.page.allowed == {}

    allowed = convert(f"---\nallow: [{permission}]\n---\n{text}")
    assert allowed.problems == []
    assert live in allowed.html
    assert allowed.page.allowed.keys() == {directive}
    assert allowed.page.allowed[directive] <= {"https://a.example", "'unsafe-inline'"}


def test_a_sign_stays_left_of_its_number_in_right_to_left_html(convert):
    page = convert("<div>הערך -9.5 <code>-1</code></div>")
    assert page.html == "<div>הערך \u2066-9.5\u2069 <code>-1</code></div>"


def test_an_address_cannot_write_the_policy(convert):
    page = convert('---\nallow: remote-images\n---\n<img src="https://a.example; script-src */">')
    assert page.page.allowed == {}


def test_absent_pictures_keep_their_words(convert):
    page = convert("![lost](a.png)\n[![badge](https://a.example/b.svg)](https://a.example)")
    assert page.places == ["index.md:1: warning", "index.md:2: warning"]
    assert 'alt="lost"' in page.html
    assert '<a href="https://a.example"><span class="absent">badge</span></a>' in page.html


@pytest.mark.parametrize("text", ["<!-- a", "<script>", "the <title> tag", "<div><textarea>"])
def test_what_is_left_open_does_not_swallow_the_page(convert, text):
    page = convert(f"{text}\n\nrest", "notes.md")
    assert page.places == ["notes.md:1: warning"]
    assert "&lt;" in page.html and page.text.endswith("rest")


@pytest.mark.parametrize("tag", ['<base href="/">', '<meta http-equiv="refresh">', "<link rel=x>"])
def test_tags_that_change_the_whole_page_are_left_out(convert, tag):
    page = convert(tag)
    assert (page.html.strip(), page.places) == ("", ["index.md:1: warning"])


@pytest.mark.parametrize("opening", ["Text <!-- a", "<div><!-- a"])
def test_a_comment_that_would_show_stops_a_chapter(convert, opening):
    [problem] = convert(f"{opening}\n\nb -->").problems
    assert problem.startswith("index.md:1: error: this comment does not end in its paragraph")
