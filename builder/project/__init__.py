"""An author's project: the folder, its main Markdown file and its settings."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from builder.problems import LabpressError, Location
from builder.project.files import read_text
from builder.project.front_matter import split_front_matter
from builder.project.settings import OTHER_TOOLS, check_settings


class Project(NamedTuple):
    root: Path
    file: str  # the main Markdown file, relative to root
    text: str  # its text, with blank lines in place of the front matter
    settings: dict[str, Any]  # only those that labpress knows, checked
    complaints: dict[str, str]  # about settings, by key
    lines: dict[str, int]  # of every key in the front matter

    def names(self, setting: str) -> list[str]:
        """A setting that holds a list of names."""
        return list(self.settings.get(setting, []))

    def location_of(self, setting: str) -> Location:
        return Location(self.file, self.lines.get(setting, 1))

    @property
    def for_another_tool(self) -> bool:
        return not OTHER_TOOLS.isdisjoint(self.lines)


def open_project(path: Path) -> Project:
    file = path / "index.md" if path.is_dir() else path
    if not file.is_file():
        raise LabpressError(
            f"{file} does not exist. Name a Markdown file or a folder with index.md."
        )
    source = read_text(file, file.name)
    written, text = split_front_matter(source, file.name)
    head = source.split("\n", len(text) - len(text.lstrip("\n")))[:-1]
    keys = {re.split("[:=]", line)[0].rstrip().strip("\"'"): n for n, line in enumerate(head, 1)}
    settings, complaints = check_settings(written)
    lines = {key: keys.get(key, 1) for key in written}
    return Project(file.parent.resolve(), file.name, text, settings, complaints, lines)
