"""The author's environment variables stay on the author's machine."""

from builder.build import build

CELLS = [
    "%env",
    "import os\nprint(os.environ, os.environb)",
    "print('The token is', os.getenv('DEPLOY_TOKEN'))",
]


def test_no_cell_can_publish_them(write_project, tmp_path, monkeypatch):
    monkeypatch.setenv("DEPLOY_TOKEN", "open-sesame")
    text = "".join(f"```{{code-cell}} python\n{code}\n```\n" for code in CELLS)
    page = build(write_project({"index.md": text}), tmp_path / "site").page.read_text("utf-8")
    assert "The token is None" in page and "PYTHONHASHSEED" in page
    assert "open-sesame" not in page
