"""What a page's Python comes to: plain data for the page's templates, and files for the site."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from builder.assets import Asset
from builder.execute.executor import Result
from builder.resolve.embeds import Embed


class Filled(NamedTuple):
    template: str  # which also gets the `embed`, and `html` to write its Markdown
    values: Mapping[str, Any]


type Drawing = str | Filled  # an embed with no drawing is shown as its own Markdown


class Outcome(NamedTuple):
    drawings: Mapping[Embed, Drawing] = {}
    live: Sequence[Result] = ()  # the runs of code that the page will run too
    assets: Sequence[Asset] = ()  # that the page may load
    goldens: Sequence[Asset] = ()  # each made by `golden_file`
    config: Mapping[str, Any] = {}  # joins the page's settings
    scripts: Mapping[str, bytes] = {}  # join the download of the source
    notes: Sequence[str] = ()  # for the author, who need not act on them
    styles: Sequence[str] = ()  # join the page's CSS
    media: Sequence[Asset] = ()  # that those name
    cells: Sequence[bool] = ()  # whether each code cell is live


def merged(outcomes: Iterable[Outcome]) -> Outcome:
    """Each field is joined in order. In a mapping, a later value replaces an earlier one."""
    whole = Outcome()._asdict()
    for outcome in outcomes:
        for name, part in outcome._asdict().items():
            before = whole[name]
            whole[name] = {**before, **part} if isinstance(before, dict) else [*before, *part]
    return Outcome(**whole)
