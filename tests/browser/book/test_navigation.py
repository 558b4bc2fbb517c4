"""Finding one's way in a book, and seeing what a reference points to."""

import re

import pytest
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 800}}


def test_every_page_is_reached_without_scripts(new_page, book_url):
    page = new_page(java_script_enabled=False)
    page.goto(f"{book_url}index.html")
    whole = page.get_by_role("navigation", name="Contents", exact=True)
    expect(whole.get_by_role("heading")).to_have_text(
        ["Contents", "Foundations", "Further reading"]
    )
    expect(whole.get_by_role("link")).to_have_count(4)
    expect(page.get_by_role("button", name="Search")).to_be_hidden()
    for url in ["week1.html", "week2/heat.html", "languages.html", "tea.html"]:
        page.locator("a[rel=next]").click()
        expect(page).to_have_url(book_url + url)
    expect(page.locator("a[rel=next]")).to_have_count(0)
    page.locator("a[rel=prev]").click()
    expect(page).to_have_url(f"{book_url}languages.html")
    page.locator("a[rel=prev]").click()
    rail = page.get_by_role("navigation", name="Book")
    expect(rail.locator("[aria-current=page]")).to_contain_text("The equation")
    rail.get_by_role("link", name="Boundaries").click()
    expect(page.locator("#boundaries")).to_be_in_viewport()
    rail.get_by_role("link", name="Heat and Waves").click()
    expect(page).to_have_url(f"{book_url}index.html")


def test_a_phone_opens_the_contents_by_keyboard_without_scripts(new_page, book, host):
    page = new_page(java_script_enabled=False, **PHONE)
    page.goto(f"{host(book)}week2/heat.html")
    first = page.get_by_role("navigation", name="Book").get_by_role("link", name="Fourier")
    expect(first).to_be_hidden()
    for key in ["Tab", "Tab", "Enter", "Tab", "Tab", "Tab"]:  # skip, open, close, part, page
        page.keyboard.press(key)
    expect(first).to_be_focused()
    page.keyboard.press("Enter")
    expect(page).to_have_title("Fourier's law · Heat and Waves")


def test_a_phones_bar_keeps_out_of_the_way(new_page, book, host):
    page = new_page(**PHONE)
    page.goto(f"{host(book)}week2/heat.html")
    contents = page.get_by_role("button", name="Contents")
    contents.click()
    page.locator(".book-drawer").get_by_role("link", name="Stability").click()
    expect(page.locator(".book-drawer")).to_be_hidden()
    expect(page.locator("#stability")).to_be_in_viewport()
    expect(contents).not_to_be_in_viewport()
    page.mouse.wheel(0, -60)
    expect(contents).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_rail_marks_the_section_being_read(page, book, host):
    page.goto(f"{host(book)}week2/heat.html#stability")
    expect(page.locator(".book [aria-current=location]")).to_have_text("Stability")


def test_a_reference_shows_what_is_on_another_page(page, book_url):
    page.goto(f"{book_url}week2/heat.html")
    equation, figure = page.locator(".prose a[data-preview]").all()
    preview = page.get_by_role("tooltip")
    equation.hover()
    expect(preview.locator("annotation")).to_contain_text(r"q = -\kappa")
    expect(preview.locator(".equation-number")).to_have_text("(1.1)")
    preview.hover()  # it stays, so that it can be read or scrolled
    page.wait_for_timeout(300)
    expect(preview).to_be_visible()
    page.mouse.move(0, 0)
    expect(preview).to_be_hidden()

    equation.focus()
    page.keyboard.press("Tab")
    expect(figure).to_have_accessible_description("Figure 1.1. A rod with one warm end.")
    expect(preview.locator("img")).to_have_js_property("naturalWidth", 320)
    page.keyboard.press("Escape")
    expect(preview).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{book_url}week1.html#rod")


def test_a_reference_shows_what_is_on_its_own_page(page, book, host):
    page.goto(f"{host(book)}week1.html")
    page.locator(".footnote-mark a").hover()
    expect(page.get_by_role("tooltip")).to_have_text("Joseph Fourier published the law in 1822.")
    page.locator(".prose a[href='#flux']").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("(1.1)")
    expect(page.locator("[id=flux]")).to_have_count(1)
    page.goto(f"{host(book)}tea.html")
    page.locator(".prose a[href='#cup']").hover()
    expect(page.get_by_role("tooltip")).to_have_text(re.compile("above the room.*20.*Tea cools"))


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390), ("dark", 1280)])
def test_axe_finds_nothing(new_page, book, host, axe, scheme, width):
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 800})
    page.goto(host(book))
    if width == 390:
        page.get_by_role("button", name="Contents").click()
    assert axe(page) == []
    page.goto(f"{host(book)}week2/heat.html")
    page.locator("a[data-preview]").first.hover()
    expect(page.get_by_role("tooltip")).to_be_visible()
    assert axe(page) == []
    page.keyboard.press("/")
    page.get_by_role("searchbox").fill("flux")
    expect(page.locator(".search mark").first).to_be_visible()
    assert axe(page) == []


def test_paper_has_the_text_and_the_front_pages_contents(page, book, host):
    page.goto(host(book))
    page.emulate_media(media="print")
    expect(page.get_by_role("navigation")).to_have_count(1)
    expect(page.locator("#labpress-contents")).to_be_visible()
