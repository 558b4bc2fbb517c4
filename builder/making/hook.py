"""The step of Hatchling's build that puts the finished runtime in the wheel."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RuntimeHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        sys.path.insert(0, self.root)
        from builder.making import write_runtime
        from builder.problems import LabpressError
        from builder.toolchain import FINISHED, SITE_ASSETS

        self._scratch = TemporaryDirectory()
        try:
            write_runtime(Path(self._scratch.name))
        except LabpressError as error:
            sys.exit(str(error))
        place = FINISHED.relative_to(SITE_ASSETS.parent).as_posix()
        build_data["force_include"][self._scratch.name] = place
