"""A fenced directive taken apart: name, argument, options and body."""

import json
import re
from dataclasses import dataclass, field

from builder.document.tree import Part, problem
from builder.problems import Location
from builder.safe_yaml import NotYaml, load_yaml

OPTION = re.compile(r"[ \t]*:([\w-]+):(?:[ \t]+(.*(?:\n[ \t]{2,}[^\s:].*)*)|[ \t]*)(?:\n|\Z)")
YAML_BLOCK = re.compile(r"\n*---+[ \t]*\n(.*?\n)??---+[ \t]*(?:\n|\Z)", re.DOTALL)


@dataclass
class Directive:
    name: str
    argument: str
    body: str
    location: Location
    body_line: int
    options: dict[str, str] = field(default_factory=dict)
    label: str = ""

    def take_options(self) -> list[Part]:
        """Move the options from the head of the body. Returns any problem with them."""
        end = 0
        if block := YAML_BLOCK.match(self.body):
            try:
                loaded = load_yaml(block[1] or "{}")
            except NotYaml as error:
                line = self.body_line + 1 + (error.line or 0)
                message = f"the options of {{{self.name}}} are not YAML: {error}"
                return [problem("fault", Location(self.location.file, line), message)]
            if isinstance(loaded, dict):
                self.options |= {str(key): _text(value) for key, value in loaded.items()}
                end = block.end()
        while option := OPTION.match(self.body, end):
            self.options[option[1]] = " ".join(map(str.strip, (option[2] or "").split("\n")))
            end = option.end()
        end = len(self.body) - len(self.body[end:].lstrip("\n"))
        self.body_line += self.body.count("\n", 0, end)
        self.body = self.body[end:]
        name = self.options.pop("name", self.label)
        self.label = self.options.pop("label", name)
        return []

    def flag(self, option: str) -> bool:
        return self.options.get(option, "false").lower() != "false"


def _text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, default=str, skipkeys=True)
