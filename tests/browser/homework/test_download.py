"""The whole book, downloaded for offline use."""

import zipfile

from playwright.sync_api import expect

from tests.browser.homework.conftest import FIRST, address


def test_the_downloaded_book_works_unpacked(new_page, host, book, tmp_path):
    page = new_page()
    page.goto(host(book) + FIRST)
    page.get_by_role("link", name="Download for offline use").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        archive.extractall(tmp_path)
    page = new_page(offline=True)
    page.goto(f"{address(tmp_path)}Money/two.html")
    assert page.evaluate("labpress.cell(0, '6 * 7')") == [{"text/plain": "42"}]
    page.get_by_role("link", name="Download for offline use").click()
    expect(page.get_by_role("status")).to_contain_text("you have it all")
