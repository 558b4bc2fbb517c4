"""Bring Python to the state in which every page finds it, and list the modules that it holds.

Nothing here may import `random`: every reader would draw the same numbers.
"""

import gc
import json
import sys
from importlib import import_module

WARM = "dataclasses numpy numpy.typing pathlib"
KIT = "importing replies.canonical replies.frames state.declare"  # what any lab needs
LAPACK = "numpy.linalg._umath_linalg"  # labpress_page.py loads it on first use

sitecustomize = sys.modules["sitecustomize"]
sitecustomize.stand_in(LAPACK)
for name in [*WARM.split(), *(f"lab_core.kit.{module}" for module in KIT.split())]:
    import_module(name)
vars(sys.modules["numpy.linalg"])["_umath_linalg"] = sys.modules[LAPACK]
sitecustomize.stand_in("numpy.f2py")  # it needs a compiler, but `from numpy import *` names it
vars(sys.modules["numpy"])["f2py"] = sys.modules["numpy.f2py"]
sitecustomize.note_kit()
sitecustomize.forget_event_loop()
sys.meta_path.insert(0, sitecustomize.KeptModules())

sys.path.remove("")  # Pyodide adds it on each start
sys.path_importer_cache.clear()
gc.collect()
gc.freeze()  # all that exists by now lasts to the end

json.dumps(sorted(sys.modules))
