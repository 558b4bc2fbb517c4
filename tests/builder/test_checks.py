"""The states at which the build tries a lab, beyond those that the page and the lab name."""

import json
import re
import zlib
from time import perf_counter

import pytest

from builder.build import build
from builder.cache import _entry, recall
from builder.commands.verify.built import read_pages
from tests.browser.authoring import CHAPTER, LAB, project

LIMITS = "builder.execute.tasks.checks"
DOWNLOAD = """
    if state.loud:
        yield Download("Save", "saved.txt", lambda: open(f"data/for-{state.kind}.txt").read())
"""


def tried(site):
    return [
        g.request.get("state") for g in read_pages(site)[0].goldens if g.extra and not g.untried
    ]


def untried(site):
    return {g.name: g.untried for g in read_pages(site)[0].goldens if g.untried}


def contents(site):
    return {file.name: file.read_bytes() for file in site.rglob("*") if file.is_file()}


def test_ends_choices_and_downloads_are_tried_and_their_files_published(write_project, tmp_path):
    lab = LAB.replace("import Lab", "import Download, Lab").replace(
        "[:20]})\n", "[:20]})" + DOWNLOAD
    )
    lab = lab.replace(
        "2 * state.count", 'open("data/top.txt").read() if state.count > 99999 else 0'
    )
    data = {f"data/{name}.txt": name for name in ("top", "for-plain", "for-fancy", "unused")}
    prose = CHAPTER + '\nIt is {eval}`run("twice", count=77).value`.\n'
    built = build(write_project({"index.md": prose, "labs/twice.py": lab, **data}), tmp_path / "s")

    assert re.findall(r"data/([\w-]+)", "".join(built.notes)) == ["for-fancy", "for-plain", "top"]
    states, goldens = tried(tmp_path / "s"), read_pages(tmp_path / "s")[0].goldens
    for state in ({"count": 1}, {"count": 100000}, {"kind": "fancy"}, {"luck": 2**32 - 1}):
        assert state in states
    assert len({state["count"] for state in states if len(state) == 4}) >= 6
    assert {"count": 77} in [golden.request.get("state") for golden in goldens]
    assert "for-fancy" in [json.loads(g.reply).get("files", {}).get("saved.txt") for g in goldens]


@pytest.mark.parametrize(
    ("value", "error"),
    [("1 / (state.count - 1)", "ZeroDivisionError"), ("state.count > 1 or exit()", "SystemExit")],
)
def test_a_crash_at_an_end_warns_with_its_state_and_line(write_project, tmp_path, value, error):
    built = build(write_project(project(value)), tmp_path / "site")
    [warning] = map(str, built.warnings)
    assert warning.startswith("labs/twice.py:17: warning:")
    assert error in warning and '{"count": 1}' in warning
    assert untried(tmp_path / "site")['twice {"count": 1}'] == "crashes in CPython"


def test_a_crash_at_a_state_that_the_lab_names_stops_the_build(build_site):
    with pytest.raises(Exception, match=r'twice.py:17: error: .*ZeroDivision.*"count": 5'):
        build_site(project("1 / (state.count - 5)", "goldens=[{'count': 5}]"))


def test_endless_and_huge_states_are_given_up_and_told_of(write_project, tmp_path):
    stuck = "sum(range(10**15 + len(open('data/a.txt').read())))"  # one call, which keeps the GIL
    stuck += " if (state.kind, state.luck) == ('fancy', 1)"
    huge = "np.ones(10**9).sum() if (state.count, state.luck) == (100000, 1)"
    folder = write_project(project(f"{stuck} else {huge} else 0") | {"data/a.txt": "a"})
    cold = build(folder, tmp_path / "cold")
    started = perf_counter()
    warm = build(folder, tmp_path / "warm")
    assert perf_counter() - started < 3, "the time limit was waited for again"

    notes = "\n".join(cold.notes)
    assert "lists: 2 of twice." in notes and "data/a.txt" in notes
    assert "needs more work" in untried(tmp_path / "cold")['twice {"kind": "fancy"}']
    [warning] = map(str, cold.warnings)
    assert "MemoryError" in warning and '{"count": 100000}' in warning
    assert {"luck": 0} in tried(tmp_path / "cold")
    assert warm.notes == cold.notes and contents(tmp_path / "warm") == contents(tmp_path / "cold")


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ("'x' * 600_000", "would make the goldens too large"),
        # The lab shortens the limit, which its own process holds, so that nobody waits for it.
        (f"setattr(__import__('sys').modules['{LIMITS}'], 'LAB_SECONDS', 0)", "comes after the"),
    ],
    ids=["size", "time"],
)
def test_a_labs_added_states_end_at_its_limits(build_site, value, reason):
    site = build_site(project(value, "tolerance=1e-8"))
    assert tried(site) and len(untried(site)) > 5
    assert all(why.startswith(reason) for why in untried(site).values())


def test_buttons_replays_and_the_downloads_of_baked_states_are_tried(build_site):
    options = "actions=[Action(more, 'More')], bake=[{'count': 78, 'loud': True}], "
    files = project(options=options + "replay={'a': {'count': 7}, 'b': {'luck': 8}}")
    lab = files["labs/twice.py"].replace("import Lab", "import Action, Download, Lab")
    lab = lab.replace("def view", "def more(state):\n    return State(state.count + 1)\ndef view")
    download = "\n    if state.loud: yield Download('Save', 'a.txt', lambda: str(state.count))"
    files["labs/twice.py"] = lab.replace("[:20]})", "[:20]})" + download)
    files["index.md"] += '\n{try}`Go <twice {"count": 79, "loud": true}>`\n'
    replies = [json.loads(golden.reply) for golden in read_pages(build_site(files))[0].goldens]
    links = " ".join(reply.get("link", "") for reply in replies)
    assert "count=1001&" in links and "count=7&kind=plain&loud=false&luck=8&" in links
    saved = [reply.get("files", {}).get("a.txt") for reply in replies]
    assert "78" in saved and "79" in saved


def test_goldens_do_not_depend_on_how_fast_the_machine_is(write_project, tmp_path, monkeypatch):
    lab = """
        import os, time
        import numpy as np
        from lab_core.kit import Lab, Note, Progress
        from labs._state import State

        def compute(state):
            if os.environ["PACE"] == "slow" and state.luck == 0 and time.monotonic():
                time.sleep(0.2)
                yield Progress(0.5, "partly")
            return "done"

        def view(state, result):
            yield Note(result if result == "done" else str(np.exp(1)))

        lab = Lab(title="Paced", state=State, compute=compute, view=view)
    """
    folder = write_project({"index.md": CHAPTER, "labs/twice.py": lab, "labs/_state.py": LAB})
    for pace in ("slow", "fast"):
        monkeypatch.setenv("PACE", pace)
        build(folder, tmp_path / pace)
    assert contents(tmp_path / "slow") == contents(tmp_path / "fast")


def test_private_values_of_the_prose_stay_out_of_the_goldens(build_site):
    lab = LAB.replace("seed(1)", "seed(1, private=True)")
    prose = CHAPTER + '\nIt is {eval}`run("twice", count=8, luck=918273645).value`.\n'
    goldens = read_pages(build_site({"index.md": prose, "labs/twice.py": lab}))[0].goldens
    assert "918273645" not in repr(goldens)
    assert [golden.name for golden in goldens if "private" in golden.untried] == [
        'twice {"count": 8}'
    ]


def test_whole_replies_stay_out_of_the_site_and_return_to_a_cache_that_lost_them(
    write_project, tmp_path
):
    folder = write_project(project("np.sqrt(np.arange(6000) + state.count)"))
    build(folder, tmp_path / "site")
    golden = read_pages(tmp_path / "site")[0].goldens[0]
    assert len(golden.reply) < 20_000
    assert (
        len(json.loads(zlib.decompress(recall("results", golden.digest)))["result"]["value"])
        == 6000
    )
    _entry("results", golden.digest).unlink()
    build(folder, tmp_path / "site")
    assert recall("results", golden.digest)
