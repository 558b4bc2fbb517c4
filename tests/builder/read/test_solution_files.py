"""Whole pages and files under --no-solutions: left out, published, or asked about."""

import gzip
import io
import tarfile
import zipfile

import pytest

from builder.build import build
from builder.problems import BuildError
from builder.read.solutions import archives
from builder.read.solutions.files import doubt_about
from tests.leaks import texts_in

MARKED = b"x = 0\n### BEGIN SOLUTION\nx = 1\n### END SOLUTION\n"
UNLISTED = {"solutions": False, "solution_files": [], "not_solutions": [], "checked": []}


@pytest.fixture
def homework(write_project, tmp_path):
    def homework(files, settings=""):
        pages = ", ".join(name for name in files if name.endswith(".md"))
        index = f"---\npages: [{pages}]\n{settings}\n---\n"
        built = build(write_project({"index.md": index, **files}), tmp_path, solutions=False)
        return built, b"".join(texts_in(tmp_path))

    return homework


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def tarred(name, data, mode):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode=f"w:{mode}") as archive:
        (member := tarfile.TarInfo(name)).size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return file.getvalue()


@pytest.mark.parametrize("name", ["solutions.md", "aqueous-solutions.md", "solutions/index.md"])
def test_a_name_alone_is_a_question(homework, name):
    files = {"gases.md": "# Gases", "exercises.md": "# Tasks", name: "# Salt\n\nBRINE"}
    with pytest.raises(BuildError, match=f"{name}:1: error: .*`solution_files`.*`not_solutions`"):
        homework(files)
    assert b"BRINE" in homework(files, f"not_solutions: [{name}]")[1]
    assert b"BRINE" not in homework(files, f"solution_files: [{name}]")[1]


def test_a_page_may_answer_for_itself(homework):
    files = {"solutions.md": "---\nnot_solutions: solutions.md\n---\nBRINE"}
    _, site = homework(files | {"key.md": "---\nsolution_files: key.md\n---\nPRIVY"})
    assert b"BRINE" in site and b"PRIVY" not in site


def test_solutions_beside_their_exercises_need_no_list(homework):
    files = {
        "exercises/w1.md": "Ask",
        "solutions/w1.md": "PRIVY",
        "w2.md": "",
        "w2-sol.md": "PRIVY",
    }
    built, site = homework(files)
    assert b"PRIVY" not in site and built.notes[0].endswith(": solutions/w1.md, w2-sol.md")


def test_a_misspelt_entry_stops_the_build(homework):
    with pytest.raises(BuildError, match=r"index\.md:3: error: solution_files: kye\.md names no"):
        homework({"key.md": "PRIVY"}, "solution_files: [kye.md]")


def test_a_document_is_published_only_on_the_authors_word(homework):
    pdfs = {"s/week1.pdf": "SLIDES", "s/key.pdf": "PRIVY", "s/week1-solutions.pdf": "PRIVY"}
    files = {"a.md": "\n".join(f"[x]({name})" for name in pdfs), **pdfs}
    built, site = homework(files)
    assert "s/week1.pdf is left out: it cannot be searched" in built.warnings[0].message
    assert len(built.warnings) == 3 and b"SLIDES" not in site
    built, site = homework(files, "not_solutions: [s/*.pdf]\nsolution_files: [s/key.pdf]")
    assert [warning.location.line for warning in built.warnings] == [3]
    assert b"SLIDES" in site and b"PRIVY" not in site


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (zipped({"a/task.py": MARKED}), "holds a/task.py, which marks a solution on line 2"),
        (zipped({"b.zip": zipped({"answers/1.txt": "4"})}), "holds answers/1.txt, which is named"),
        (zipped({"a.ipynb": '{"tags": ["solution"]}'}), "holds a.ipynb, which speaks of"),
        (zipped({"a.pdf": "%PDF"}), "holds a.pdf, which cannot be searched"),
        (zipped({"a.py": MARKED})[:-30], "cannot be searched"),
        (gzip.compress(MARKED), "holds week, which marks"),
        *(
            (tarred("t.py", MARKED, mode), "holds t.py, which marks")
            for mode in ("gz", "bz2", "xz")
        ),
    ],
    ids=range(9),
)
def test_an_archive_is_searched(data, reason):
    assert doubt_about("week.bin", data, UNLISTED).reason.startswith(reason)
    assert doubt_about("week.bin", data, UNLISTED | {"not_solutions": ["week.bin"]}) is None


def test_an_archive_of_data_is_published_unless_it_is_too_large_to_search(monkeypatch):
    data = zipped({"README.md": "Tides", "a.csv.gz": gzip.compress(b"1,2\n" * 500)})
    assert doubt_about("a.zip", data, UNLISTED) is None
    monkeypatch.setattr(archives, "MOST_BYTES", 1000)
    assert doubt_about("a.zip", data, UNLISTED).reason.endswith("cannot be searched for solutions")
