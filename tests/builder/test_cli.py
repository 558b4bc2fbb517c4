import errno
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import builder.build
from builder.cli import main
from builder.execute.inputs import HOME


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("source", ["index.md", "content/index.md"])
def test_build_finds_the_chapter_and_ends_with_the_file_to_open(tmp_path, source):
    (tmp_path / source).parent.mkdir(exist_ok=True)
    (tmp_path / source).write_text("# Found")
    assert command("build").stdout == f"Open {tmp_path / 'dist/index.html'}\n"
    assert "Found" in (tmp_path / "dist/index.html").read_text(encoding="utf-8")


def test_a_list_of_pages_is_not_passed_over_for_the_folder_that_holds_them(tmp_path):
    (tmp_path / "content").mkdir()
    (tmp_path / "index.md").write_text("---\npages: [content/week1.qmd]\n---\n# Course")
    for name in ("week1", "exam"):
        (tmp_path / f"content/{name}.qmd").write_text(f"# {name}")
    assert command("build").exit_code == 0
    pages = {file.name for file in (tmp_path / "dist").rglob("*.html")}
    assert pages == {"index.html", "week1.html", "offline.html"}


@pytest.mark.parametrize("name", ["lecture.py", "lecture.tex", "lecture.html"])
def test_a_file_of_another_kind_is_not_taken_for_markdown(tmp_path, name):
    (tmp_path / name).write_text("# %% tags=['remove-cell']\nanswer = 42")
    refused = command("build", name)
    assert refused.exit_code == 1 and f"{name} is not a Markdown" in refused.stderr
    assert not (tmp_path / "dist").exists()


def test_a_warning_is_printed_and_strict_makes_it_an_error(tmp_path):
    (tmp_path / "notes.md").write_text("# Notes\n\n![](gone.png)\n")
    lenient, strict = command("build", "notes.md"), command("build", "notes.md", "--strict")
    assert (lenient.exit_code, strict.exit_code) == (0, 1)
    assert lenient.stderr.startswith("notes.md:3: warning")
    assert strict.stderr.startswith("notes.md:3: error")


def test_a_failed_build_leaves_the_last_site(tmp_path):
    (tmp_path / "index.md").write_text("# Good")
    command("build")
    before = (tmp_path / "dist/index.html").read_bytes()
    (tmp_path / "index.md").write_text("# Bad\n\n$\\frac{$")
    assert command("build").exit_code == 1
    assert (tmp_path / "dist/index.html").read_bytes() == before


def test_building_into_the_project_itself_loses_nothing(tmp_path):
    (tmp_path / "index.md").write_text("# Mine")
    for flags in ([], ["--single-file"], []):
        assert command("build", "-o", ".", *flags).exit_code == 0
    assert (tmp_path / "index.md").read_text() == "# Mine"


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ("labs", "in the project's labs/"),
        ("data/site", "in the project's data/"),
        ("handout.html", "Try -o handout;"),
        ("index.md", "index.md is a file"),
        ("index.md/site", "index.md is a file"),
        ("taken", "assets is a file"),
        ("link", "link is a broken link"),
    ],
)
def test_a_bad_output_is_refused_before_anything_is_written(tmp_path, output, reason):
    (tmp_path / "index.md").write_text("# Mine")
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/assets").touch()
    (tmp_path / "link").symlink_to("nowhere")
    before = set(tmp_path.rglob("*"))
    finished = command("build", "-o", output)
    assert finished.exit_code == 1 and reason in finished.stderr
    assert set(tmp_path.rglob("*")) == before


def test_a_linked_folder_and_a_wheel_in_it_outlive_every_kind_of_build(tmp_path):
    (tmp_path / "index.md").write_text("# Mine")
    (tmp_path / "public").mkdir()
    (tmp_path / "public/mine.whl").write_text("A wheel")
    (tmp_path / "dist").symlink_to("public")
    for flags in ([], ["--single-file"], []):
        assert command("build", *flags).exit_code == 0
    assert (tmp_path / "dist").is_symlink() and (tmp_path / "public/index.html").is_file()
    assert (tmp_path / "public/mine.whl").read_text() == "A wheel"


def test_a_full_disk_anywhere_gets_a_short_message(monkeypatch):
    def fail(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(builder.build, "build", fail)
    finished = command("build")
    assert finished.exit_code == 1
    assert finished.stderr.endswith("is full. Free some space and try again.\n")


def test_run_takes_its_state_from_text_or_a_file(tmp_path):
    (tmp_path / "state.json").write_text('{"degree": 3}', encoding="utf-8-sig")
    printed = command("run", "capacity", "--state", '{"degree": 3}').stdout
    assert len(json.loads(printed)["coefficients"]) == 4
    assert command("run", "capacity", "--state", "@state.json").stdout == printed


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--state", '{"degree": 99}'], "degree"),
        (["--state", '{"degre": 1}'], "degre"),
        (["--state", "{"], "JSON"),
        (["--state", "@gone.json"], "gone.json"),
        (["--file", "table"], "FIELD=PATH"),
        (["--file", "table=gone.csv"], "gone.csv"),
    ],
)
def test_a_bad_state_exits_with_2(arguments, named):
    finished = command("run", "capacity", *arguments)
    assert (finished.exit_code, finished.stdout) == (2, "")
    assert named in finished.stderr


def test_redirected_output_is_utf_8_under_any_code_page(labpress, tmp_path):
    (tmp_path / "index.md").write_text("# Notes\n\n![](β.png)\n", encoding="utf-8")
    built = labpress("build", "-o", "α", cwd=tmp_path, env={"PYTHONIOENCODING": "cp1252"})
    assert built.returncode == 0 and "β.png" in built.stderr
    assert built.stdout == f"Open {tmp_path / 'α/index.html'}\n"


def test_verify_tries_the_edge_that_comes_with_windows(tmp_path):
    edge = tmp_path / "Microsoft/Edge/Application/msedge.exe"
    edge.parent.mkdir(parents=True)
    edge.touch(0o755)
    code = """if True:
        from unittest.mock import Mock
        from builder.commands.verify.chromium import launch_chromium
        playwright = Mock(**{"chromium.executable_path": "none"})
        launch_chromium(playwright)
        print(playwright.chromium.launch.call_args.kwargs["executable_path"])
    """
    windows = {"PATH": "", "PROGRAMFILES(X86)": str(tmp_path), "PYTHONPATH": str(HOME)}
    found = subprocess.check_output([sys.executable, "-c", code], env=windows, text=True)
    assert found == f"{edge}\n"
