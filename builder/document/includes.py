"""The main file and all that it includes, as one tree."""

from collections.abc import Sequence
from pathlib import Path

from builder.document.embed import EmbedKind
from builder.document.excerpts import excerpt
from builder.document.files import Missing, Outside, find_text
from builder.document.tree import MAX_NESTING, Gravity, Node, Part, escape, problem, walk
from builder.document.tree_cache import TreeCache
from builder.problems import BuildError
from builder.project import MAX_TEXT_BYTES, Project, read_text, split_front_matter
from builder.toolchain import LAB_CORE

MAX_INCLUDES = 1000


class Includer:
    def __init__(self, project: Project, kinds: Sequence[EmbedKind]) -> None:
        self.project, self.trees = project, TreeCache(project, kinds)
        self.count, self.size = 0, len(project.text)

    def read(self, file: str, text: str, line: int = 1, chain: tuple[str, ...] = ()) -> list[Part]:
        parts = self.trees.read(file, text, line)
        for node in walk(parts):
            if not node.kind.endswith("include"):
                continue
            try:
                self._fill(node, (*chain, file))
            except Missing as missing:
                gravity: Gravity = "error" if isinstance(missing, Outside) else "fault"
                shown = f'<p class="foreign">{escape(node.text)}</p>'
                node.kind = "group"
                node.children = [problem(gravity, node.location, str(missing)), shown]
            except BuildError as error:
                node.kind = "group"
                node.children = [problem("error", p.location, p.message) for p in error.problems]
        return parts

    def _fill(self, node: Node, chain: tuple[str, ...]) -> None:
        if self.count > MAX_INCLUDES or self.size > MAX_TEXT_BYTES:
            node.kind = "group"  # the include that passed the limit has been reported
            return
        literal = node.kind == "literalinclude" or bool({"literal", "code"} & node.attrs.keys())
        name, file = self._find(node, literal)
        if not literal and name in chain:
            raise Outside(f"these files include each other: {' -> '.join((*chain, name))}")
        if len(chain) > MAX_NESTING:
            raise Outside(f"includes are nested more than {MAX_NESTING} levels deep")
        text = read_text(file, name)
        self.count, self.size = self.count + 1, self.size + len(text)
        if self.count > MAX_INCLUDES or self.size > MAX_TEXT_BYTES:
            limits = f"{MAX_INCLUDES} files and {MAX_TEXT_BYTES // 10**6} MB"
            raise Outside(f"a page can include at most {limits}")
        if literal:
            language = node.attrs.get("language") or node.attrs.get("code") or file.suffix[1:]
            node.kind, node.text = "code", excerpt(text, node.attrs, node.text)[0]
            node.attrs = {"language": "python" if language == "py" else language}
        else:
            text, line = excerpt(split_front_matter(text, name)[1], node.attrs, node.text)
            node.kind, node.children = "group", self.read(name, text, line, chain)

    def _find(self, node: Node, literal: bool) -> tuple[str, Path]:
        root = self.project.root
        try:
            file = find_text(root, node.location.file, node.text)
        except Missing:
            if not (literal and node.text.startswith("lab_core/")):
                raise
            return node.text, find_text(LAB_CORE, "-", node.text.removeprefix("lab_core/"))
        return file.relative_to(root).as_posix(), file
