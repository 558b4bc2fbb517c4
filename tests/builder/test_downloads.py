"""In a book, a link to one of the author's files publishes it, unless that would be a leak."""

import re

import pytest

from builder.build import build
from builder.problems import BuildError
from builder.read.solutions import marks
from builder.render import media
from tests.leaks import texts_in

INDEX = "---\npages: [week/a.md]\n---\n# Front\n"
LINK = re.compile(r'<a [^>]*href="([^"#]*)([^"]*)"[^>]*download="([^"]*)"[^>]*>([^<]*)')


@pytest.fixture
def publish(write_project, tmp_path):
    def publish(text, files, **flags):
        project = write_project({"index.md": INDEX, "week/a.md": text, **files})
        return build(project, tmp_path / "site", **flags)

    return publish


def downloads(page):
    """Each one's words, the name to save it under, its text and its fragment."""
    text = page.read_text(encoding="utf-8").partition("<article")[2].partition("</article")[0]
    links = LINK.findall(text)
    return [(words, name, (page.parent / to).read_text(), at) for to, at, name, words in links]


def leaks(folder):
    return any(b"SECRET" in text for text in texts_in(folder))


def test_every_form_of_link_gives_the_file_under_its_own_name(publish, tmp_path):
    text = (
        "[Data](../data/x.csv?raw=true) [](/slides.pdf#page=2) {download}`Run <run.py>`\n"
        '<a href="Makefile">Make</a> [Tides](mar%C3%A9e%201.c++)'
    )
    files = {"data/x.csv": "1", "slides.pdf": "2", "week/run.py": "3", "week/Makefile": "4"}
    built = publish(text, {**files, "week/marée 1.c++": "5", "data/y.csv": "SECRET"}, strict=True)
    assert downloads(tmp_path / "site/week/a.html") == [
        ("Data", "x.csv", "1", ""),
        ("slides.pdf", "slides.pdf", "2", "#page=2"),
        ("Run", "run.py", "3", ""),
        ("Make", "Makefile", "4", ""),
        ("Tides", "marée 1.c++", "5", ""),
    ]
    listed = "data/x.csv, slides.pdf, week/Makefile, week/marée 1.c++, week/run.py"
    assert built.notes == [f"Publishing these files of yours: {listed}"]
    assert not leaks(tmp_path / "site")


def test_a_file_that_turns_up_or_changes_reaches_the_page(write_project, tmp_path):
    book = write_project({"index.md": INDEX, "week/a.md": "---\nkernelspec: {}\n---\n[x](x.csv)"})
    [warning] = build(book, tmp_path / "site").warnings
    assert warning.message.endswith("and to no visible file in its folder")
    for text in ("first", "second"):
        (book / "week/x.csv").write_text(text)
        build(book, tmp_path / "site", strict=True)
        assert downloads(tmp_path / "site/week/a.html") == [("x", "x.csv", text, "")]


def test_pages_hidden_files_and_files_outside_are_never_published(write_project, tmp_path):
    names = ["k.md", "k.IPYNB", "k.qmd", "k.Rmd", "k.rst", "k.html", "k.md.bak", ".env", ".git/x"]
    links = [*names, "page.pdf", "far.csv", "../../far.csv"]
    text = "---\nkernelspec: {}\n---\n" + "\n".join(f"[words]({name})" for name in links)
    files = {f"book/week/{name}": "SECRET" for name in names}
    top = write_project({"book/index.md": INDEX, "book/week/a.md": text, **files})
    (top / "far.csv").write_text("SECRET")
    (top / "book/week/far.csv").symlink_to(top / "far.csv")
    (top / "book/week/page.pdf").symlink_to("k.md")
    built = build(top / "book", tmp_path / "site")
    assert len(built.warnings) == len(links) and built.notes == []
    assert not leaks(tmp_path / "site")


def test_a_linked_picture_loses_its_metadata(publish, tmp_path):
    picture = '<svg xmlns="http://www.w3.org/2000/svg"><metadata>SECRET</metadata></svg>'
    assert publish("[Large](p.svg)", {"week/p.svg": picture}, strict=True).notes
    assert not leaks(tmp_path / "site")


def test_a_file_that_is_too_large_is_named(publish, monkeypatch):
    monkeypatch.setattr(media, "MAX_FILE_BYTES", 2_000_000)
    with pytest.raises(BuildError, match=r"a\.md:1: error: week/x\.csv is larger than 2 MB"):
        publish("[Data](x.csv)", {"week/x.csv": "0" * 2_000_001})


def test_a_lone_chapter_publishes_no_linked_file(write_project, tmp_path):
    built = build(write_project({"index.md": "[x](x.csv)", "x.csv": "SECRET"}), tmp_path / "site")
    assert "does not publish" in built.warnings[0].message
    assert not leaks(tmp_path / "site")


def test_without_solutions_no_linked_file_gives_one_away(write_project, tmp_path):
    files = {
        "week/hw1-solutions.pdf": "SECRET",
        "week/answers/one.txt": "SECRET",
        "week/region.py": "### BEGIN SOLUTION\nSECRET\n### END SOLUTION\n",
        "week/line.py": "x = 'SECRET'  # SOLUTION\n",
        "week/resolution.py": "# The solution of the heat equation\n",
    }
    text = "\n".join(f"[x](/{name})" for name in files) + "\n```{solution}\n[x](in.py)\n```\n"
    book = write_project({"index.md": INDEX, "week/a.md": text, "week/in.py": "SECRET", **files})
    build(book, tmp_path / "site", strict=True)
    assert len(downloads(tmp_path / "site/week/a.html")) == 6
    built = build(book, tmp_path / "site", solutions=False)
    assert [warning.location.line for warning in built.warnings] == [1, 2, 3, 4]
    assert built.notes == ["Publishing these files of yours: week/resolution.py"]
    assert not leaks(tmp_path / "site")


def test_without_solutions_a_page_that_is_named_as_one_keeps_only_its_title(
    write_project, tmp_path
):
    key = "(key)=\n# Week 1, worked\n\nSECRET\n\n$$SECRET$$ (worked)\n\n[x](x.csv)\n\n# SECRET"
    pages = {"w1.md": "[](w1_solutions.md) {ref}`key` {eq}`worked`", "w1_solutions.md": key}
    book = write_project({"index.md": "---\npages: [w*.md]\n---\n", "x.csv": "SECRET", **pages})
    build(book, tmp_path / "site", strict=True)
    assert leaks(tmp_path / "site")
    built = build(book, tmp_path / "site", strict=True, solutions=False)
    assert built.notes == ["Leaving out these pages, which are solutions: w1_solutions.md"]
    assert not leaks(tmp_path / "site")
    page = (tmp_path / "site/w1_solutions.html").read_text(encoding="utf-8")
    assert "Week 1, worked</h1>" in page and "not published yet" in page


def test_which_names_say_that_a_file_is_solutions():
    says = [
        *("solutions.md", "Solutions/a.md", "week/answers/a.pdf", "01_numpy_solutions.ipynb"),
        *("Ex1Solution.ipynb", "hw1-sol.py", "solution3b.md", "solutions-ex3.md", "answer_key.pdf"),
        *("HW2 (solutions).ipynb", "hw1.solutions.tar.gz", "PS1SOLUTIONS.pdf"),
    ]
    others = ["resolution.csv", "solution-of-odes.md", "aerosol.md", "solvers/a.py", "solar3.csv"]
    assert [name for name in says + others if marks.is_path(name)] == says
