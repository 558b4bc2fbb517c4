"""Run a lab with nothing but Python and NumPy: python -m lab_core capacity '{"degree": 8}'"""

import json
import sys

from lab_core.kit.catalog import find_lab
from lab_core.kit.replies.canonical import canonical
from lab_core.kit.state.fields import Refused

if len(sys.argv) not in (2, 3):
    sys.exit(__doc__)
try:
    state = json.loads(sys.argv[2]) if len(sys.argv) == 3 else {}
    print(canonical(find_lab(sys.argv[1]).run(**state)))
except (Refused, json.JSONDecodeError) as error:
    sys.exit(str(error))
