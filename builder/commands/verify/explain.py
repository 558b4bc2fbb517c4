"""Why a browser differs from CPython, and what an author can do about it."""

import json

from builder.commands.verify.built import BuiltPage
from builder.goldens import Golden
from lab_core.kit.lab import ROUNDING
from lab_core.kit.replies.allowance import RELATIVE
from lab_core.kit.replies.causes import ROUNDERS, cause_of
from lab_core.kit.replies.compare import Difference
from lab_core.kit.words import say

MOST_SUSPECTS = 5
REMEDIES = {
    "blas": "Write a product as (a * b).sum(axis=-1), and fit polynomials with "
    "lab_core.numerics.gram_schmidt.least_squares.",
    "libm": "lab_core.numerics.elementary has exp, expm1, log, log10, power, sin, cos, tanh, "
    "arctan, arccos and cbrt that give the same bits everywhere.",
    "fused": "Write the product and the sum as separate operations on real arrays.",
    "errstate": "Test the result with np.isfinite.",
}
CLUES = {"errstate": ["raised", "errstate"], "ties": ["ties", "sort"], "rounding": ROUNDERS}
UNSTEADY = (
    "The reply changes each time, by chance or the clock. Seed generators, and read no clock."
)
CELL_TOLERANCE = "Or round what the cell prints, or give it the tag `platform-dependent`."
TOLERANCE = "Or, if rounding does not matter here, take `tolerance=0` out of the lab."
SMALL = (
    "These are small, but nothing shows that they stand for zero. If they are only noise, "
    "declare Lab(..., tolerance=1e-8), which excuses any difference below that."
)
BYTES = "A download of bytes must be the very same. If it holds floats, round them first."
HASHED = (
    "They differ in a drawing, a download or a long list, of which only a hash was kept. "
    "To see the values, build once without `tolerance=0`."
)


def _is_small(found: Difference) -> bool:
    match found.expected, found.actual:
        case float(expected), float(actual):
            return abs(expected - actual) <= RELATIVE
    return False


def explain(golden: Golden, reply: str, found: Difference, steady: bool, page: BuiltPage) -> str:
    """`steady` tells whether the browser gave the same reply when it was asked again."""
    request, lab = golden.request, golden.request.get("lab")
    about = request.get("events") or request.get("state", request.get("code", request))
    state = request.get("link") or json.dumps(about)
    lines = [
        f"`{golden.name[:100]}` differs.",
        f"  state:   {state[:2000]}",
        f"  path:    {found.path.replace('.[', '[')}",
        f"  CPython: {json.dumps(found.expected, ensure_ascii=False)[:300]}",
        f"  browser: {json.dumps(found.actual, ensure_ascii=False)[:300]}",
        *[HASHED] * (found.path == "hash"),
        *[BYTES] * (found.path.startswith("files") and found.path.endswith(".checksum")),
    ]
    if page.damage:
        return "\n".join([*lines, "The site was changed after it was built."])

    clues = page.clues_to(golden)
    cause = "unknown" if found.path == "hash" else cause_of(found.expected, found.actual, clues)
    if cause == "unknown" and found.path.startswith("result"):  # a reordering shows in the whole
        cause = cause_of(json.loads(golden.reply)["result"], json.loads(reply).get("result"), clues)
    cause = cause if steady else "chance"
    lines.append(say(f"cause.{cause}") if steady else UNSTEADY)
    for name in clues if cause == "unknown" else CLUES.get(cause, [cause]):
        for path, line in clues.get(name, [])[:MOST_SUSPECTS]:
            text = "".join(page.sources.get(path, "").splitlines()[line - 1 : line])
            lines.append(f"  {path}:{line} may be to blame ({name}): {text.strip()}")
        lines += [REMEDIES[name]] if name in REMEDIES and name in {*clues, cause} else []
    if cause in (*ROUNDERS, "rounding") and golden.tolerance is None:
        lines.append(TOLERANCE if lab else CELL_TOLERANCE)
    elif golden.tolerance == ROUNDING and _is_small(found):
        lines.append(SMALL)
    return "\n".join(lines)
