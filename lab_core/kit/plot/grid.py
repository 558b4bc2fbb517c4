"""A plot's grid lines and tick labels."""

from collections.abc import Mapping
from functools import lru_cache

from lab_core.kit.display.markup import escape, tag
from lab_core.kit.display.tex import has_formula, label_text
from lab_core.kit.plot.canvas import Canvas, formula_over
from lab_core.kit.plot.labels import Spot
from lab_core.kit.plot.paint import ink, percent
from lab_core.kit.plot.scales import Axis, Scale, tick_labels

type Ticks = tuple[tuple[float, str], ...]

NARROW, FLAT = 0.6, 2.5  # ratios of a plot beyond which its short side has room for two ticks


def draw_grid(canvas: Canvas, x: Axis, y: Axis) -> str:
    x_lines, x_texts = _draw_ticks(canvas.x, _ticks(canvas, x, True), True)
    y_lines, y_texts = _draw_ticks(canvas.y, _ticks(canvas, y, False), False)
    return (
        f'<g {ink("grid")} stroke="currentColor">{x_lines}{y_lines}</g>'
        f'<g {ink("grey")} fill="currentColor">{x_texts}{y_texts}'
        '<line x2="100%" y1="100%" y2="100%" stroke="currentColor"/></g>'
    )


def _ticks(canvas: Canvas, axis: Axis, upright: bool) -> Ticks:
    scale = canvas.x if upright else canvas.y
    if not isinstance(axis.ticks, Mapping):
        found = _labelled(scale, None if axis.ticks is None else tuple(axis.ticks))
        ratio = canvas.ratio or 1
        is_short = ratio < NARROW if upright else ratio > FLAT
        return (*found[:1], *found[1:][-1:]) if is_short and axis.ticks is None else found
    ticks = {tick: str(label) for tick, label in axis.ticks.items()}
    for tick, label in ticks.items():
        if not has_formula(label):
            continue
        ticks[tick] = "" if canvas.typeset else label_text(label)
        if canvas.typeset and _shown(share := float(scale.place(tick))):
            spot = Spot(share, 0, 0, -1) if upright else Spot(0, share, -1, 0)
            canvas.formulas.append(formula_over(label, "grey", spot, "tick"))
    return tuple(ticks.items())


def _shown(share: float) -> bool:
    return -1e-9 <= share <= 1 + 1e-9


# Most edits leave the axes as they were.
@lru_cache(maxsize=32)
def _labelled(scale: Scale, ticks: tuple[float, ...] | None) -> Ticks:
    return tuple(tick_labels(scale, ticks).items())


@lru_cache(maxsize=32)
def _draw_ticks(scale: Scale, ticks: Ticks, upright: bool) -> tuple[str, str]:
    lines = texts = ""
    shares = scale.place([tick for tick, _ in ticks]).tolist()
    for share, (_, label) in zip(shares, ticks, strict=True):
        if not _shown(share):
            continue
        at = percent(abs(share if upright else 1 - share))
        if upright:
            lines += f'<line x1="{at}" x2="{at}" y2="100%"/>'
            texts += tag("text", escape(label), x=at, y="100%", dy="1.35em", text_anchor="middle")
        else:
            lines += f'<line x2="100%" y1="{at}" y2="{at}"/>'
            texts += tag("text", escape(label), x=-8, y=at, dy=".35em", text_anchor="end")
    return lines, texts
