"""Comments, local paths and hidden boxes, wherever they stand."""

import re
from base64 import b64decode
from urllib.parse import quote

import pytest

from builder.build import build
from tests.leaks import texts_in

DRAWING = "<svg xmlns='http://www.w3.org/2000/svg'><!-- SECRET --><title>kept</title></svg>"
TITLED = "<svg><title>kept</title><g><title>%s</title><desc>Made from %s</desc></g></svg>"


def published(page):
    carried = [b64decode(data) for data in re.findall(r"base64,([\w+/=]*)", page.page.body)]
    drawings = [asset.data for asset in page.page.assets if asset.path.endswith(".svg")]
    embeds = [(embed.argument, embed.options) for embed in page.embeds]
    return str([page.page.body, page.page.title, page.project.settings, carried, drawings, embeds])


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"---\n{key}: kept <!-- SECRET -->\n---"
            for key in ("title", "subtitle", "description", "authors", "date", "license")
        ),
        ":::{image} a.svg\n:alt: kept <!-- SECRET -->\n:::",
        ":::{checkpoint} kept <!-- SECRET -->\n:::",
        ":::{code-cell}\n:caption: kept <!-- SECRET -->\n:::",
        ":::{card}\n:footer: kept <!-- SECRET -->\n:::",
        '[a](https://example.org "kept <!-- SECRET -->")',
        '<p title="kept <!-- SECRET -->">a</p>',
        f'<img src="data:image/svg+xml;utf8,{DRAWING}">',
        f"![a](data:image/svg+xml,{quote(DRAWING)})",
        f"[a](data:image/svg+xml,{quote(DRAWING)})",
        "$$kept^2% SECRET\n$$",
        '<p style="background:url(/home/ada/SECRET.png)">kept</p>',
        '<p style="color: red /* SECRET */">kept</p>',
        '<img alt="kept" src="a.png" style="/* SECRET */ border: 0; /* SECRET">',
        '<svg><text style="/* SECRET */">kept</text></svg>',
        "![a](data:image/svg+xml,{})".format(
            quote('<svg style="/* SECRET */"><title>kept</title></svg>')
        ),
        "kept\n:::{solution}\n\n:hidden:\nSECRET\n:::",
        "a[^b]\n:::{solution}\n:hidden:\nc[^a][^b]\n:::\n[^a]: SECRET\n[^b]: kept",
        "kept\n:::{solution}\n:class: hidden\nSECRET\n:::",
    ],
)
def test_it_is_left_out(convert, text):
    site = published(convert(text))
    assert "SECRET" not in site and "kept" in site


@pytest.mark.parametrize("path", ["/home/ada/SECRET.py", "C:\\Users\\SECRET", "file:///SECRET"])
@pytest.mark.parametrize("text", ["![a](a.svg)", "%s", "<div>%s</div>"])
def test_so_is_a_drawings_title_that_names_a_file(convert, text, path):
    drawing = TITLED % (path, path)
    site = published(convert({"index.md": text.replace("%s", drawing), "a.svg": drawing}))
    assert "SECRET" not in site and "kept" in site


def test_only_what_the_reader_sees_of_a_bibliography_is_published(write_project, tmp_path):
    private = ", ".join(f"{name}={{PRIVY}}" for name in ("file", "annote", "abstract", "keywords"))
    works = f"@book{{a, title={{T}}, note={{Reprinted}}, {private}}}\n@book{{b, title={{PRIVY}}}}"
    text = "---\nbibliography: r.bib\n---\n{cite}`a`\n```{code-cell} python\n1\n```\n"
    page = build(write_project({"index.md": text, "r.bib": works}), tmp_path / "site").page
    assert "Reprinted." in page.read_text("utf-8")
    assert not any(b"PRIVY" in text for text in texts_in(tmp_path / "site"))


@pytest.mark.parametrize("head", ["# Heat %s", "---\ntitle: Heat %s\nsubtitle: Flow %s\n---"])
@pytest.mark.parametrize("attribute", ["hidden", "style='display:none'", "class='d-none'"])
def test_hidden_html_is_only_in_its_own_place(write_project, tmp_path, head, attribute):
    span = f"<span {attribute}>VEILED</span>"
    page = f"{head}\n\nWords %s\n".replace("%s", span)
    book = {"_quarto.yml": "book: {chapters: [index.qmd, a.qmd]}", "index.qmd": "# Front"}
    build(write_project({**book, "a.qmd": page}), tmp_path)
    own = (tmp_path / "a.html").read_bytes()
    assert own.count(b"VEILED") == own.count(f"{attribute}>VEILED".encode()) > 0
    assert {text for text in texts_in(tmp_path) if b"veiled" in text.lower()} == {own}
