"""Includes and pictures: what is found, and what stays out."""

from unicodedata import normalize

import pytest

from tests.builder.cases import FOLDER, cases_in

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"><!--SECRET--></svg>'


def include(name, *options, directive="include"):
    return f"```{{{directive}}} {name}\n" + "".join(f"{line}\n" for line in options) + "```\n"


def pictures(page):
    return [asset.path for asset in page.page.assets if not asset.path.endswith(".woff2")]


def test_paths_are_relative_to_the_file_that_holds_them(convert):
    part = "\ufeff---\r\ntitle: x\r\n---\r\n"
    part += "![a](<mon é.svg>) ![b](/par%20t/mon%20%C3%A9.svg)\r\n{eq}`x`"
    files = {"index.md": include("par t/é.md"), "par t/é.md": part.encode(), "par t/mon é.svg": SVG}
    page = convert(files)
    assert page.places == ["par t/é.md:5: error"]
    (picture,) = pictures(page)
    assert page.html.count(f'src="{picture}"') == page.html.count('width="30" height="20"') == 2


def test_lab_core_means_the_installed_package_and_no_more(convert):
    found = convert(include("lab_core/kit/words.py", ":pyobject: say", directive="literalinclude"))
    assert found.text.startswith("def say(")
    escaped = convert(include("lab_core/../pyproject.toml", directive="literalinclude"))
    assert escaped.places == ["index.md:1: error"]


@pytest.mark.parametrize(
    "text",
    [
        include("../secret.svg"),
        include("../secret.svg", directive="literalinclude"),
        include("../secret.svg", directive="figure"),
        include("link.svg"),
        include("folder/secret.svg"),
        include("ABSOLUTE"),
        include(".env", directive="literalinclude"),
        include("../img/secret.svg"),
        "---\nbibliography: ../secret.svg\n---",
        "![a](../secret.svg)",
        "![a](%2e%2e/secret.svg)",
        "![a](/../secret.svg)",
        "![a](../other/secret.svg)",
        "![a](../img/secret.svg)",
        "![a](../img/link.svg)",
        "![a](link.svg)",
        "![a](ABSOLUTE)",
        "<IMG SRC='&#46;./secret.svg'>",
        "a <img src=folder/secret.svg>",
        '<video poster="link.svg"></video>',
        '<picture><source srcset="../secret.svg 2x"></picture>',
        '<svg><image href="../secret.svg"/></svg>',
    ],
)
def test_nothing_from_outside_is_published(convert, write_project, text):
    secrets = dict.fromkeys(["secret.svg", "other/secret.svg", "img/secret.svg", "in/.env"], SVG)
    top = write_project(secrets)
    (top / "in/notes.md").write_text(text.replace("ABSOLUTE", str(top / "secret.svg")))
    (top / "in/link.svg").symlink_to(top / "secret.svg")
    (top / "img/link.svg").symlink_to(top / "secret.svg")
    (top / "in/folder").symlink_to(top / "other")
    page = convert(top / "in", "notes.md")
    assert [place.split(": ")[1] for place in page.places] == ["error"]
    assert pictures(page) == []
    assert "SECRET" not in page.html


@pytest.mark.parametrize(
    ("files", "address"),
    [({"img/a.svg": SVG}, "../img/a.svg"), ({"_config.yml": "", "any/a.svg": SVG}, "/any/a.svg")],
)
def test_a_page_may_use_the_pictures_of_its_book(convert, write_project, files, address):
    texts = {"one/notes.md": f"---\nlayout: page\n---\n![a]({address})"}
    folder = write_project({"one/index.md": f"![a]({address})", **texts, **files}) / "one"
    page = convert(folder, "notes.md")
    assert (len(pictures(page)), page.problems) == (1, [])
    assert not pictures(convert(folder, "index.md"))


@pytest.mark.parametrize("data", [b"", b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff"])
def test_a_damaged_picture_is_shipped_without_a_size(convert, data):
    assert "width" not in convert({"index.md": "![a](a.png)", "a.png": data}).html


def test_includes_that_multiply_are_refused(convert):
    files = {f"{level}.md": include(f"{level + 1}.md") * 10 for level in range(9)}
    page = convert(files | {"9.md": "a", "index.md": include("0.md")})
    assert len(page.problems) == 1
    assert "at most 1000 files" in page.problems[0]


def test_an_included_file_must_be_utf8(convert):
    assert convert({"index.md": include("a.md"), "a.md": b"a\n\xe9"}).places == ["a.md:2: error"]


@pytest.mark.parametrize(("saved", "written"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_name_matches_however_its_accents_are_spelled(convert, saved, written):
    folder, name = normalize(saved, "é/"), normalize(written, "ü")  # even within one path
    text = normalize(written, "![a](é/ü.svg)\n" + include("é\\ü.md"))
    page = convert({"index.md": text, f"{folder}{name}.svg": SVG, f"{folder}{name}.md": "Found"})
    assert (len(pictures(page)), page.text, page.problems) == (1, "Found", [])


def test_a_path_with_backslashes_cannot_leave_the_project(convert, write_project):
    top = write_project({"secret.svg": SVG, "in/index.md": "![a](..\\secret.svg)"})
    assert convert(top / "in").places == ["index.md:1: error"]


def test_no_file_of_the_site_holds_a_comment_or_a_local_path(build_site):
    [case] = [c for c in cases_in(FOLDER / "raw_html.txt") if c.title.startswith("Comments and")]
    site = build_site(case.files)
    files = [file for file in site.rglob("*") if file.is_file()]
    assert len(files) > 3
    assert [file.name for file in files if b"SECRET" in file.read_bytes()] == []
