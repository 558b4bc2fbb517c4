"""`convert` reads, resolves and renders. No Python runs, so an embed shows only its Markdown."""

import html
import re
from dataclasses import dataclass

import pytest

from builder.problems import Problems
from builder.project import Project
from builder.render import Rendered, render
from builder.resolve.embeds import Embed, embeds_in
from tests.reading import resolve_all


@dataclass
class Converted:
    project: Project
    embeds: list[Embed]
    page: Rendered
    problems: list[str]
    tree: tuple

    @property
    def html(self):
        """The body with each formula as ⟦TeX⟧, and without the anchors of headings."""
        formula = r'<span class="katex">.*?x-tex">(.*?)</annotation></semantics></math></span>'
        body, pieces, done = self.page.body, [], 0
        for found in re.finditer(formula, body, re.DOTALL):
            depth = 1
            for tag in re.compile("<(/?)span").finditer(body, found.end()):
                depth += -1 if tag[1] else 1
                if not depth:
                    break
            pieces += [body[done : found.start()], f"⟦{' '.join(found[1].split())}⟧"]
            done = tag.end() + 1
        return re.sub(r'<a class="anchor".*?</a>', "", "".join(pieces) + body[done:])

    @property
    def text(self):
        return " ".join(html.unescape(re.sub(r"<[^<>]*>", "", self.html)).split())

    @property
    def places(self):
        """Each problem without its message, such as "index.md:3: error"."""
        return [": ".join(problem.split(": ")[:2]) for problem in self.problems]


@pytest.fixture(scope="session")
def convert(write_project):
    def convert(source, main="index.md", strict=False):
        """`source` is the main file's text, a mapping of files, or a folder."""
        files = {main: source.encode()} if isinstance(source, str) else source
        folder = write_project(files) if isinstance(files, dict) else files
        problems = Problems(strict)
        [(project, page)] = resolve_all(folder / main, problems)
        rendered = render(page, {}, problems)
        found = [str(problem) for problem in sorted(problems.found)]
        return Converted(project, embeds_in(page.tree), rendered, found, page.tree)

    return convert
