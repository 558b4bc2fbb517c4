"""A page read, resolved and rendered. No Python runs, so an embed shows only its Markdown."""

import html
import re
from dataclasses import dataclass

from builder.problems import Problems
from builder.project import Project
from builder.render import Rendered, render
from builder.resolve.embeds import Embed, embeds_in
from tests.reading import resolve_all

FORMULA = re.compile(
    r'(?s)<span class="katex">.*?x-tex">(.*?)</annotation></semantics></math></span>'
)
SPAN = re.compile("<(/?)span")


@dataclass
class Converted:
    project: Project
    embeds: list[Embed]
    page: Rendered
    problems: list[str]
    tree: tuple

    @property
    def html(self):
        return _readable(self.page.body)

    @property
    def title_html(self):
        return _readable(self.page.title_html)

    @property
    def text(self):
        return " ".join(html.unescape(re.sub(r"<[^<>]*>", "", self.html)).split())

    @property
    def places(self):
        """Each problem without its message, such as "index.md:3: error"."""
        return [": ".join(problem.split(": ")[:2]) for problem in self.problems]


def convert_file(file, strict=False):
    problems = Problems(strict)
    [(project, page)] = resolve_all(file, problems)
    rendered = render(page, {}, problems)
    found = [str(problem) for problem in sorted(problems.found)]
    return Converted(project, embeds_in(page.tree), rendered, found, page.tree)


def _readable(body):
    """HTML with each formula as ⟦TeX⟧, and without the anchors of headings."""
    pieces, done = [], 0
    for found in FORMULA.finditer(body):
        depth = 1
        for tag in SPAN.finditer(body, found.end()):
            depth += -1 if tag[1] else 1
            if not depth:
                break
        pieces += [body[done : found.start()], f"⟦{' '.join(found[1].split())}⟧"]
        done = tag.end() + 1
    return re.sub(r'<a class="anchor".*?</a>', "", "".join(pieces) + body[done:])
