"""A plot: axes and marks, as a panel of the page or as files of its own."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, replace
from functools import cached_property
from typing import Literal

from lab_core.kit.display.markup import button, escape, label_html, tag
from lab_core.kit.display.panels import Files, Panel, so_far
from lab_core.kit.display.tex import label_text
from lab_core.kit.options import one_of
from lab_core.kit.plot.canvas import Canvas
from lab_core.kit.plot.colour_bar import ROOM, room_for
from lab_core.kit.plot.grid import draw_grid
from lab_core.kit.plot.listing import as_csv, as_text
from lab_core.kit.plot.marks import Mark, coloured
from lab_core.kit.plot.scales import Axis, equal_scales, fit_scale
from lab_core.kit.record import record
from lab_core.kit.words import say

SWATCH_BOX = '<svg width="12" height="12" aria-hidden="true">'
WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM, TITLE = 800, 500, 76, 60, 28, 56, 28  # of the SVG file


@record
class Plot(Panel):
    marks: Sequence[Mark | None]
    _: KW_ONLY
    x: Axis | str = "x"
    y: Axis | str = "y"
    title: str = ""
    aspect: Literal["auto", "equal"] = "auto"  # "equal" makes a unit as long across as up
    description: str = ""  # what a reader who cannot see the plot should learn from it
    name: str = "plot"
    half: bool = False  # shares its row with another panel

    def __post_init__(self) -> None:
        listed = isinstance(self.marks, Sequence)
        if not listed or not all(isinstance(mark, Mark | None) for mark in self.marks):
            raise TypeError("a Plot takes a list of marks, as in Plot([Line(x, y)])")
        if not (isinstance(self.x, Axis | str) and isinstance(self.y, Axis | str)):
            raise TypeError('`x` and `y` of a Plot are each a label, or Axis("label", (low, high))')
        if self.aspect != "auto":
            one_of(("auto", "equal"), "aspect", self.aspect)
            if any(axis.scale != "linear" for axis in self._axes):
                raise ValueError('aspect="equal" needs two linear axes')

    def html(self) -> str:
        return self._html(handles=True, downloads=True)

    def still(self, downloads: bool = True) -> str:
        return self._html(handles=False, downloads=downloads)

    def _html(self, handles: bool, downloads: bool) -> str:
        x, y = self._axes
        canvas, drawing = self._draw()
        # In a lab a label can move to the legend at any edit, and the plot must not jump then.
        spare = "".join([tag("i", "", data_spare=label_text(text)) for text in canvas.on_curves])
        legend = spare + "".join(
            f"<span>{SWATCH_BOX}{swatch}</svg>{label_html(text)}</span>"
            for swatch, text in canvas.legend
        )
        legend += "".join(
            [f"<span>{label_html(bar.label)}</span>" for bar in canvas.bars if bar.label]
        )
        title = self.title and f'<div class="plot-title">{label_html(self.title)}</div>'
        picture = f'<svg role="img" aria-label="{escape(self._description())}">{drawing}</svg>'
        picture += "".join(canvas.formulas)
        return (
            f"<div {self._shape(canvas)}>{title}"
            f'<div class="plot-head"><b>{label_html(y.label)}</b>{legend}</div>'
            f'<div class="plot-area">{picture}{"".join(canvas.overlays) * handles}</div>'
            f'<div class="plot-foot">{label_html(x.label)}</div>{self._listing(downloads)}</div>'
        )

    def _shape(self, canvas: Canvas) -> str:
        """The attributes by which the style sheet makes room for colour bars, and keeps a ratio."""
        classes = "plot" + " half" * self.half + " plot-equal" * bool(canvas.ratio)
        sizes = {
            "--bars": len(canvas.bars) * room_for(*canvas.bars) / ROOM,
            "--ratio": canvas.ratio,
        }
        style = ";".join([f"{name}:{size:.4g}" for name, size in sizes.items() if size])
        return f'class="{classes}"' + (style and f' style="{style}"')

    def svg(self) -> str:
        """The plot as a file that needs no style sheet."""
        x, y = self._axes
        canvas, drawing = self._draw(typeset=False)
        legend, left = "", LEFT
        for swatch, text in canvas.legend:
            entry = f'{swatch}<text x="17" y="11">{escape(label_text(text))}</text>'
            legend += f'<g transform="translate({left} 36)">{entry}</g>'
            left += 36 + 7 * len(label_text(text))
        room = room_for(*canvas.bars)
        width, height = WIDTH - LEFT - RIGHT - room * len(canvas.bars), HEIGHT - TOP - BOTTOM
        if ratio := canvas.ratio:
            width, height = round(min(width, height * ratio)), round(min(height, width / ratio))
        for place, bar in enumerate(canvas.bars):
            right = LEFT + width + room * (place + 1)
            legend += tag(
                "text", escape(label_text(bar.label)), x=right, y=47 - 16 * place, text_anchor="end"
            )
        middle, foot, head = LEFT + width // 2, TOP + height + BOTTOM, TITLE * bool(self.title)
        title = tag(
            "text",
            escape(label_text(self.title)),
            x=middle,
            y=-4,
            text_anchor="middle",
            font_size=17,
        )
        parts = [
            tag("title", escape(self._description())),
            tag("rect", "", y=-head, width="100%", height="100%", fill="#fff"),
            self.title and title,
            tag("text", escape(label_text(y.label)), x=LEFT, y=24, font_weight="bold"),
            legend,
            tag("text", escape(label_text(x.label)), x=middle, y=foot - 12, text_anchor="middle"),
            tag("svg", drawing, x=LEFT, y=TOP, width=width, height=height, overflow="visible"),
        ]
        sheet = {
            "viewBox": f"0 {-head} {WIDTH} {head + foot}",
            "width": WIDTH,
            "height": head + foot,
        }
        font = {"font_family": "sans-serif", "font_size": 14}
        svg = tag("svg", "".join(parts), xmlns="http://www.w3.org/2000/svg", **sheet, **font)
        return svg.translate(dict.fromkeys([*range(32), 0xFFFE, 0xFFFF], " ")) + "\n"  # not in XML

    def csv(self) -> str:
        x, y = self._axes
        return as_csv(self.marks, label_text(x.label), label_text(y.label))

    def files(self) -> Files:
        return {f"{self.name}.csv": self.csv, f"{self.name}.svg": self.svg}

    def content(self) -> object:
        return self

    def unfinished(self) -> Panel:
        _, y = self._axes
        description = so_far(self._description())
        return replace(self, y=replace(y, label=so_far(y.label)), description=description)

    @cached_property
    def _axes(self) -> tuple[Axis, Axis]:
        x, y = (Axis(axis) if isinstance(axis, str) else axis for axis in (self.x, self.y))
        return x, y

    def _description(self) -> str:
        x, y = self._axes
        default = say("plot.default_description", x=label_text(x.label), y=label_text(y.label))
        title = self.title and f"{label_text(self.title)}. "
        return label_text(self.description) or title + default

    def _draw(self, typeset: bool = True) -> tuple[Canvas, str]:
        x, y = self._axes
        marks = coloured([mark for mark in self.marks if mark])
        extents = [] if x.range and y.range else [mark.extent() for mark in marks]
        snug = any(mark.snug for mark in marks)
        across = fit_scale(x, [values for each, _ in extents for values in each], snug)
        up = fit_scale(y, [values for _, each in extents for values in each], snug)
        equal = self.aspect == "equal"
        canvas = Canvas(*equal_scales((x, y), across, up)) if equal else Canvas(across, up)
        canvas.typeset = typeset
        for mark in marks:
            mark.draw(canvas)
        return canvas, draw_grid(canvas, x, y) + canvas.svg()

    def _listing(self, downloads: bool) -> str:
        files = self.files() if downloads else {}
        buttons = "".join([button(name[-3:].upper(), data_download=name) for name in files])
        text = escape(self._description() + as_text(self.marks))
        summary = f"<summary>{escape(say('plot.data'))}</summary>"
        return f'<details class="plot-data">{summary}<p>{text}</p>{buttons}</details>'
