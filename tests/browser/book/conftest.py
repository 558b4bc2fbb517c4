"""One small book, from ./project, for all tests of reading one.

book        Its built folder. Do not change it.
book_url    Its root, ending with "/": once on a host's sub-path, and once on file://.
"""

from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def book(build_site):
    return build_site(Path(__file__).with_name("project"), strict=True)


@pytest.fixture(params=["hosted", "file"])
def book_url(request, book, host):
    return host(book) if request.param == "hosted" else f"{book.as_uri()}/"
