"""Searching a book."""

import re
import shutil

from playwright.sync_api import expect

FINDS = {  # a query: the first result's heading, and what is marked in that result
    "conductivity": ("Conductivity", ["Conductivity", "conductivity"]),
    "stabil": ("Stability", ["Stability"]),
    "fourier's law": ("Fourier's law", ["Fourier's law"]),
    "np.diff(u": ("A scheme", ["np.diff(u"]),
    "copper_conductivity": ("Conductivity", ["copper_conductivity"] * 2),
    "<b>no": ("A scheme", ["<b>no"]),
    "SCHRODINGER": ("Stability", ["Schrödinger"]),
    "eigenvalues?": ("Conductivity", ["eigenvalue"]),
    "insluated": ("Boundaries", ["insulated"]),
    '"no flux"': ("Boundaries", ["no flux"]),
    "κ": ("Conductivity", ["κ"]),
    "1822": ("Fourier's law", ["1822"]),
    "二乘": ("热传导", ["二乘"]),
    "误差估计": ("热传导", ["估计", "误差"]),
    "ｴﾈﾙｷﾞｰ": ("熱の伝わり方", ["エネルギー"]),
}


def search(page, query):
    if not page.get_by_role("dialog").is_visible():
        page.get_by_role("button", name="Search").click()
    page.get_by_role("searchbox").fill(query)
    return page.locator(".search-results a")


def test_what_is_found(page, book, host):
    page.goto(f"{host(book)}week2/heat.html")
    for query, (heading, marks) in FINDS.items():
        first = search(page, query).first
        expect(first.locator("b"), query).to_have_text(heading)
        expect(first.locator("mark"), query).to_have_text(marks)
    for query in ["blacksmith", "uphill", '"flux no"', "hill zebra", "lux", "(((", "\\"]:
        expect(search(page, query), query).to_have_count(0)
        expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text("Nothing")


def test_nothing_is_loaded_until_it_is_used(page, book, host):
    loaded = []
    page.on("request", lambda request: loaded.append(request.url))

    def lookups():
        return re.findall(r"/(book\.js|search|previews)\b", " ".join(loaded))

    page.goto(f"{host(book)}week2/heat.html", wait_until="networkidle")
    assert lookups() == []
    expect(search(page, "flux")).to_have_count(2)
    assert lookups() == ["book.js", "search"]


def test_back_returns_to_the_results_and_then_to_the_page(page, book_url):
    page.goto(start := f"{book_url}languages.html")
    page.keyboard.press("/")
    page.keyboard.type("scheme")
    results = page.locator(".search-results a")
    expect(results.locator("b")).to_have_text(["A scheme", "Heat and Waves", "Stability"])
    for key in [*["ArrowDown"] * 3, "Enter"]:
        page.keyboard.press(key)
    expect(page).to_have_url(f"{book_url}week2/heat.html#stability")
    expect(page.locator(".prose").get_by_text("is stable only")).to_be_in_viewport()
    assert page.evaluate("[...CSS.highlights.get('found')].map(String)") == ["scheme"]
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("scheme")
    expect(results.nth(2)).to_be_focused()
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page).to_have_url(start)


def test_a_result_on_this_page_does_not_load_it_again(page, book_url):
    page.goto(f"{book_url}week2/heat.html")
    page.evaluate("window.stayed = true")
    expect(search(page, "insulated")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.locator("#boundaries")).to_be_in_viewport()
    expect(page.locator("#boundaries")).to_be_focused()
    expect(page).to_have_url(f"{book_url}week2/heat.html#boundaries")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("insulated")
    page.keyboard.press("Escape")
    expect(page.get_by_role("heading", level=1)).to_be_in_viewport()
    page.wait_for_function("() => !history.state?.search")  # closing leaves no step for Back
    assert page.evaluate("window.stayed")


def test_search_and_python_share_a_page(page, book, host):
    page.goto(f"{host(book)}week1.html")
    expect(search(page, "poker")).to_have_count(1)
    page.keyboard.press("Escape")
    assert page.evaluate("labpress.cell(0)") == [{"text/plain": "200.5\n"}]
    page.locator("#copper").get_by_role("button", name="Edit").click()
    page.locator("#copper").get_by_role("textbox").press("/")
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_an_open_page_outlasts_a_failure_and_an_update(page, guard, book, tmp_path):
    guard.allow("ERR_FILE_NOT_FOUND")
    site = shutil.copytree(book, tmp_path / "site")
    [texts] = site.glob("assets/search.*.js")
    updated = texts.read_bytes().replace(b"insulated", b"lagged")
    texts.unlink()
    page.goto((site / "languages.html").as_uri())
    search(page, "lagged")
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text("could not be loaded")
    page.get_by_role("button", name="Close").click()
    page.wait_for_function("() => !history.state?.search")

    (site / "assets/search.new.js").write_bytes(updated)
    listing = site / "book.js"
    listing.write_bytes(listing.read_bytes().replace(texts.name.encode(), b"search.new.js"))
    expect(search(page, "lagged")).to_have_count(1)
