import pytest

from tests.builder.converting import convert_file


@pytest.fixture(scope="session")
def convert(write_project):
    def convert(source, main="index.md", strict=False):
        """`source` is the main file's text, a mapping of files, or a folder."""
        files = {main: source.encode()} if isinstance(source, str) else source
        folder = write_project(files) if isinstance(files, dict) else files
        return convert_file(folder / main, strict)

    return convert
