import json
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from builder.assets import Asset
from builder.commands.loopback import listening
from builder.commands.serve.preview import Preview
from builder.publish.book import Book
from tests.builder.publish.pages import sample_page

fetch = build_opener(ProxyHandler({})).open


def page(text):
    return sample_page(f"<p>The {text} text</p>", script=Asset.of("main.js", text.encode()))


def book(text):
    return Book({}, [page(text)])


@pytest.fixture
def served():
    preview = Preview()
    preview.show(book("first"))
    with listening(preview.handler) as origin:
        yield preview, origin


def test_the_page_may_connect_only_for_news(served):
    page = fetch(served[1]).read().decode()
    sources = page.partition("connect-src ")[2].partition('"')[0].split()
    assert sources == [f"http://{host}:*/.labpress/news" for host in ("127.0.0.1", "localhost")]


def test_news_tells_of_errors_and_of_new_builds(served):
    preview, origin = served
    with fetch(f"{origin}/.labpress/news?/") as stream:
        news = (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))
        first = next(news)
        preview.fail("index.md:3: error: no")
        assert next(news) == first | {"error": "index.md:3: error: no"}
        assert b"The first text" in fetch(origin).read()
        preview.show(book("second"))
        second = next(news)
        assert second["version"] != first["version"] and not second["error"]
        assert "The first text" in first["page"] and "The second text" in second["page"]


def test_a_save_that_changes_nothing_is_not_news(served):
    before = served[0].news("index.html")
    served[0].show(book("first"))
    assert served[0].news("index.html") == before


def test_an_open_page_can_still_load_its_files(served):
    preview, origin = served
    preview.show(book("second"))
    assert fetch(f"{origin}/{page('first').script.path}?retry=1").read() == b"first"


def test_the_projects_own_files_are_not_served(served):
    with pytest.raises(HTTPError, match="404"):
        fetch(f"{served[1]}/README.md")


def test_it_answers_only_to_this_machines_names(served):
    assert fetch(Request(served[1], headers={"Host": "localhost:1234"})).status == 200
    with pytest.raises(HTTPError, match="403"):
        fetch(Request(served[1], headers={"Host": "drafts.test"}))
