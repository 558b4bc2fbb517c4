"""List the modules that most labs import, then those that cells are likely to, then packages.

The lists are the same for every project, so that no edit changes a pack.
"""

import json
import sys
from importlib import import_module
from pathlib import Path

FIRST = """
    cmath csv dataclasses decimal encodings.ascii encodings.latin_1 encodings.utf_8_sig fractions
    html numpy.typing random string urllib.parse
"""
COMMON = "bdb difflib hashlib numpy.fft numpy.polynomial numpy.random pprint statistics"

FOR_PACKAGES = """
    _strptime calendar concurrent.futures.thread fileinput gzip importlib.metadata locale pkgutil
    plistlib pydoc subprocess tarfile unittest uuid xml.parsers.expat zoneinfo
"""


def imported(names: str) -> list[str]:
    for name in names.split():
        import_module(name)
    specs = {name: getattr(module, "__spec__", None) for name, module in sys.modules.items()}
    return sorted(name for name, spec in specs.items() if spec and spec.has_location)


import_module("sitecustomize").forget_event_loop()
np = import_module("numpy")
x = np.linspace(0, 1, 5)
repr([x, x.dtype, x.mean(), x.std(), np.unique(x), np.median(x), np.percentile(x, 10), x @ x])
repr([np.finfo(float), np.interp(x, x, x), np.histogram(x), np.isin(x, x), np.allclose(x, x)])

built_in = [*import_module("_imp")._frozen_module_names(), *sys.builtin_module_names]
first = imported(FIRST)
shell = import_module("IPython").InteractiveShell
shell.init_history = lambda self: setattr(self, "history_manager", None)  # it would need a thread
shell.init_completer = lambda self: None
shell(ipython_dir="/tmp")
lists = [first, imported(COMMON), imported(FOR_PACKAGES), built_in]
Path("out/modules").write_text(json.dumps(lists))
