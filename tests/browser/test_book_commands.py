"""`serve` and `verify` on a book."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.authoring import LAB, serving

BOOK = {
    "index.md": "---\ntitle: Heat\npages: [one.md, week 2/two.md, three.md]\n---\nWelcome.\n",
    "one.md": "# Rods\n\n$$a = b$$ (rod)\n\n```{code-cell} python\n6 * 7\n```\n",
    "week 2/two.md": "# Plates\n\nFirst words.\n\nBy {eq}`rod`.\n\n```{lab} twice\nCaption.\n```\n",
    "three.md": "# Words alone\n",
    "labs/twice.py": LAB,
}


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.fixture(scope="module")
def site(build_site):
    return build_site(BOOK)


def verified(finished):
    assert finished.returncode == 0, finished.stderr
    return [
        line.partition(",")[0] for line in finished.stdout.splitlines() if "controls tried" in line
    ]


@pytest.mark.slow
def test_verify_tries_each_page_that_runs_python_or_those_named(labpress, site):
    assert verified(labpress("verify", site, "--over", "http")) == ["one.html", "week 2/two.html"]
    named = labpress("verify", site, "--over", "file", "--page", "week 2/two.md")
    assert verified(named) == ["week 2/two.html"]
    unknown = labpress("verify", site, "--page", "three.md")
    assert unknown.returncode == 1 and "There are: one.html, week 2/two.html" in unknown.stderr


def test_a_difference_names_its_page_and_the_rest_are_still_tried(labpress, site, tmp_path):
    copy = shutil.copytree(site, tmp_path / "site")
    index = json.loads((copy / "goldens.json").read_text())
    index["pages"][0]["goldens"] = index["pages"][1]["goldens"]  # of a lab that this page lacks
    (copy / "goldens.json").write_text(json.dumps(index))
    finished = labpress("verify", copy, "--over", "file")
    assert finished.returncode == 1 and finished.stderr.startswith("one.html, ")
    assert finished.stdout.startswith("week 2/two.html, ")
    (copy / "goldens.json").unlink()
    assert "has no goldens.json" in labpress("verify", copy).stderr


def test_serve_follows_each_open_page(page, guard, write_project):
    guard.allow("net::ERR_")  # the page outlives the server
    folder = write_project(BOOK)
    with serving(folder) as address:
        page.goto(f"{address}week 2/two.html")
        page.evaluate("window.sameDocument = true")
        page.wait_for_timeout(500)  # for its first news
        edit(folder / "three.md", "alone", "alone\n\nAnd more.")
        edit(folder / "week 2/two.md", "First words", "Other words")
        expect(page.locator("article")).to_contain_text("Other words")
        assert page.evaluate("window.sameDocument")

        edit(folder / "one.md", "$$a = b$$", "$$c$$ (first)\n\n$$a = b$$")
        expect(page.locator("article")).to_contain_text("By (1.2)")
        edit(folder / "one.md", "(rod)", "(bar)")
        expect(page.locator("#labpress-error")).to_contain_text("week 2/two.md:5: error")
        edit(folder / "one.md", "(bar)", "(rod)")
        expect(page.locator("#labpress-error")).to_have_count(0)

        page.get_by_role("link", name="(1.2)").click()
        expect(page.locator("h1")).to_contain_text("Rods")
