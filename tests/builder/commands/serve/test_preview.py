import json
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from builder.assets import Asset
from builder.commands.loopback import listening
from builder.commands.serve.preview import REMEMBERED, Preview
from builder.publish import Site, hosted_page

fetch = build_opener(ProxyHandler({})).open


def site(text):
    script = Asset.of("main.js", text.encode())
    return Site(
        f"<head><!--labpress:head--></head>{text}<!--labpress:offline-->".encode(), [script], {}
    )


@pytest.fixture
def served():
    preview = Preview()
    preview.show(site("first"))
    with listening(preview.handler) as origin:
        yield preview, origin


def test_the_page_gains_only_what_reloading_needs(served):
    preview, origin = served
    page = fetch(origin).read().decode()
    script = f'<script defer src="/.labpress/reload.js" data-version="{preview.edition.version}">'
    page = page.replace(f"{script}</script>", "")
    page = page.replace(f"; connect-src {origin}/.labpress/news", "")
    assert page == b"".join(hosted_page(site("first"))).decode()


def test_news_tells_of_errors_and_of_new_builds(served):
    preview, origin = served
    with fetch(f"{origin}/.labpress/news") as stream:
        news = (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))
        first = next(news)
        preview.fail("index.md:3: error: no")
        assert next(news) == first | {"error": "index.md:3: error: no"}
        assert b"first" in fetch(origin).read()
        preview.show(site("second"))
        second = next(news)
        assert second["version"] != first["version"] and not second["error"]
        assert second["change"]["from"] == first["version"]
        assert "first" in second["change"]["before"] and "second" in second["change"]["after"]


def test_a_page_that_was_away_is_told_what_changed_unless_that_is_forgotten(served):
    preview, origin = served
    shown = preview.edition.version

    def news():
        with fetch(f"{origin}/.labpress/news?from={shown}") as stream:
            return next(json.loads(line[5:]) for line in stream if line.startswith(b"data:"))

    for number in range(1, REMEMBERED):
        preview.show(site(f"edition {number}"))
    assert "first" in news()["change"]["before"]
    preview.show(site("one more"))
    assert news() == {"version": preview.edition.version, "error": ""}


def test_a_save_that_changes_nothing_is_not_news(served):
    assert not served[0].show(site("first"))


def test_an_open_page_can_still_load_its_files(served):
    preview, origin = served
    preview.show(site("second"))
    assert fetch(f"{origin}/{site('first').assets[0].path}?retry=1").read() == b"first"


def test_the_projects_own_files_are_not_served(served):
    with pytest.raises(HTTPError, match="404"):
        fetch(f"{served[1]}/README.md")


def test_it_answers_only_to_this_machines_names(served):
    assert fetch(Request(served[1], headers={"Host": "localhost:1234"})).status == 200
    with pytest.raises(HTTPError, match="403"):
        fetch(Request(served[1], headers={"Host": "drafts.test"}))
