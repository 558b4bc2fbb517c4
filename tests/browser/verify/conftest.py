"""A small site with one lab, and a copy of it to damage."""

import shutil

import pytest

from tests.browser.authoring import project


@pytest.fixture(scope="module")
def original(build_site):
    return build_site(project("state.count / 3", "tolerance=0"))


@pytest.fixture
def site(original, tmp_path):
    return shutil.copytree(original, tmp_path / "site")
