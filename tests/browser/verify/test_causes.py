"""`verify` finds where the page computes something else, and names the cause."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from lab_core.kit.replies.clues import fuses
from tests.browser.authoring import CHAPTER, LAB, project
from tests.browser.verify.failing import SQUARES, SUM, failure


def test_a_lab_may_pass_32_bits_at_any_state(labpress, build_site):
    site = build_site(project("(np.arange(1, state.count + 1) ** 2).sum()"))
    assert labpress("verify", site, "--over", "file").returncode == 0


def test_a_lab_that_names_int32_says_when_one_overflows(page, build_site):
    page.goto((build_site(project("np.int32([state.count]) ** 2")) / "index.html").as_uri())
    status = page.locator(".lab-status")
    for count, said in [(777, "Only the opening result"), (77_777, "overflowed 32 bits")]:
        page.get_by_role("textbox", name="Count").fill(str(count))
        page.keyboard.press("Enter")
        expect(status).to_contain_text(said, timeout=60_000)
    reply = json.loads(page.evaluate("labpress.run('twice', {count: 77777})"))
    assert reply["value"] == [77_777**2 - 2**32]


def test_an_overflow_at_a_state_that_nothing_shows_is_found(labpress, build_site):
    message = failure(labpress("verify", build_site(project(SQUARES))))
    assert "CPython: 333338333350000\n  browser: 1626540144" in message
    assert '{"count": 100000}' in message and "32-bit integers" in message


def test_an_array_with_no_room_is_named_as_the_cause(labpress, build_site):
    files = project("np.multiply(x := np.array([state.count]), x, out=x)")
    message = failure(labpress("verify", build_site(files)))
    assert "needs dtype=np.int64" in message and "32-bit integers" in message


def test_an_overflow_at_a_state_that_only_the_prose_runs_is_found(labpress, build_site):
    prose = CHAPTER + '\nThe sum is {eval}`run("twice", count=2000).value`.\n'
    files = project(f"{SQUARES} if state.count == 2000 else 0") | {"index.md": prose}
    message = failure(labpress("verify", build_site(files)))
    assert "browser: -1626300296" in message and "32-bit integers" in message


CAUSES = LAB.replace(
    "def compute",
    """def divided():
    with np.errstate(all="raise"):
        try:
            return str(np.array([1.0]) / 0)
        except FloatingPointError:
            return "raised"


def compute""",
)
TIED = np.arange(999) % 3


@pytest.mark.parametrize(
    ("value", "differs", "told"),
    [
        ("divided()", True, "np.errstate never raises"),
        (
            "np.argsort(np.arange(999) % 3)[:9]",
            (TIED.argsort() != TIED.astype(np.longdouble).argsort()).any(),
            "ties",
        ),
        ("((z := np.arange(99) / 7 + 0.3j) * z).real", fuses("complex"), "fused multiply-add"),
        ("state.loud and np.random.default_rng().random()", True, "chance or the clock"),
        ("__import__('sys').platform + str(np.exp(0))", True, "The cause is unknown"),
    ],
    ids=["errstate", "ties", "fused", "chance", "unknown"],
)
@pytest.mark.slow
def test_the_true_cause_is_named(labpress, build_site, value, differs, told):
    """Ties and fused products differ only where the processor has vector instructions for them."""
    files = {"index.md": CHAPTER, "labs/twice.py": CAUSES.replace("2 * state.count", value)}
    files["labs/twice.py"] = files["labs/twice.py"].replace("view=view", "view=view, tolerance=0")
    finished = labpress("verify", build_site(files), "--over", "file")
    assert told in failure(finished) if differs else finished.returncode == 0


@pytest.mark.parametrize(
    ("code", "told"),
    [
        (f"print(np.arange(1, 100001).{SUM})", "32-bit integers"),
        (
            'with np.errstate(all="raise"):\n    try: print(np.array([1.0]) / 0)\n'
            '    except FloatingPointError: print("raised")',
            "np.errstate never raises",
        ),
    ],
)
def test_so_it_is_for_a_cell(labpress, build_site, code, told):
    page = f"# T\n\n```{{code-cell}} python\nimport numpy as np\n{code}\n```\n"
    assert told in failure(labpress("verify", build_site({"index.md": page})))
