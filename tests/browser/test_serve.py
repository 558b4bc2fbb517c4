import wave

import pytest
from playwright.sync_api import expect

from builder.commands.loopback import listening
from tests.browser.authoring import CHAPTER, LAB, project, serving

# Once the fonts are in and what scrolls has been measured.
SETTLED_ARTICLE = """async () => {
    const frame = () => new Promise(requestAnimationFrame);
    await frame().then(frame).then(() => document.fonts.ready).then(frame).then(frame);
    return document.querySelector("article").innerHTML;
}"""
FILLER = "".join(f"\nParagraph {number}.\n" for number in range(80))


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


@pytest.fixture(autouse=True)
def stopped_server(guard):
    guard.allow("net::ERR_")  # the page outlives the server, and may still be loading


def test_a_new_lab_is_built_verified_and_edited(page, labpress, tmp_path):
    (tmp_path / "labs").mkdir()
    (tmp_path / "labs/twice.py").write_text(LAB)
    (tmp_path / "index.md").write_text(CHAPTER)
    assert labpress("build", cwd=tmp_path).stdout.splitlines() == [
        "Publishing these files of yours: labs/twice.py",
        f"Open {tmp_path / 'dist/index.html'}",
    ]
    verified = labpress("verify", "--over", "file", cwd=tmp_path)
    assert "goldens identical; controls tried: 4" in verified.stdout, verified.stderr

    with serving(tmp_path) as address:
        page.goto(address)
        lab = page.locator("figure.lab")
        lab.get_by_role("textbox", name="count").fill("21")
        page.keyboard.press("Enter")
        expect(lab.locator(".panel")).to_contain_text("42")
        expect(page.get_by_text("Download for offline use")).to_have_count(0)

        edit(tmp_path / "labs/twice.py", "2 * state.count", "3 * state.count")
        expect(lab.locator(".panel")).to_contain_text("63")  # new code, and the reader's state

        edit(tmp_path / "labs/twice.py", "3 * state.count", "3 * state.cuont")
        expect(page.locator("#labpress-error")).to_contain_text("labs/twice.py:17: error")
        edit(tmp_path / "labs/twice.py", "3 * state.cuont", "3 * state.count")
        expect(page.locator("#labpress-error")).to_have_count(0)

        edit(tmp_path / "index.md", "First words", "Other words")
        expect(page.locator("article")).to_contain_text("Other words")
        expect(lab.locator(".panel")).to_contain_text("63")


def test_the_page_keeps_its_place(page, write_project):
    folder = write_project({"index.md": f"# Notes\n{FILLER}"})
    with serving(folder) as address:
        page.goto(address)
        page.evaluate("scrollTo({top: 1500, behavior: 'instant'})")
        for old, new in [("Paragraph 40", "Passage 40"), ("# Notes", "# Memos")]:
            edit(folder / "index.md", old, new)
            expect(page.locator("body")).to_contain_text(new.lstrip("# "))
            page.wait_for_function("() => scrollY === 1500")


def follow(page, file, old, new):
    """Makes an edit and waits for the page. Returns whether that was patched in."""
    page.evaluate(
        """() => {
            const visit = (window.sameVisit = {patched: false});
            const changes = {childList: true, subtree: true};
            new MutationObserver(() => (visit.patched = true)).observe(document.body, changes);
        }"""
    )
    edit(file, old, new)
    page.wait_for_function("() => window.sameVisit?.patched ?? document.readyState === 'complete'")
    return page.evaluate("'sameVisit' in window")


def assert_as_if_loaded(page, new_page):
    fresh = new_page()
    fresh.goto(page.url)
    assert page.evaluate(SETTLED_ARTICLE) == fresh.evaluate(SETTLED_ARTICLE)
    fresh.close()


def test_prose_is_patched_in_and_the_rest_reloads(page, new_page, write_project):
    ending = "## End\n\n- one\n- two\n\n:::{note}\nFirst.\n\nSecond.\n:::\n"
    folder = write_project({"index.md": f"# Notes\n{FILLER}\n{ending}"})
    wide = "{" + " + ".join("b" * 60) + "}"
    with serving(folder) as address:
        page.goto(address)
        for old, new, patched in [
            ("Paragraph 3.", "Paragraph *3*, $x^2$.\n\nA new one.", True),
            ("Paragraph 7.\n\nParagraph 8.\n\n", "", True),
            ("Paragraph 1", "Part 1", True),
            ("Paragraph 20.\n\nParagraph 21.", "Paragraph 21.\n\nParagraph 20.", True),
            ("Paragraph 30.", "Paragraph 30.\n\nParagraph 30.\n\n$$a$$", True),
            ("$$a$$", "$$b + 1$$", True),
            ("Paragraph 31.", "$$b$$", True),
            ("$$b$$", f"$${wide}$$", True),
            (wide, "b", True),
            ("Paragraph 40.", "> Paragraph 40.", True),
            ("- two", "- two\n- three", True),
            ("{note}", "{warning}", True),
            ("Paragraph 4.", "Raw <ul><li>list</li></ul>", True),
            ("Paragraph 60.", "Past the list.", True),
            ("Paragraph 5.", "```python\nprint(5)\n```", False),
        ]:
            assert follow(page, folder / "index.md", old, new) == patched, new
            assert_as_if_loaded(page, new_page)
        expect(page.locator(".code button")).to_have_count(1)


@pytest.mark.parametrize(
    "raw",
    [
        "<style>em { color: red }</style>",
        "<textarea><p>Text</p></textarea>",
        "<!-- <p>Text</p> -->",
        '<span title="<p>Text</p>">Text</span>',
        "<template><p>Text</p></template>",
        "<noscript><style>em { color: red }</style></noscript>",
    ],
)
def test_an_edit_around_raw_text_keeps_it(page, new_page, write_project, raw):
    folder = write_project({"index.md": f'# Notes\n\n<div class="old">\n{raw}\n</div>\n'})
    with serving(folder) as address:
        page.goto(address)
        follow(page, folder / "index.md", '"old"', '"new"')
        assert_as_if_loaded(page, new_page)


def test_an_edit_inside_a_template_is_followed(page, write_project):
    shadow = '<div><template shadowrootmode="open"><b>Old</b></template></div>'
    folder = write_project({"index.md": f"# Notes\n\n{shadow}\n"})
    with serving(folder) as address:
        page.goto(address)
        edit(folder / "index.md", "Old", "New")
        expect(page.locator("article b")).to_have_text("New")


@pytest.mark.parametrize("player", ["audio", "video"])
def test_a_player_takes_its_new_source(page, write_project, guard, player):
    guard.allow(r"ERR_ABORTED.*\.wav")
    text = f'# Notes\n\n<{player} controls><source src="1.wav"></{player}>\n'
    folder = write_project({"index.md": text})
    for seconds in (1, 2):
        with wave.open(str(folder / f"{seconds}.wav"), "wb") as sound:
            sound.setparams((1, 1, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(8000 * seconds))
    with serving(folder) as address:
        page.goto(address)
        expect(page.locator(player)).to_have_js_property("duration", 1)
        assert follow(page, folder / "index.md", "1.wav", "2.wav")
        expect(page.locator(player)).to_have_js_property("duration", 2)


def test_a_chapter_that_starts_broken_shows_why_and_recovers(page, write_project):
    folder = write_project({"index.md": "# Notes\n\n$\\frac{<b>1}$\n"})
    with serving(folder) as address:
        page.goto(address)
        expect(page.get_by_role("alert")).to_contain_text("index.md:3: error")
        assert page.locator("b").count() == 0
        (folder / "index.md").unlink()
        expect(page.get_by_role("alert")).to_contain_text("does not exist")
        (folder / "index.md").write_text("# Mended\n")
        expect(page.locator("h1")).to_have_text("Mended")


def test_saves_by_rename_are_followed_and_an_endless_loop_can_be_mended(page, write_project):
    folder = write_project(project())
    lab, started = folder / "labs/twice.py", folder / ".started"

    def save(value):
        lab.with_suffix(".py~").write_text(LAB.replace("2 * state.count", value))
        lab.with_suffix(".py~").replace(lab)

    with serving(folder) as address:
        page.goto(address)
        save("3 * state.count")
        expect(page.locator(".panel")).to_contain_text("3000")
        save(f"open({str(started)!r}, 'w').close() or __import__('time').sleep(10**6)")
        for _ in range(1500):
            if started.exists():
                break
            page.wait_for_timeout(20)
        assert started.exists()
        save("4 * state.count")
        expect(page.locator(".panel")).to_contain_text("4000")
        expect(page.locator("#labpress-error")).to_have_count(0)


def test_a_busy_port_gets_a_short_message(labpress, write_project):
    with listening(None) as origin:
        port = origin.rpartition(":")[2]
        finished = labpress("serve", write_project(project()), "--port", port)
    assert finished.returncode == 1
    assert finished.stderr.startswith(f"Port {port} is in use. Name another with --port")
    assert finished.stderr.count("\n") == 1
