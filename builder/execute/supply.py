"""The packages of one job. Its worker asks for them through files in the scratch folder."""

import pickle
import shutil
from pathlib import Path

from builder.cache import replace_file
from builder.execute.inputs import ASKED, GIVEN
from builder.runtime.packages import Packages


class Supply:
    def __init__(self, packages: Packages, modules: list[str]) -> None:
        """`modules` are there from the start, and those that the worker asks for join them."""
        self._packages, self.modules = packages, modules

    def folders(self, scratch: Path) -> list[str]:
        if fonts := self._packages.font_list(self.modules):
            shutil.copytree(fonts, scratch / "matplotlib", dirs_exist_ok=True)
        return [*map(str, self._packages.folders(self.modules))]

    def answer(self, scratch: Path) -> None:
        if (scratch / ASKED).exists():
            self.modules.append((scratch / ASKED).read_text(encoding="utf-8"))
            (scratch / ASKED).unlink()
            replace_file(scratch / GIVEN, pickle.dumps(self.folders(scratch)))
