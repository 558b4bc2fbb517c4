import hashlib
import zipfile
from base64 import urlsafe_b64decode
from pathlib import Path

import pytest
import yaml

from builder.commands.new import add_workflow, new_project
from builder.problems import LabpressError

ROOT = Path(__file__).parents[4]


def names(folder):
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}


def test_the_starter_has_one_short_lab(tmp_path):
    new_project(tmp_path / "a" / "b")
    [lab] = (tmp_path / "a/b/labs").iterdir()
    assert len(lab.read_text().splitlines()) < 45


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


def test_the_workflow_comes_with_a_sound_wheel(tmp_path):
    add_workflow(tmp_path)
    [file] = tmp_path.glob(".github/labpress/*.whl")
    with zipfile.ZipFile(file) as wheel:
        [record] = [name for name in wheel.namelist() if name.endswith("RECORD")]
        rows = [line.split(",") for line in wheel.read(record).decode().splitlines()]
        assert [row[0] for row in rows] == wheel.namelist()
        for name, digest, _ in rows[:-1]:
            assert urlsafe_b64decode(digest[7:] + "=") == hashlib.sha256(wheel.read(name)).digest()
        assert {"builder/cli.py", "site_assets/package-lock.json"} < set(wheel.namelist())
    assert file.stat().st_size < 1_000_000
