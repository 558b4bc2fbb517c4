import re

import pytest

from builder.project.contents import Entry
from builder.publish.navigation import NEARBY, SHORT_BOOK, Navigation


def navigation(count, a_part, settings={}):  # noqa: B006
    entries = [Entry("index.md", "index.html")]
    entries += [Entry("", f"{n}.html", f"Part {n // a_part}", 0, str(n)) for n in range(count)]
    return Navigation(settings, entries, {entry.url: (entry.url, entry.url) for entry in entries})


def listed(parts):
    return [link.href for part in parts if part for link in part.pages if link]


def test_a_short_book_lists_every_page_on_each():
    place = navigation(SHORT_BOOK - 1, 7).of("30.html")
    assert listed(place.parts) == [f"{n}.html" for n in range(SHORT_BOOK - 1)]
    assert (place.part.caption, place.whole) == ("Part 4", ())


@pytest.mark.parametrize("a_part", [1, 10, 400, 1000])
def test_a_long_book_lists_what_is_near_and_its_front_page_all(a_part):
    book, urls = navigation(1000, a_part), [f"{n}.html" for n in range(1000)]
    assert listed(book.of("index.html").whole) == urls
    for before, url, after in zip(["index.html", *urls], urls, [*urls[1:], None], strict=False):
        place = book.of(url)
        assert (place.previous.href, place.next and place.next.href) == (before, after)
        assert url in listed([place.part]) and any(part is place.part for part in place.parts)
        assert len(place.parts) <= NEARBY + 2 and len(listed(place.parts)) <= NEARBY


def test_a_front_page_with_a_title_of_its_own_is_listed():
    assert listed(navigation(1, 1, {"title": "*index*.html"}).of("0.html").parts) == ["0.html"]
    place = navigation(1, 1, {"title": "R & D"}).of("0.html")
    assert (place.home.title.html, listed(place.parts)) == ("R &amp; D", ["index.html", "0.html"])


def test_a_listed_title_is_text_and_an_address_is_quoted():
    entries = [Entry("", "index.html"), Entry("", "a: b/é.html", title="<T>")]
    link = Navigation({}, entries, {e.url: ("Own", "Own") for e in entries}).of("index.html").next
    assert (link.href, link.title.html) == ("a%3A%20b/%C3%A9.html", "&lt;T&gt;")


def test_a_lone_chapter_ships_nothing_of_a_book(build_site):
    site = build_site({"index.md": "# One\n\n## A\n\n## B\n"})
    assert [file.name for file in site.rglob("*") if file.name.startswith(("book", "search"))] == []
    assert not re.search(
        r"\bbook[-.]\w|in-book|<dialog", (site / "index.html").read_text(encoding="utf-8")
    )
