"""Generated books, each page different, and the same text as its peers take it."""

import random
from functools import cache
from itertools import accumulate

from tests.benchmarks.chapters import MARKS, TOOLS, timed
from tests.benchmarks.harness import environment

JUPYTER_BOOK = "jupyter-book==1.0.4.post1"
SYLLABLES = [a + b for a in "bcdfglmnprstv" for b in ("a", "e", "i", "o", "u", "an", "er", "ti")]
SECTIONS, PARAGRAPHS, SENTENCES, WORDS = 6, 5, 6, 15  # each within the one before: 2,700 words
TERMS = (r"\frac{{{a}}}{{{b}+{n}}}", "{a}_{{{n}}}^2", r"\sqrt{{{a}-{n}{b}}}", r"\sin({n}{a})")


@cache
def vocabulary():
    dice = random.Random(0)
    words = ["".join(dice.choices(SYLLABLES, k=dice.randint(1, 4))) for _ in range(8000)]
    return words, list(accumulate(1 / rank for rank in range(1, 8001)))  # as in real text


def page_text(number):
    """With 30 formulas in its lines, 12 on their own, and references to the page before."""
    dice, (words, weights) = random.Random(number), vocabulary()

    def phrase(length):
        return " ".join(dice.choices(words, cum_weights=weights, k=length)).capitalize()

    def formula(terms):
        letters = (dict(zip("ab", dice.sample("abxyzuvw", 2), strict=True)) for _ in range(terms))
        return " + ".join(dice.choice(TERMS).format(**ab, n=dice.randint(2, 99)) for ab in letters)

    blocks = [f"# {phrase(4)}"]
    for section in range(SECTIONS):
        blocks.append(f"## {phrase(3)}")
        for paragraph in range(PARAGRAPHS):
            sentences = [f"{phrase(WORDS)}." for _ in range(SENTENCES)]
            sentences[1] = f"{sentences[1][:-1]} ${formula(1)}$."
            blocks.append(" ".join(sentences))
            if paragraph in (1, 3):
                blocks.append(f"$$\ny = {formula(3)}\n$$ (eq-{number}-{section}-{paragraph})")
        blocks.append(f"Compare {{eq}}`eq-{max(number - 1, 0)}-{section}-1`.")
    return "\n\n".join(blocks) + "\n"


class Course:
    """One folder that labpress, Jupyter Book and MkDocs can all build."""

    def __init__(self, folder, pages):
        self.folder, self.root, self.site = folder, folder / "docs", folder / "site"
        self.root.mkdir(parents=True)
        self.names = [f"page{number}.md" for number in range(pages)]
        for number, name in enumerate(self.names):
            (self.root / name).write_text(page_text(number), encoding="utf-8")
        (self.root / "index.md").write_text("# A course\n", encoding="utf-8")
        chapters = "".join(f"- file: {name[:-3]}\n" for name in self.names)
        (self.root / "_toc.yml").write_text(f"format: jb-book\nroot: index\nchapters:\n{chapters}")
        (self.root / "_config.yml").write_text("title: A course\n")
        (folder / "mkdocs.yml").write_text("site_name: A course\nsite_dir: mkdocs\n")
        self.edited = self.names[pages // 2]

    def edit(self):
        with (self.root / self.edited).open("a", encoding="utf-8") as page:
            page.write(f"\nEdit {next(MARKS)}.\n")

    def build(self):
        """Seconds and MB. Nothing is cached for a page whose folder is new."""
        return timed(TOOLS / "labpress", "build", self.root, "-o", self.site, "--strict")

    def build_jupyter_book(self):
        return timed(jupyter_book(), "build", "-q", self.root, "--path-output", self.folder)[0]

    def build_mkdocs(self):
        return timed(TOOLS / "mkdocs", "build", "--quiet", cwd=self.folder)[0]

    def megabytes(self):
        return sum(file.stat().st_size for file in self.site.rglob("*") if file.is_file()) / 1e6


def jupyter_book():
    return environment("jupyter-book", JUPYTER_BOOK) / "jupyter-book"
