from pathlib import Path
from tempfile import TemporaryDirectory

from builder.cache import store
from builder.commands.serve.saves import Saves


def test_only_the_notebook_itself_starts_a_build(tmp_path):
    (tmp_path / ".ipynb_checkpoints").mkdir()
    with Saves(tmp_path) as saves:
        (tmp_path / ".ipynb_checkpoints/a-checkpoint.ipynb").write_text("{}")
        (tmp_path / ".~a.ipynb").write_text("{}")
        assert not saves.made.wait(0.5)
        (tmp_path / "a.ipynb").write_text("{}")
        assert saves.made.wait(30)


def test_what_a_build_writes_starts_no_other(tmp_path, monkeypatch):
    monkeypatch.setenv("LABPRESS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    store("results", "first", 1)
    with Saves(tmp_path) as saves:
        store("results", "second", 2)
        with TemporaryDirectory(prefix="labpress-") as scratch:
            Path(scratch, "job").touch()
        assert not saves.made.wait(0.5)
        (tmp_path / "cache.md").write_text("# Caches")
        assert saves.made.wait(30)


def test_a_project_may_lie_in_a_hidden_or_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (project := tmp_path / "tmp1/.drafts").mkdir(parents=True)
    with Saves(project) as saves:
        (project / "index.md").write_text("# Draft")
        assert saves.made.wait(30)
