import json
import shlex
import tarfile
from importlib.metadata import Distribution
from pathlib import Path

import pytest
import yaml

from builder.commands.new import add_workflow, new_project
from builder.commands.new.pin import release_address
from builder.problems import LabpressError

ROOT = Path(__file__).parents[4]
RELEASE = "https://github.com/a/labpress/releases/download/v1.0/labpress-1.0-py3-none-any.whl"


def names(folder):
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}


def test_the_starter_has_one_short_lab(tmp_path):
    new_project(tmp_path / "a" / "b")
    [lab] = (tmp_path / "a/b/labs").iterdir()
    assert len(lab.read_text().splitlines()) < 45


def test_the_starter_book_builds_without_a_warning(labpress, tmp_path):
    assert "Wrote a book" in labpress("new", "--book", tmp_path).stdout
    built = labpress("build", "--strict", cwd=tmp_path)
    assert "Live cells: 1 of 1" in built.stdout, built.stderr
    growth = (tmp_path / "dist/growth.html").read_text(encoding="utf-8")
    assert 'href="forecasts.html#ponds"' in growth and "Why forecasts fail</a> shows" in growth


def test_the_example_is_the_whole_chapter(tmp_path):
    new_project(tmp_path, example=True)
    chapter = {name for name in names(ROOT / "content") if "__pycache__" not in name}
    assert "index.md" in chapter and chapter < names(tmp_path)


@pytest.mark.parametrize("name", ["index.md", "labs", ".github/workflows/pages.yml"])
def test_nothing_is_written_if_anything_is_in_the_way(tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(LabpressError, match="already exists"):
        new_project(tmp_path)
    assert names(tmp_path) == {name} and (tmp_path / name).read_text() == "mine"


def test_a_repository_keeps_its_own_ignore_file(tmp_path):
    (tmp_path / ".gitignore").write_text("mine")
    new_project(tmp_path)
    assert (tmp_path / ".gitignore").read_text() == "mine"


@pytest.mark.parametrize("file", ["builder/commands/new/pages.yml", ".github/workflows/pages.yml"])
def test_a_workflow_deploys_only_what_it_has_verified(file):
    jobs = yaml.safe_load((ROOT / file).read_text())["jobs"]
    steps = [step.get("run") or step["uses"].partition("@")[0] for step in jobs["build"]["steps"]]
    assert steps[-3:] == [
        "labpress build --strict",
        "labpress verify",
        "actions/upload-pages-artifact",
    ]
    assert jobs["deploy"]["needs"] == "build"


def test_a_checkout_gives_the_workflow_its_source(tmp_path):
    add_workflow(tmp_path)
    named = (tmp_path / ".github/labpress/requirements.txt").read_text().strip()
    with tarfile.open(tmp_path / named) as source:
        held = {name.partition("/")[2] for name in source.getnames()}
    assert {"pyproject.toml", "builder/making/hook.py", "site_assets/package-lock.json"} < held
    assert (tmp_path / named).stat().st_size < 1_000_000


def test_the_author_is_told_which_pages_a_workflow_publishes(tmp_path):
    for name in ("exam", "lecture", "_draft"):
        (tmp_path / f"{name}.qmd").write_text(f"# {name}")
    assert add_workflow(tmp_path).endswith("which publishes exam.qmd, lecture.qmd.")


def test_a_workflow_for_one_page_builds_no_other(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (page := Path("week 1/Ada's #1 Übung.qmd")).parent.mkdir()
    page.write_text("# Lecture")
    add_workflow(page)
    jobs = yaml.safe_load(Path(".github/workflows/pages.yml").read_bytes())["jobs"]
    commands = [shlex.split(step.get("run", "")) for step in jobs["build"]["steps"]]
    assert ["labpress", "build", "--strict", page.as_posix()] in commands


def test_an_upgrade_keeps_the_authors_workflow_and_replaces_the_copy(tmp_path):
    add_workflow(tmp_path)
    workflow, pin = tmp_path / ".github/workflows/pages.yml", tmp_path / ".github/labpress"
    fresh = names(pin), (pin / "requirements.txt").read_text()
    workflow.write_text(mine := workflow.read_text().replace("--strict", "--no-solutions"))
    next(pin.glob("labpress-*")).rename(pin / "labpress-0.0.1-py3-none-any.whl")
    (pin / "requirements.txt").write_text("./.github/labpress/labpress-0.0.1-py3-none-any.whl")
    assert add_workflow(tmp_path).startswith("Kept")
    assert workflow.read_text() == mine
    assert (names(pin), (pin / "requirements.txt").read_text()) == fresh


def test_a_workflow_is_added_neither_over_another_nor_to_a_mistyped_folder(tmp_path):
    (workflow := tmp_path / ".github/workflows/pages.yml").parent.mkdir(parents=True)
    workflow.write_text("run: jekyll build")
    with pytest.raises(LabpressError, match="already exists"):
        add_workflow(tmp_path)
    with pytest.raises(LabpressError, match="does not exist"):
        add_workflow(tmp_path / "cuorse")
    assert names(tmp_path) == {".github/workflows/pages.yml"}


@pytest.mark.parametrize(
    ("address", "hashes", "pinned"),
    [
        (RELEASE, {"sha256": "ab"}, f"{RELEASE}#sha256=ab"),
        (RELEASE, {}, None),
        (f"{RELEASE}?token=secret", {"sha256": "ab"}, None),
        ("https://intranet.test/labpress-1.0-py3-none-any.whl", {"sha256": "ab"}, None),
        ("file:///home/me/labpress-1.0-py3-none-any.whl", {"sha256": "ab"}, None),
    ],
)
def test_only_a_public_release_is_named_in_place_of_a_copy(tmp_path, address, hashes, pinned):
    origin = {"url": address, "archive_info": {"hashes": hashes}}
    (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    assert release_address(Distribution.at(tmp_path)) == pinned
