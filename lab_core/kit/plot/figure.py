"""A plot: axes and marks, as a panel of the page or as files of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY
from math import isfinite

from lab_core.kit.markup import button, escape, tag
from lab_core.kit.numbers import rounded
from lab_core.kit.panels import Files, Panel
from lab_core.kit.plot.canvas import Canvas
from lab_core.kit.plot.grid import draw_grid
from lab_core.kit.plot.marks import Mark, coloured
from lab_core.kit.plot.scales import Array, Axis, fit_scale
from lab_core.kit.record import record
from lab_core.kit.spreadsheet import csv_text
from lab_core.kit.words import say

LISTED_POINTS = 11  # of each series, in the page; the CSV file has them all
WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM = 800, 500, 76, 60, 28, 56  # of the SVG file


@record
class Plot(Panel):
    marks: Sequence[Mark | None]
    _: KW_ONLY
    x: Axis | str = "x"
    y: Axis | str = "y"
    description: str = ""  # what a reader who cannot see the plot should learn from it
    name: str = "plot"
    half: bool = False  # shares its row with another panel

    def __post_init__(self) -> None:
        listed = isinstance(self.marks, Sequence)
        if not listed or not all(isinstance(mark, Mark | None) for mark in self.marks):
            raise TypeError("a Plot takes a list of marks, as in Plot([Line(x, y)])")

    def html(self, downloads: bool = True) -> str:
        x, y = self._axes()
        canvas, drawing = self._draw()
        legend = "".join(
            tag("span", tag("svg", swatch, width=12, height=12, aria_hidden="true") + escape(text))
            for swatch, text in canvas.legend
        )
        picture = tag("svg", drawing, role="img", aria_label=self._description())
        return tag(
            "div",
            f'<div class="plot-head"><b>{escape(y.label)}</b>{legend}</div>'
            f'<div class="plot-area">{picture}{"".join(canvas.overlays)}</div>'
            f'<div class="plot-foot">{escape(x.label)}</div>{self._listing(downloads)}',
            class_="plot half" if self.half else "plot",
        )

    def svg(self) -> str:
        """The plot as a file that needs no style sheet."""
        x, y = self._axes()
        canvas, drawing = self._draw()
        legend, left = "", LEFT
        for swatch, text in canvas.legend:
            entry = f'{swatch}<text x="17" y="11">{escape(text)}</text>'
            legend += f'<g transform="translate({left} 36)">{entry}</g>'
            left += 36 + 7 * len(text)
        width, height = WIDTH - LEFT - RIGHT, HEIGHT - TOP - BOTTOM
        parts = [
            tag("title", escape(self._description())),
            tag("rect", "", width="100%", height="100%", fill="#fff"),
            tag("text", escape(y.label), x=LEFT, y=24, font_weight="bold"),
            legend,
            tag("text", escape(x.label), x=LEFT + width // 2, y=HEIGHT - 12, text_anchor="middle"),
            tag("svg", drawing, x=LEFT, y=TOP, width=width, height=height, overflow="visible"),
        ]
        sheet = {"viewBox": f"0 0 {WIDTH} {HEIGHT}", "width": WIDTH, "height": HEIGHT}
        font = {"font_family": "sans-serif", "font_size": 14}
        svg = tag("svg", "".join(parts), xmlns="http://www.w3.org/2000/svg", **sheet, **font)
        return svg.translate(dict.fromkeys([*range(32), 0xFFFE, 0xFFFF], " ")) + "\n"  # not in XML

    def csv(self) -> str:
        x, y = self._axes()
        series = list(self._series())
        head = ["series", x.label, y.label, "value"][
            : 1 + max((len(c) for _, c in series), default=2)
        ]
        rows = (
            [label, *point]
            for label, columns in series
            for point in zip(*(column.tolist() for column in columns), strict=True)
        )
        return csv_text([head, *rows])

    def files(self) -> Files:
        return {f"{self.name}.csv": self.csv, f"{self.name}.svg": self.svg}

    def _axes(self) -> tuple[Axis, Axis]:
        x, y = (Axis(axis) if isinstance(axis, str) else axis for axis in (self.x, self.y))
        return x, y

    def _description(self) -> str:
        x, y = self._axes()
        return self.description or say("plot.default_description", x=x.label, y=y.label)

    def _draw(self) -> tuple[Canvas, str]:
        x, y = self._axes()
        marks = coloured([mark for mark in self.marks if mark])
        extents = [] if x.range and y.range else [mark.extent() for mark in marks]
        canvas = Canvas(
            fit_scale(x, [values for across, _ in extents for values in across]),
            fit_scale(y, [values for _, up in extents for values in up]),
        )
        for mark in marks:
            mark.draw(canvas)
        return canvas, draw_grid(canvas, x, y) + canvas.svg()

    def _series(self) -> Iterator[tuple[str, list[Array]]]:
        with_data = [
            (mark.label, columns) for mark in self.marks if mark and (columns := mark.data())
        ]
        for number, (label, columns) in enumerate(with_data, 1):
            yield label or say("plot.series", number=number), columns

    def _listing(self, downloads: bool) -> str:
        lines = ""
        for label, columns in self._series():
            total = len(columns[0])
            if total > 2 * LISTED_POINTS:
                shown = [i * (total - 1) // (LISTED_POINTS - 1) for i in range(LISTED_POINTS)]
                label += " " + say("plot.sampled", shown=LISTED_POINTS, total=f"{total:,}")
                columns = [column[shown] for column in columns]
            points = zip(*(map(_number, column.tolist()) for column in columns), strict=True)
            if total:
                lines += f"\n{escape(label)}: " + " ".join(f"({', '.join(p)})" for p in points)
        files = self.files() if downloads else {}
        buttons = "".join(button(name[-3:].upper(), data_download=name) for name in files)
        summary = tag("summary", escape(say("plot.data")))
        text = tag("p", escape(self._description()) + lines)
        return tag("details", summary + text + buttons, class_="plot-data")


def _number(value: float) -> str:
    return f"{value:.4g}" if isfinite(value) else rounded(None if value != value else value)
