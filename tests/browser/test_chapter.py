"""The real chapter, for readers without script, without a mouse, on a phone and on paper."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

CONTENT = Path(__file__).parents[2] / "content"
PHONE = {"width": 320, "height": 640}
DESKTOP = {"width": 1280, "height": 720}
SIDEWAYS = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
UNFOLD = "folds => folds.forEach(fold => { fold.open = true })"
SEEN = """all => all
    .filter(each => each.checkVisibility() && each.getBoundingClientRect().height > 0).length"""

# Notes each tab stop, and whether anything hides all of it or it shows no sign of its focus.
WATCH_FOCUS = """() => {
    window.stops = [];
    addEventListener("keyup", () => {
        const stop = document.activeElement;
        const seen = [...stop.getClientRects()].some(box => [0.1, 0.5, 0.9].some(share => {
            const top = Math.max(box.top, 0), bottom = Math.min(box.bottom, innerHeight);
            const x = box.left + Math.min(box.width / 2, 20), y = top + share * (bottom - top);
            return stop.contains(document.elementFromPoint(x, y));
        }));
        const ring = each => getComputedStyle(each).outlineStyle !== "none";
        const marked = ring(stop) || ring(stop.parentElement);
        stops.push({stop, fault: seen && marked ? "" : stop.outerHTML.slice(0, 120)});
    });
}"""


def written(pattern):
    """How often the chapter's Markdown has this."""
    texts = (path.read_text(encoding="utf-8") for path in CONTENT.glob("*.md"))
    return sum(len(re.findall(pattern, text, re.MULTILINE)) for text in texts)


def assert_whole(page):
    def seen(selector):
        return page.locator(selector).evaluate_all(SEEN)

    assert seen(".lab-lead .plot-area > svg") == written(r"^```\{lab\}")
    assert seen(".lab-figure .panel:first-child .plot-area > svg") == written(r"^```\{lab-figure\}")
    assert seen("article .katex-display") == written(r"^```\{math\}") + written(r"^\$\$") // 2
    assert seen(".cell-output > :first-child") == written(r"^```\{code-cell\}")
    assert seen("article > p") == page.locator("article > p").count() > 60


def test_without_javascript_everything_is_there(new_page, chapter_url):
    page = new_page(java_script_enabled=False, viewport=PHONE)
    page.goto(chapter_url)
    page.locator("article details").evaluate_all(UNFOLD)
    assert_whole(page)
    solutions = page.locator(".checkpoint-solution > summary + *")
    assert solutions.evaluate_all(SEEN) == written(r"^:::\{checkpoint\}")
    assert page.evaluate(SIDEWAYS) == 0
    assert page.locator("article button").evaluate_all(SEEN) == 0
    text = page.locator("article").evaluate("""article => {
        const others = ".lab-frame, .lab-panels, .cell, .references, .katex-mathml, pre, button";
        for (const other of article.querySelectorAll(others)) other.remove();
        return article.textContent }""")
    assert "1.53×10¹⁹" in text
    assert 6000 <= len(text.split()) <= 8000


@pytest.mark.parametrize("script", [True, False])
def test_print_has_every_figure(new_page, chapter_url, script):
    page = new_page(java_script_enabled=script, color_scheme="dark", has_touch=True)
    page.goto(chapter_url)
    page.emulate_media(media="print")
    assert_whole(page)
    assert page.locator("article button").evaluate_all(SEEN) == 0
    expect(page.locator("#capacity .readout")).to_have_css("color", "rgb(0, 0, 0)")


@pytest.mark.parametrize(("scheme", "viewport"), [("light", PHONE), ("dark", DESKTOP)])
@pytest.mark.slow
def test_accessible_before_and_after_use(new_page, chapter_url, axe, scheme, viewport):
    page = new_page(color_scheme=scheme, viewport=viewport)
    page.goto(chapter_url)
    assert axe(page) == []
    assert page.evaluate(SIDEWAYS) == 0

    page.get_by_role("link", name="let the baseline average").click()
    page.get_by_role("link", name="Compare the bases").click()
    page.get_by_role("link", name="x = 1.0001").click()
    for name in ("capacity", "own-data"):
        box = page.locator(f"#{name} .slides input").first
        box.fill("no such value as this one, " * 3)
        box.press("Enter")
        expect(page.locator(f"#{name} .lab-error")).to_contain_text("accepts")
    page.locator("#change-of-basis input").first.check()
    page.locator("#change-of-basis .checkpoint-bar button").click()
    page.locator("#write-fit").get_by_role("button", name="Edit").click()
    expect(page.locator("#write-fit .cm-editor")).to_be_visible()
    expect(page.locator('.lab[data-phase="busy"]')).to_have_count(0)
    page.locator("article details").evaluate_all(UNFOLD)
    expect(page.locator("#splits").get_by_role("row", name="p17")).to_contain_text("hidden")
    page.evaluate("scrollTo(0, 0)")
    assert axe(page, "main") == []
    assert page.evaluate(SIDEWAYS) == 0


def test_only_an_unseen_score_on_shuffled_rows_is_called_fair(page, chapter_url):
    def verdict(settings):
        page.goto(f"{chapter_url}#splits?v2&split=seeded&degree=2&reveal=true{settings}&.end")
        checkpoint = page.locator("#honest-score")
        checkpoint.get_by_role("button", name="Check the lab").click()
        return expect(checkpoint)

    verdict("&moves=p17:test").to_contain_text("Rows that you place by hand")
    verdict("").to_contain_text("You edited after seeing test rows")
    page.locator("#splits").get_by_role("button", name="Reset").click()
    verdict("&moves=").to_contain_text("Right.")


@pytest.mark.parametrize(("viewport", "key"), [(PHONE, "Shift+Tab"), (DESKTOP, "Tab")])
@pytest.mark.slow
def test_the_keyboard_reaches_every_control_in_plain_view(new_page, chapter_url, viewport, key):
    """Going backwards on a phone is what would put a control behind the pinned plot."""
    page = new_page(viewport=viewport, has_touch=True)
    page.route("**/assets/worker*", lambda route: None)  # Python would only take the processor
    page.goto(chapter_url)
    page.locator(".lab-controls details, #capacity .lab-table").evaluate_all(UNFOLD)
    page.evaluate(WATCH_FOCUS)
    start, end = ("main", ".colophon a") if key == "Tab" else (".colophon a", "nav summary")
    page.locator(start).first.focus()
    for _ in range(50):
        for _ in range(15):
            page.keyboard.press(key)
        if page.evaluate("end => stops.some(({stop}) => stop.matches(end))", end):
            break
    faults, missed = page.evaluate("""() => {
        const inside = stops.filter(({stop}) => stop.closest("main"));
        const controls = document.querySelectorAll("main :is(a, button, input, select, summary)");
        const missed = [...controls].filter(each => each.checkVisibility()
            && !each.matches(":disabled, [type=radio], [data-roving], .anchor")
            && !inside.some(({stop}) => stop === each));
        return [inside.map(({fault}) => fault).filter(Boolean),
                missed.map(each => each.outerHTML.slice(0, 120))] }""")
    assert (faults, missed) == ([], [])


def test_every_link_sets_its_lab_and_offers_a_way_back(new_page, chapter_url):
    page = new_page(viewport=PHONE, has_touch=True, reduced_motion="reduce")
    page.route("**/assets/worker*", lambda route: None)  # each link's state is drawn in advance
    page.goto(chapter_url)
    wrong = page.locator("a.try:not(.checkpoint *)").evaluate_all("""async links => {
        const wrong = [];
        for (const link of links) {
            const [id, state] = link.getAttribute("href").slice(1).split("?");
            const lab = document.getElementById(id), until = performance.now() + 10_000;
            link.click();
            while (lab.dataset.phase === "busy" && performance.now() < until) {
                await new Promise(resolve => setTimeout(resolve));
            }
            // What a lab remembers of the test rows outlasts a link.
            const [wanted, shown] = [state, lab.dataset.link].map(text => text.split("&test_")[0]);
            if (shown !== wanted || lab.querySelector(".lab-error:not(:empty)")) {
                wrong.push(link.textContent);
            }
        }
        return wrong }""")
    assert wrong == []

    link = page.get_by_role("link", name="the true minimum-norm fit")
    link.focus()
    place = link.bounding_box()
    link.press("Enter")
    expect(page.locator("#descent .lab-lead")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.getAnimations().length") == 0
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Back to the text")).to_be_focused()
    page.keyboard.press("Enter")
    expect(link).to_be_focused()
    assert link.bounding_box() == pytest.approx(place, abs=1)


def test_nothing_moves_of_its_own_accord_under_reduced_motion(new_page, chapter_url):
    page = new_page(reduced_motion="reduce", has_touch=True)
    page.goto(chapter_url)
    moving = page.locator("html, body *:not(svg *, .katex *)").evaluate_all("""all => all
        .filter(each => {
            const style = getComputedStyle(each);
            return style.animationName !== "none" || style.scrollBehavior === "smooth"
                || /[1-9]/.test(style.transitionDuration) })
        .map(each => each.outerHTML.slice(0, 80))""")
    assert moving == []
