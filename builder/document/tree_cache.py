"""Each file's tree is cached, so that an edit costs the reading of one file."""

import pickle
from collections.abc import Sequence
from functools import cache

from builder.cache import code_version, fingerprint, remember
from builder.document.embed import EmbedKind
from builder.document.equations import mend_tex
from builder.document.tree import Part, walk
from builder.project import Project


class TreeCache:
    def __init__(self, project: Project, kinds: Sequence[EmbedKind]) -> None:
        self.kinds, self.smartquotes = kinds, project.settings.get("smartquotes", False)
        grammar = [kind._asdict() | {"options": sorted(kind.options)} for kind in kinds]
        self._version = fingerprint(repr((grammar, self.smartquotes)), _reader_version())

    def read(self, file: str, text: str, line: int) -> list[Part]:
        def make() -> bytes:
            return pickle.dumps(self._read_afresh(file, text, line))

        key = fingerprint(self._version, file, str(line), text)
        tree: list[Part] = pickle.loads(remember("trees", key, make))
        return tree

    def _read_afresh(self, file: str, text: str, line: int) -> list[Part]:
        from builder.document.reader import Reader

        tree = Reader(file, self.kinds, self.smartquotes).read(text, line)
        for node in walk(tree):
            if node.kind == "math":
                node.text = mend_tex(node.text)
        return tree


@cache
def _reader_version() -> str:
    return code_version()
