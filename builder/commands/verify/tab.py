"""The little that `verify` needs of a browser, whichever program drives it."""

import json
from abc import ABC, abstractmethod
from typing import Any, Literal

from builder.problems import LabpressError
from builder.toolchain import SITE_ASSETS

type Key = Literal["ArrowLeft", "ArrowRight", "Space"]

SCRIPT = SITE_ASSETS / "js/verify/page.js"


class Tab(ABC):
    name: str  # the browser and its version

    @abstractmethod
    def navigate(self, address: str) -> None: ...

    @abstractmethod
    def evaluate(self, expression: str) -> str:
        """The text that a JavaScript expression gives or promises."""

    @abstractmethod
    def press(self, key: Key) -> None: ...

    def open(self, address: str) -> None:
        self.navigate(address)
        self.evaluate(f"(() => {{ {SCRIPT.read_text(encoding='utf-8')}; return ''; }})()")

    def call(self, function: str, *arguments: object) -> Any:
        """Call a function of page.js."""
        outcome = json.loads(self.evaluate(f"verifier({json.dumps([function, *arguments])})"))
        if "failure" in outcome:
            raise LabpressError(outcome["failure"])
        return outcome.get("value")
