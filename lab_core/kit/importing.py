"""Adapting a module when code first imports it. Importing it beforehand would cost a download."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from typing import Any


def after_import(name: str, adapt: Callable[[Any], None]) -> None:
    if name in sys.modules:
        adapt(sys.modules[name])
    else:
        sys.meta_path.insert(0, _Once(name, adapt))


class _Once:
    def __init__(self, name: str, adapt: Callable[[Any], None]) -> None:
        self._name, self._adapt = name, adapt

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != self._name:
            return None
        self._name = ""  # so that the other finders answer
        try:
            spec: Any = find_spec(name)
        finally:
            self._name = name
        if spec is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_adapt(module: Any) -> None:
            self._name = ""
            execute(module)
            self._adapt(module)

        spec.loader.exec_module = execute_and_adapt
        return spec  # type: ignore[no-any-return]
