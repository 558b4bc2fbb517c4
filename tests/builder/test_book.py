"""A book's pages are made side by side, reused while they may be, and published together."""

import json
import re
import shutil
import sys

import pytest

from builder import book as making
from builder import cache
from builder.assets import ASSET_PATH
from builder.build import SPARED, build
from builder.problems import BuildError, LabpressError
from tests.leaks import texts_in

CELL = "```{{code-cell}} python\n{}\n```\n"
BOOK = {
    "index.md": "---\ntitle: Heat\npages: [one.md, week 2/two.md, three.md]\n---\nWelcome.\n",
    "one.md": "# Rods\n\n$$a = b$$ (rod)\n\n```{include} shared.md\n```\n\n![A plate](p.svg)\n",
    "week 2/two.md": "# Plates\n\nBy {eq}`rod`.\n\n![Again](../p.svg)\n\n" + CELL.format("6 * 7"),
    "three.md": "# Data\n\n" + CELL.format("print('read', open('data/x.txt').read())"),
    "shared.md": "Shared words.\n",
    "p.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>',
    "data/x.txt": "first",
}


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def files_in(folder):
    return {
        f.relative_to(folder).as_posix(): f.read_bytes() for f in folder.rglob("*") if f.is_file()
    }


def text_of(page):
    html = page.read_text(encoding="utf-8").partition("<article")[2].partition("</article")[0]
    return " ".join(re.sub("<[^>]*>", " ", html).split())


@pytest.fixture
def book(write_project):
    return write_project(BOOK)


@pytest.fixture
def rebuild(tmp_path, monkeypatch):
    """Builds into tmp_path/site, and gives the pages that were made and not reused."""
    made, make_page = [], making.make_page
    monkeypatch.setattr(making, "make_page", lambda *a: made.append(a[2].source) or make_page(*a))

    def rebuild(project, **flags):
        made.clear()
        build(project, tmp_path / "site", **flags)
        return sorted(made)

    return rebuild


def test_each_page_finds_its_assets_and_all_share_one_python(book, tmp_path):
    built = build(book, tmp_path, strict=True)
    assert [tuple(page) for page in built.pages] == [
        ("index.md", "index.html", 0, 0),
        ("one.md", "one.html", 0, 0),
        ("week 2/two.md", "week 2/two.html", 1, 1),
        ("three.md", "three.html", 1, 1),
    ]
    assert built.notes == ["Publishing these files of yours: data/x.txt, p.svg"]
    for page in (tmp_path / each.url for each in built.pages):
        named = re.findall(rf"(?:\.\./)*{ASSET_PATH.pattern}", page.read_text(encoding="utf-8"))
        assert named and all((page.parent / name).is_file() for name in named)
    large = [f.name.partition(".")[0] for f in tmp_path.glob("assets/*") if f.stat().st_size > 3e5]
    assert len(large) == len(set(large)) > 5


EDITS = [  # a file, what is changed in it, and the pages that must be made again
    ("three.md", "# Data", "# Data\n\nMore.", ["three.md"]),
    ("one.md", "$$a = b$$", "$$c$$ (first)\n\n$$a = b$$", ["one.md", "week 2/two.md"]),
    ("shared.md", "Shared", "Common", ["one.md"]),
    ("p.svg", 'width="4"', 'width="8"', ["one.md", "week 2/two.md"]),
    ("data/x.txt", "first", "second", ["three.md"]),
    ("week 2/two.md", "# Plates", "# Sheets", ["week 2/two.md"]),
]


def test_an_edit_remakes_only_what_it_reaches_and_equals_a_first_build(book, rebuild, tmp_path):
    assert len(rebuild(book)) == 4
    assert rebuild(book) == []
    for name, old, new, pages in EDITS:
        edit(book / name, old, new)
        assert rebuild(book) == pages, name
    rebuild(book)
    assert "By (1.2)" in text_of(tmp_path / "site/week 2/two.html")
    assert "read second" in text_of(tmp_path / "site/three.html")
    build(shutil.copytree(book, tmp_path / "elsewhere"), tmp_path / "fresh")
    assert files_in(tmp_path / "site") == files_in(tmp_path / "fresh")


def test_a_picture_that_turns_up_is_noticed_and_warnings_are_told_each_time(book, tmp_path):
    (book / "one.md").write_text("---\nkernelspec: {}\n---\n$$a$$ (rod)\n\n![Late](late.svg)")
    for _ in range(2):
        [warning] = build(book, tmp_path).warnings
        assert "late.svg does not exist" in warning.message
    with pytest.raises(BuildError, match=r"one\.md:6: error: .*late\.svg"):
        build(book, tmp_path, strict=True)
    shutil.copy(book / "p.svg", book / "late.svg")
    assert build(book, tmp_path).warnings == []


def test_a_page_that_reads_the_clock_is_never_reused(book, rebuild):
    edit(book / "three.md", "# Data", '# Data\n\n{eval}`__import__("time").time()`')
    rebuild(book)
    assert rebuild(book) == ["three.md"]


def test_a_computed_title_is_quoted_with_its_value(book, tmp_path):
    edit(book / "three.md", "# Data", '(data)=\n# The {eval}`open("data/x.txt").read()` data')
    edit(book / "one.md", "# Rods", "# Rods\n\nSee {ref}`data`.")
    for word in ("first", "second"):
        (book / "data/x.txt").write_text(word)
        build(book, tmp_path)
        assert f"See The {word} data" in text_of(tmp_path / "one.html")


def test_the_errors_of_all_pages_are_told_and_nothing_is_written(book, tmp_path):
    edit(book / "one.md", "# Rods", "# Rods {claim}`so <1 > 2>`")
    edit(book / "three.md", "# Data", "# Data\n\n{claim}`so <1 > 2>`")
    with pytest.raises(BuildError) as failure:
        build(book, tmp_path / "site")
    assert [str(problem.location) for problem in failure.value.problems] == [
        "one.md:1",
        "three.md:3",
    ]
    assert not (tmp_path / "site").exists()


def test_pages_run_side_by_side_each_in_its_own_python(write_project, tmp_path):
    """Each waits for the other's file, which it could never see if they took turns."""
    meet = (
        "```{{setup}}\nimport os, pathlib, time\nplace = pathlib.Path({!r})\n"
        "(place / str(os.getpid())).touch()\nend = time.time() + 60\n"
        "while len(os.listdir(place)) < 2 and time.time() < end: time.sleep(0.01)\n```\n"
        "Met {{eval}}`len(os.listdir(place))`, {}."
    )
    (place := tmp_path / "meeting").mkdir()
    pages = {name: meet.format(str(place), name) for name in ("a.md", "b.md")}
    build(
        write_project({"index.md": "---\npages: [a.md, b.md]\n---\n", **pages}), tmp_path / "site"
    )
    assert all("Met 2" in text_of(tmp_path / f"site/{name}.html") for name in "ab")


def test_the_last_builds_assets_stay_for_one_more(book, tmp_path):
    def assets():
        build(book, tmp_path)
        return set(ASSET_PATH.findall((tmp_path / "three.html").read_text(encoding="utf-8")))

    first = assets()
    (book / "data/x.txt").write_text("second")
    old = first - assets()
    assert old and all((tmp_path / name).is_file() for name in old)
    assets()
    assert not any((tmp_path / name).exists() for name in old)


def test_the_build_says_when_it_keeps_old_assets(book, tmp_path):
    build(book, tmp_path)
    (book / "data/x.txt").write_text("second")
    assert [SPARED in build(book, tmp_path).notes for _ in range(2)] == [True, False]


def test_a_file_that_is_withdrawn_goes_at_once(book, tmp_path):
    (book / "data/x.txt").write_text("SECRET_grades")
    build(book, tmp_path)
    edit(book / "three.md", "open('data/x.txt').read()", "1")
    assert build(book, tmp_path).notes == ["Publishing these files of yours: p.svg"]
    assert not any(b"SECRET_grades" in text for text in texts_in(tmp_path))


def test_a_page_that_is_withdrawn_goes_at_once_with_all_that_was_its_own(book, tmp_path):
    build(book, tmp_path)
    edit(book / "index.md", "week 2/two.md, three.md", "")
    build(book, tmp_path)
    assert not (tmp_path / "week 2").exists()
    assert not any(b"data/x.txt" in data for data in files_in(tmp_path).values())


def test_code_cannot_publish_another_page(write_project, tmp_path):
    notebook = "---\nkernelspec: {}\n---\n" + CELL.format("len(open('b.md').read())")
    files = {"index.md": "---\npages: [a.md, b.md]\n---\n", "a.md": notebook, "b.md": "<!-- 42 -->"}
    built = build(write_project(files), tmp_path)
    assert built.notes == [] and "b.md" in built.warnings[0].message


def test_a_folder_under_files_is_published_without_the_pages_in_it(write_project, tmp_path):
    files = {
        "index.md": "---\npages: [labs/a.md]\nfiles: [labs]\n---\n",
        "labs/a.md": CELL.format("1") + "```{solution}\nSECRET_key\n```\n",
        "labs/x.csv": "1",
    }
    built = build(write_project(files), tmp_path / "site", solutions=False)
    assert built.notes == ["Publishing these files of yours: labs/x.csv"]
    assert not any(b"SECRET_key" in text for text in texts_in(tmp_path / "site"))


def test_pages_that_are_read_at_once_do_not_upset_each_other(write_project, tmp_path):
    """pybtex is told to pass over such a name by a switch that all threads share."""
    works = "".join(f"@book{{k{n}, author = {{A, B, C, D}}, year = {n}}}\n" for n in range(30))
    files = {"index.md": "---\npages: [p*.md]\n---\n"}
    for n in range(6):
        files |= {f"p{n}.md": f"---\nbibliography: {n}.bib\n---\n[@k{n}]", f"{n}.bib": works}
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        build(write_project(files), tmp_path / "site", strict=True)
    finally:
        sys.setswitchinterval(usual)
    assert all(f"A, {n}" in text_of(tmp_path / f"site/p{n}.html") for n in range(6))


def test_a_cache_that_has_lost_an_asset_makes_the_page_again(book, rebuild, tmp_path):
    rebuild(book)
    before = files_in(tmp_path / "site")
    [picture] = [name for name in before if name.endswith(".svg")]
    cache._entry("pages", picture).unlink()
    assert "one.md" in rebuild(book)
    assert files_in(tmp_path / "site") == before


def test_a_book_is_not_one_file(book, tmp_path):
    with pytest.raises(LabpressError, match="cannot be one file"):
        build(book, tmp_path, single_file=True)


def test_the_command_shows_progress_and_reports_each_page(book, labpress, tmp_path):
    built = labpress("build", book, "-o", tmp_path / "site", "--report", tmp_path / "report.json")
    assert "Running three.md (page 4 of 4)..." in built.stderr
    assert "Live cells: 2 of 2" in built.stdout
    assert len(json.loads((tmp_path / "report.json").read_text())["pages"]) == 4


def test_a_list_of_no_other_pages_gives_a_lone_chapter(write_project, tmp_path):
    build(write_project({"_toc.yml": "root: intro\n", "intro.md": "# Words\n"}), tmp_path)
    assert ".masthead{" in (tmp_path / "index.html").read_text(encoding="utf-8").replace(" {", "{")
