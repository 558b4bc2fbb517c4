"""docs/tutorial.md, followed step by step. tests/test_install.py covers its installation."""

import re
import shlex
from contextlib import ExitStack

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from tests.browser.authoring import ROOT, serving
from tests.notebooks import code as code_cell
from tests.notebooks import markdown, notebook


def steps():
    """Each block of code, with the file that the sentence before it names."""
    tokens = MarkdownIt().parse((ROOT / "docs/tutorial.md").read_text(encoding="utf-8"))
    for place, token in enumerate(tokens):
        if token.type == "fence":
            named = re.search(r"`([^`]+)`:$", tokens[place - 2].content)
            yield token.info, token.content, named and named[1]


@pytest.mark.slow
def test_the_tutorial(page, guard, labpress, tmp_path):
    guard.allow("net::ERR_")  # the page outlives the server, and may still be loading
    folder, printed = tmp_path, ""
    (folder / "lecture.ipynb").write_bytes(notebook(markdown("# Lecture"), code_cell("6 * 7")))
    with ExitStack() as stack:
        for language, code, file in steps():
            if file:
                with (folder / file).open("a", encoding="utf-8") as opened:
                    opened.write(f"\n{code}")
            for command in code.splitlines() if language == "sh" else []:
                match shlex.split(command):
                    case ["cd", name]:
                        folder /= name
                    case ["labpress", "serve"]:
                        page.goto(stack.enter_context(serving(folder)))
                    case ["labpress", *arguments]:
                        finished = labpress(*arguments, cwd=folder)
                        assert (finished.returncode, finished.stderr) == (0, ""), command
                        printed += finished.stdout
                    case _:
                        raise AssertionError(f"this test does not know `{command}`")

        expect(page.locator("article")).to_contain_text("14% of the swing is left")
        page.get_by_text("Double the friction").click()
        expect(page.locator("#swing")).to_have_attribute("data-link", re.compile(r"friction=0\.4"))
        chapter = folder / "index.md"
        chapter.write_bytes(chapter.read_bytes().replace(b"0.02", b"0.01"))
        expect(page.locator("#labpress-error")).to_contain_text(re.compile(r"index.md:\d+.*claim"))
    assert "<samp>42</samp>" in (tmp_path / "dist/index.html").read_text(encoding="utf-8")
    assert printed.count(" identical") == 5
