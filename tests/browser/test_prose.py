"""A page of text, as a reader meets it."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

SAMPLE = Path(__file__).parents[1] / "builder/read/sample"
PHONE = {"width": 320, "height": 640}
SIDEWAYS = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.fixture(scope="module")
def sample(build_site, host):
    return host(build_site(SAMPLE, strict=True))


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 320)])
def test_accessible_and_within_the_window(new_page, sample, axe, scheme, width):
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 800})
    page.goto(sample)
    page.get_by_text("Why the sine?").click()
    assert axe(page) == []
    assert page.evaluate(SIDEWAYS) == 0


def test_without_javascript(new_page, sample):
    page = new_page(java_script_enabled=False)
    page.goto(sample)
    expect(page.locator("nav").get_by_text("Call-outs and code")).to_be_visible()
    page.set_viewport_size(PHONE)
    expect(page.locator("nav").get_by_text("Call-outs and code")).to_be_hidden()
    assert page.evaluate(SIDEWAYS) == 0


def test_only_what_is_too_wide_is_a_tab_stop_and_keys_scroll_it(new_page, sample):
    page = new_page(viewport=PHONE)
    page.goto(sample)
    expect(page.locator("#swing .scroll")).to_have_attribute("tabindex", "-1")
    wide = page.locator("#solution .scroll")
    expect(wide).to_have_attribute("tabindex", "0")
    wide.press("ArrowRight")
    page.wait_for_function("box => box.scrollLeft > 0", arg=wide.element_handle())


def test_the_rail_follows_the_reader(page, sample):
    page.goto(sample)
    current = page.locator("nav [aria-current]")
    page.locator("nav").get_by_text("Call-outs and code").click()
    expect(current).to_have_text("Call-outs and code")
    page.locator("nav").get_by_text("The equation of motion").click()
    expect(current).to_have_text("The equation of motion")


def test_copying_code(new_page, sample):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(sample)
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    source = (SAMPLE / "period.py").read_text()
    assert page.evaluate("navigator.clipboard.readText()") == source[source.index("def ") :]


def test_printing_unfolds_and_folds_again(page, sample):
    page.goto(sample)
    page.evaluate("""() => addEventListener("beforeprint", () => {
        window.unfolded = document.querySelector("details.callout").open })""")
    page.pdf()
    assert page.evaluate("[unfolded, document.querySelector('details.callout').open]") == [
        True,
        False,
    ]


def test_every_glyph_of_a_formula_is_in_the_shipped_fonts(page, sample):
    page.goto(sample)
    page.evaluate("""async () => {
        for (const each of document.querySelectorAll(".katex-html span")) {
            const inked = !each.children.length && /[^\\s\\u200b]/.test(each.textContent);
            each.classList.toggle("glyph", inked);
        }
        await document.fonts.ready;
    }""")
    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    glyphs = tools.send("DOM.querySelectorAll", {"nodeId": root, "selector": ".glyph"})["nodeIds"]
    borrowed = [
        tools.send("DOM.getOuterHTML", {"nodeId": glyph})["outerHTML"]
        for glyph in glyphs
        for font in tools.send("CSS.getPlatformFontsForNode", {"nodeId": glyph})["fonts"]
        if not font["isCustomFont"]
    ]
    assert len(glyphs) > 150
    assert borrowed == []


def test_a_comma_stays_with_its_formula(new_page, build_site, host):
    text = " ".join(f"{'so ' * (n % 4)}($a + b + c + d + e = {n}$)," for n in range(40))
    page = new_page(viewport=PHONE)
    page.goto(host(build_site({"index.md": text})))
    gaps = page.evaluate("""() => [...document.querySelectorAll(".glued")].flatMap(glued => {
        const pieces = [...glued.querySelectorAll(".katex-base")], range = new Range();
        const box = text => (range.selectNode(text), range.getBoundingClientRect());
        return [pieces[0].getBoundingClientRect().left - box(glued.firstChild).right,
                pieces.at(-1).getBoundingClientRect().right - box(glued.lastChild).left];
    })""")
    assert len(gaps) == 80 and max(map(abs, gaps)) < 1
    assert page.evaluate(SIDEWAYS) == 0


def test_right_to_left(new_page, build_site, host):
    text = "---\nlanguage: he\n---\n# מטוטלת\n## א\nזווית $a < b$.\n\n$$a$$ (x)\n## ב\n> 振り子"
    page = new_page(viewport=PHONE)
    page.goto(host(build_site({"index.md": text})))
    expect(page.locator("article")).to_have_css("direction", "rtl")
    expect(page.locator("p .katex")).to_have_css("direction", "ltr")
    assert page.evaluate(SIDEWAYS) == 0


def test_lines_keep_their_length_when_the_fonts_arrive(page, build_site, host):
    lines = [
        "Each row has an input and a target, and our task is to predict one from the other.",
        "*Each row has an input and a target, and our task is to predict one from the other.*",
        "Each has an input $x$ and a target $y$, with the signal $f(x) = 1 + 2x$.",
    ]
    held = []
    page.route("**/*.woff2", lambda route: held.append(route))
    site = build_site({"index.md": "\n\n".join(f"<span>{line}</span>" for line in lines)})
    page.goto(host(site), wait_until="domcontentloaded")
    widths = "[...document.querySelectorAll('.prose > p > span')].map(line => line.offsetWidth)"
    before = page.evaluate(widths)
    assert page.evaluate("document.fonts.status") == "loading"
    page.unroute("**/*.woff2")  # lets the held requests through
    page.evaluate("document.fonts.ready.then(() => {})")
    assert page.evaluate(widths) == pytest.approx(before, rel=0.03)
