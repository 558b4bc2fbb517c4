"""All that the pages of a book can learn about each other."""

from collections.abc import Callable, Sequence
from typing import Any

from builder.problems import Problems
from builder.resolve.index import Index
from builder.resolve.summary import Summary

type Question = tuple[str, ...]
type Ask = Callable[[Question], Any]


class BookIndex:
    def __init__(self, summaries: Sequence[Summary], problems: Problems) -> None:
        self.pages = tuple(summaries)  # with the numbers and titles that the contents show
        self._labels = Index(item for page in self.pages for item in page.labels.items())

    def ask(self, question: Question) -> object:
        """The answer is a plain value, whose `repr` changes only if what the asker shows would."""
        match question:
            case ("label", name):
                return self._labels.find(name)
        raise ValueError(question)
