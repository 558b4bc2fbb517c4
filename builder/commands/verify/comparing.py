"""The browser's replies against the goldens."""

import json
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from builder.cache import holds, recall
from builder.commands.verify.built import BuiltPage
from builder.commands.verify.explain import explain
from builder.commands.verify.tab import Tab
from builder.goldens import Golden
from builder.problems import LabpressError
from lab_core.cells.comparing import compare
from lab_core.kit.figures.sketches import SKETCH
from lab_core.kit.lab import ROUNDING
from lab_core.kit.replies.abridged import difference_from
from lab_core.kit.replies.causes import may_round
from lab_core.kit.replies.compare import Difference, first_difference
from lab_core.kit.replies.plotted import OUTLINE

IN_OUTLINE = "agree in outline (to compare every value, build the site on this computer)"


@dataclass
class Findings:
    """What all the routes to one page have shown."""

    unlike: set[str] = field(default_factory=set)  # states, as `lab?link`, that only agree
    zeros: dict[str, Difference] = field(default_factory=dict)  # tiny values that were let pass


def compare_goldens(tab: Tab, goldens: list[Golden], page: BuiltPage, findings: Findings) -> str:
    """Says how many were identical and how many agreed, or raises the first difference."""
    verdicts, hashed = Counter[str](), None
    for golden, reply in zip(goldens, _replies(tab, goldens), strict=True):
        if reply is None or reply == golden.reply:
            verdicts[_verdict(golden, same=True)] += 1
            continue
        if "link" in golden.request:
            findings.unlike.add("{lab}?{link}".format_map(golden.request))
        if found := _difference(golden, reply, page.clues_to(golden), findings.zeros):
            steady = tab.call("ask", golden.request) == reply
            failure = LabpressError(explain(golden, reply, found, steady, page))
            if found.path != "hash":
                raise failure
            hashed = hashed or failure  # a later golden may show the values
        verdicts[_verdict(golden, same=False)] += 1
    if hashed:
        raise hashed
    return ", ".join(counted(count, verdict) for verdict, count in verdicts.most_common())


def counted(count: int, verdict: str) -> str:
    if count == 1:
        return f"1 golden {verdict.replace('agree', 'agrees').replace('their', 'its')}"
    return f"{count} goldens {verdict}"


def _replies(tab: Tab, goldens: list[Golden]) -> Iterator[str | None]:
    """None stands for a reply with the golden's digest. The page works on while these are read."""
    tab.call("compute", [[golden.request, golden.digest] for golden in goldens])
    while batch := tab.call("take"):
        yield from batch


def _verdict(golden: Golden, same: bool) -> str:
    is_cell, kept = golden.request["op"] == "cell", json.loads(golden.reply)
    if not same and OUTLINE in golden.reply and not holds("results", golden.digest):
        return IN_OUTLINE
    if is_cell and SKETCH.search(str(kept)):
        return "agree in the numbers and words of their figures or sounds"
    if "figures" in kept:
        return "agree in their results and in what their figures draw"
    if golden.tolerance not in (None, ROUNDING):
        return f"agree to {golden.tolerance:g}"
    if same:
        return "identical"
    slack = "rounding" if golden.tolerance else "rounding or " * is_cell + "the width of integers"
    return f"agree but for {slack}"


def _whole(golden: Golden) -> str | None:
    """CPython's reply, if the golden has only an outline of it and the build left it here."""
    left = OUTLINE in golden.reply and recall("results", golden.digest)
    return zlib.decompress(left).decode() if left else None


def _difference(
    golden: Golden, reply: str, clues: Collection[str], zeros: dict[str, Difference]
) -> Difference | None:
    if golden.request["op"] == "cell":
        verdict, *outputs, tiny = compare(json.loads(golden.reply), json.loads(reply), clues)
        for pair in tiny[:1]:
            zeros.setdefault(f"a number of {golden.name}", Difference("output", *map(float, pair)))
        return Difference("output", *outputs) if verdict == "differs" else None
    small: list[Difference] = []
    whole = _whole(golden)
    search = first_difference if whole else difference_from
    found = search(whole or golden.reply, reply, golden.tolerance, small, may_round(clues))
    for zero in small:
        zeros.setdefault(f"{zero.path.partition('[')[0]} of {golden.request['lab']}", zero)
    return found
