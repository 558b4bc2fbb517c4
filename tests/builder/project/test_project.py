import pytest

from builder.problems import BuildError, Problems
from builder.project.contents import Entry, open_project
from builder.project.words import project_words
from builder.read import read_page


@pytest.fixture
def project(write_project):
    return lambda text: open_project(write_project({"index.md": text}))


def test_settings_take_one_form(project):
    text = """\
        ---
        title: 1984
        author: {name: Ada}
        date: 2027-01-31
        lang: no
        packages: sympy
        math: {R: '\\mathbb{R}'}
        sidebar: [of, another, tool]
        ---
        Text"""
    opened = project(text)
    assert opened.settings == {
        "title": "1984",
        "authors": ["Ada"],
        "date": "2027-01-31",
        "language": "no",
        "packages": ["sympy"],
        "math": {"\\R": "\\mathbb{R}"},
    }
    assert opened.text == "\n" * 9 + "Text"
    assert opened.location_of("packages").line == 6


def test_toml_with_a_bom_and_crlf(project):
    opened = project(b'\xef\xbb\xbf+++\r\ntitle = "T"\r\nmath = true\r\ndraft = false\r\n+++\r\na')
    assert (opened.settings, opened.for_another_tool) == ({"title": "T", "math": {}}, True)


@pytest.mark.parametrize(("extra", "severity"), [("", "error"), ("layout: post\n", "warning")])
def test_every_bad_setting_is_reported_on_its_line(project, extra, severity):
    text = f"---\ntitle: [a]\nlanguage: a b\nurl: javascript:x\nallow: [all]\nmath: 3\n{extra}---\n"
    opened, problems = project(text), Problems()
    read_page(opened, Entry("index.md", "index.html"), {}, problems)
    found = sorted(problems.found)
    assert [(p.location.line, p.severity) for p in found] == [(n, severity) for n in range(2, 7)]
    assert "scripts, frames, remote-images" in found[3].message
    assert opened.settings == {}


@pytest.mark.parametrize("text", ["---\nFoo\n---\n", "---\n*Not* YAML: a: b\n\n---\n", "---\n---"])
def test_rules_are_not_front_matter(project, text):
    assert project(text).text == text


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("---\na: 1\nb: c: d\n---\n", "index.md:3: error: the front matter is not YAML"),
        (f"---\n{LAUGHS}---\n", "too large"),
        ("---\na: " + "[" * 40 + "\n---\n", "too deeply nested"),
        ("---\na: \x07\n---\n", "not YAML"),
        ("+++\na = \n+++\n", "not TOML"),
        (b"a\n\xe9", "index.md:2: error: this is not UTF-8"),
        (b"a" * 5_000_001, "larger than 5 MB"),
    ],
    ids=range(7),
)
def test_refusals(project, text, message):
    with pytest.raises(BuildError, match=message):
        project(text)


def test_blank_lines_may_come_before_the_front_matter(project):
    opened = project(b"\n \n---\ntitle: T\n---\nText")
    assert (opened.settings, opened.text) == ({"title": "T"}, "\n" * 5 + "Text")
    assert opened.location_of("title").line == 4
    with pytest.raises(BuildError, match=r"index\.md:4: error: the front matter is not YAML"):
        project(b"\n---\na: 1\nb: c: d\n---\n")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_words_that_are_not_utf8_are_refused(write_project, encoding):
    root = write_project({"words.json": '{"prose.theorem": "Théorème"}'.encode(encoding)})
    with pytest.raises(BuildError, match=r"words\.json:1: error: this is not UTF-8"):
        project_words(root)
