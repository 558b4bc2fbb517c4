"""What the pages of a book can ask about each other. Answers are looked up, never searched for."""

from bisect import bisect
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

from builder.problems import Problems
from builder.read.page import Work
from builder.resolve.chapters import completed
from builder.resolve.citations import namesakes, signature
from builder.resolve.index import EQUATION, NOWHERE, Index, Target, moved
from builder.resolve.questions import Line, Place, Question, page_key
from builder.resolve.summary import CHAPTER, Summary
from builder.resolve.titles import shown_number

NEIGHBOURS = 10  # in the alphabet, on each side of a missing label, that may have been meant


class BookIndex:
    def __init__(self, summaries: Sequence[Summary], problems: Problems) -> None:
        self.pages = tuple(completed(summaries, problems))  # as the contents show them
        self._places = {page.entry.url: place for place, page in enumerate(self.pages)}
        self._renamed = {
            page.entry.url
            for page, before in zip(self.pages, summaries, strict=True)
            if page.own_title != before.own_title
        }
        self._by_path = {page_key(page.entry.url): page for page in self.pages}
        self._by_path |= {page_key(p.entry.source): p for p in self.pages if p.entry.source}
        self._labels = _shared_labels(self.pages, problems)
        self._offered = {
            key: work for page in self.pages if page.lists_works for key, work in page.works.items()
        }
        self._cited = self._all_cited()
        self._namesakes = namesakes(self._cited)
        self._lists = sum(page.lists_works for page in self.pages)

    def ask(self, question: Question) -> object:
        """An answer holds only what the asking page shows, so that other edits do not change it."""
        match question:
            case ("place", url):
                return Place(self._page(url).entry, url in self._renamed)
            case ("page", path):
                page = self._by_path.get(path)
                return page and self._answer(_top_of(page))
            case ("label", name):
                return self._answer(self._labels.find(name))
            case ("anchor", url, name):  # an old question may name a page that has gone
                if url not in self._places:
                    return None
                return self._answer(self._page(url).labels.find_anchor(name))
            case ("near", name):
                place = bisect(self._alphabet, name)
                return tuple(self._alphabet[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS])
            case ("contents", url):
                return self._contents(url)
            case ("work", key):
                return self._offered.get(key)
            case ("namesakes", name):
                return tuple(self._namesakes.get(name, ()))
            case ("works", url):  # chapters that each list their references keep to their own
                page = self._page(url)
                cites = any(key in page.works or key in self._offered for key in page.cited)
                is_for_all = page.lists_works and (self._lists == 1 or not cites)
                return tuple(self._cited.items()) if is_for_all else ()
        raise ValueError(question)

    def _page(self, url: str) -> Summary:
        return self.pages[self._places[url]]

    def _answer(self, target: Target | None) -> Target | None:
        """The target with its chapter's number filled in, and without its line."""
        if target is None:
            return None
        page = self._page(target.page)
        prefix = page.entry.number and f"{page.entry.number}."
        number = target.number.replace(f"{CHAPTER}.", prefix).replace(CHAPTER, page.entry.number)
        is_unclear = number and not prefix  # any page may have a Figure 1
        return target._replace(
            number=number,
            title=moved(target.title, NOWHERE),
            location=NOWHERE,
            within=moved(page.title_parts, NOWHERE) if is_unclear else (),
        )

    def _contents(self, url: str) -> tuple[Line, ...]:
        """The sections under a page, or if it has none, the whole book."""
        depth, later = self._page(url).entry.depth, self.pages[self._places[url] + 1 :]
        pages = list(takewhile(lambda page: page.entry.depth > depth, later)) or self.pages[1:]
        return tuple(
            Line(p.entry, shown_number(p.entry.number, p.title), moved(p.title_parts, NOWHERE))
            for p in pages
        )

    def _all_cited(self) -> dict[str, Work]:
        """Two pages may have a bibliography each, in which one key means two works."""
        works: dict[str, Work] = {}
        for page in self.pages:
            for key in page.cited:
                if work := page.works.get(key) or self._offered.get(key):
                    while signature(works.setdefault(key, work)) != signature(work):
                        key += "+"
        return works

    @cached_property
    def _alphabet(self) -> list[str]:
        return sorted(self._labels)


def _top_of(page: Summary) -> Target:
    return Target(page.entry.url, "", CHAPTER, page.title_parts, "page", NOWHERE)


def _shared_labels(pages: Sequence[Summary], problems: Problems) -> Index:
    """The labels that the author wrote. An id made from a heading may repeat on other pages."""
    labels = Index()
    for page in pages:
        for name, target in page.labels.items():
            if not target.is_shared or (first := labels.setdefault(name, target)) is target:
                continue
            if first.counter == target.counter == "cell":  # each notebook may call one `setup`
                continue
            report, place = (
                problems.error if page.for_labpress else problems.warning,
                first.location,
            )
            if first.is_equation != target.is_equation and not page.for_labpress:
                pair = sorted([first, target], key=lambda each: each.is_equation)
                labels[name], labels[EQUATION + name] = pair
            elif place == target.location:
                sources = (p.entry.source for p in pages if p.entry.url == first.page)
                both = f"{next(sources)} and {page.entry.source} both include this"
                report(place, f"the label `{name}` is used twice, since {both}")
            else:
                report(target.location, f"the label `{name}` is already used at {place}")
    return labels
