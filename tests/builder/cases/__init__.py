"""Small projects, each beside all that reading it gives. A file holds the cases of one topic:

    ======== What the case shows
    -------- index.md
    Some *text* and a {slip}`role`.
    -------- problems
    index.md:1: warning: labpress has no role {slip}; its text is shown as it stands
    -------- html
    <p>Some <em>text</em> and a role.</p>

A section whose name has a dot is a file, and the first is the page. In a notebook, a line
`%% markdown` or `%% code` starts each cell. The other sections are what `outputs` gives.

To add a case, write its title and its files. Then `python -m tests.builder.cases` rewrites the
expected sections of every case, and `git diff` shows what to check before you commit them.
"""

import re
from pathlib import Path
from typing import NamedTuple

from builder.listing import write_files
from tests import notebooks
from tests.builder.converting import convert_file

FOLDER = Path(__file__).parent
TOPICS = sorted(FOLDER.glob("*.txt"))
CASE, SECTION, CELL = "======== ", "-------- ", "%% "


class Case(NamedTuple):
    title: str
    files: dict[str, str]
    expected: dict[str, str]

    def __str__(self):
        sections = (
            f"{SECTION}{name}\n{text}" for name, text in (self.files | self.expected).items()
        )
        return f"{CASE}{self.title}\n{''.join(sections)}"

    def write_to(self, folder):
        """Returns the path of the page."""
        write_files(folder, {name: _as_saved(name, text) for name, text in self.files.items()})
        return folder / next(iter(self.files))


def cases_in(topic):
    cases = []
    for title, body in _split(topic.read_text(encoding="utf-8"), CASE):
        sections = {name: _as_lines(text) for name, text in _split(body, SECTION)}
        files = {name: sections.pop(name) for name in [*sections] if "." in name}
        cases.append(Case(title, files, sections))
    return cases


def outputs(page):
    """The sections that are not empty. Formulas stand as ⟦TeX⟧, and assets lack their hashes."""
    converted = convert_file(page)
    rendered = converted.page
    sections = {
        "problems": "\n".join(converted.problems),
        "title": converted.title_html if rendered.title != page.stem else "",
        "html": re.sub(r"(assets/[\w.-]+)\.[0-9a-f]{12}\b", r"\1", converted.html),
        "for python": "\n".join(map(_described, converted.embeds)),
        "allowed": "\n".join(
            " ".join([name, *sorted(sources)]) for name, sources in sorted(rendered.allowed.items())
        ),
    }
    return {name: _as_lines(text) for name, text in sections.items() if text.strip()}


def _described(embed):
    """Its options as MyST writes them, and each line of its text with the place that it has."""
    lines = [f"{{{embed.kind}}} {embed.argument}".strip()]
    lines += [f"  :{key}: {value}" for key, value in sorted(embed.options.items()) if value]
    lines += [f"  {embed.line(n)}: {text}" for n, text in enumerate(embed.text.splitlines(), 1)]
    return "\n".join(lines)


def _split(text, mark):
    """The rest of each line that starts with the mark, and the text below it."""
    _, *parts = re.split(rf"(?m)^{mark}(.+)\n", text)
    return zip(parts[::2], parts[1::2], strict=True)


def _as_lines(text):
    return text.rstrip("\n") + "\n"


def _as_saved(name, text):
    if not name.endswith(".ipynb"):
        return text.encode()
    cells = (getattr(notebooks, kind)(source.rstrip("\n")) for kind, source in _split(text, CELL))
    return notebooks.notebook(*cells)
