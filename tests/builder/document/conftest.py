"""`convert` runs the parser and the renderer, without the rest of a build."""

import html
import re
from dataclasses import dataclass

import pytest

from builder.document.model import Document
from builder.document.parsing import parse
from builder.document.rendering import Rendered, render
from builder.problems import Problems
from builder.project import open_project


@dataclass
class Converted:
    document: Document
    page: Rendered
    problems: list[str]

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
    def convert(source, main="index.md", kinds=(), strict=False):
        """`source` is the main file's text, a mapping of files, or a folder."""
        files = {main: source.encode()} if isinstance(source, str) else source
        folder = write_project(files) if isinstance(files, dict) else files
        problems = Problems(strict)
        document = parse(open_project(folder / main), kinds, problems)
        page = render(document, {}, problems)
        return Converted(document, page, [str(problem) for problem in sorted(problems.found)])

    return convert
