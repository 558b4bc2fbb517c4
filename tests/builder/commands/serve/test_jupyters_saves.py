from builder.commands.serve.saves import Saves


def test_only_the_notebook_itself_starts_a_build(tmp_path):
    (tmp_path / ".ipynb_checkpoints").mkdir()
    with Saves(tmp_path) as saves:
        (tmp_path / ".ipynb_checkpoints/a-checkpoint.ipynb").write_text("{}")
        (tmp_path / ".~a.ipynb").write_text("{}")
        assert not saves.made.wait(0.5)
        (tmp_path / "a.ipynb").write_text("{}")
        assert saves.made.wait(30)
