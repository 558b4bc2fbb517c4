"""The numbers, colours and words that a Matplotlib figure draws.

Two machines may shade a pixel differently, so it is the numbers and words that are compared.
"""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from lab_core.kit.figures.sketches import sketch
from lab_core.kit.words import say

NUMBERED = ("ScalarFormatter", "LogFormatterSciNotation", "NullFormatter")  # ticks follow limits


def description(figure: Any) -> str:
    """For want of the author's own: its titles, and the labels of its axes."""
    words = [figure.get_suptitle()]
    for axes in figure.axes:
        words += [axes.get_title(), axes.get_xlabel(), axes.get_ylabel()]
    labels = "; ".join(dict.fromkeys(filter(None, words))).replace("$", "")[:300]
    return say("cell.figure", labels=labels) if labels else say("cell.picture")


def content(figure: Any) -> str:
    """Only a figure that has been drawn has its ticks and limits."""
    return "\n".join(_drawn(figure))


def _drawn(artist: Any, axes: Any = None) -> Iterator[str]:
    """A line for each text and each series of numbers in it, in the order of their making."""
    kinds = {kind.__name__ for kind in type(artist).__mro__}
    if not artist.get_visible() or "Spine" in kinds or hasattr(artist, "_placed_by_font"):
        return
    if "Text" in kinds and artist.get_text():
        yield repr(artist.get_text())
    if "Axes3D" in kinds:
        yield f"seen from {sketch([artist.elev, artist.azim, artist.roll])}"
    if "Legend" in kinds:  # the layout decides its place
        yield from (repr(text.get_text()) for text in [artist.get_title(), *artist.get_texts()])
    elif "Axis" in kinds:
        yield from _drawn(artist.label)
        yield f"{artist.get_scale()} axis {sketch(artist.get_view_interval(), among=1)}"
        if type(artist.get_major_formatter()).__name__ not in NUMBERED:
            yield repr([label.get_text() for label in artist.get_majorticklabels()])
    else:
        if axes:
            among = np.abs(axes.viewLim.get_points()).max(axis=0).min()
            for numbers in _numbers(artist, kinds, axes):
                yield f"{type(artist).__name__} {sketch(numbers, among=among)}"
        yield from (f"{type(artist).__name__} {look}" for look in _looks(artist, kinds))
        for child in artist.get_children():
            yield from _drawn(child, artist if "_AxesBase" in kinds else axes)


def _numbers(artist: Any, kinds: set[str], axes: Any) -> Iterator[Any]:
    def columns(*points: Any) -> Any:
        """On a logarithmic axis, a change in a small number shows."""
        whole = np.ma.concatenate([np.ma.asarray(each, float).reshape(-1, 2) for each in points])
        with np.errstate(all="ignore"):
            return axes.transScale.transform(whole.filled(np.nan)).T

    # What 3D artists hold in two dimensions is sorted by depth, where ties fall either way.
    for name in ("_verts3d", "_offsets3d", "_vec", "_faces", "_segments3d", "_3dverts_codes"):
        if (solid := getattr(artist, name, None)) is not None:
            yield _flat([each[0] for each in solid] if name == "_3dverts_codes" else solid)
            return
    if "Line2D" in kinds:
        yield from columns(artist.get_xydata())
    elif "Annotation" in kinds:
        yield [each for each in artist.xy if isinstance(each, int | float)]
    elif "Text" in kinds and artist in axes.texts:
        yield artist.get_unitless_position()
    elif "Patch" in kinds and "FancyArrowPatch" not in kinds:  # whose shape is in pixels
        yield from artist.get_patch_transform().transform(artist.get_path().vertices).T
    elif "Quiver" in kinds:
        yield from (artist.X, artist.Y, artist.U, artist.V)
    elif "QuadMesh" in kinds:
        yield from artist.get_coordinates().T
    elif "Collection" in kinds:
        yield from columns(artist.get_offsets())
        paths = getattr(artist, "_uncut", None) or artist.get_paths()
        yield from columns([], *(path.vertices for path in paths))
        yield getattr(artist, "get_sizes", list)()
    elif "AxesImage" in kinds:
        yield artist.get_extent()


def _looks(artist: Any, kinds: set[str]) -> Iterator[str]:
    """Colours, and the sizes and shapes of strokes, may stand for numbers too."""
    to_rgba = sys.modules["matplotlib.colors"].to_rgba_array
    mapped = hasattr(artist, "get_clim") and artist.get_array() is not None
    if mapped:  # the values, since rounding may tip one into the next colour of the map
        limits = [limit for limit in artist.get_clim() if limit is not None]
        values = sketch(artist.get_array(), among=max(map(abs, limits), default=0))
        yield f"colours {artist.get_cmap().name} {type(artist.norm).__name__} {values}"
        yield f"colour limits {sketch(limits, among=1)}"
    colours, widths = [], []
    if "Line2D" in kinds:
        colours = [artist.get_color(), artist.get_markerfacecolor()]
        widths = [artist.get_linewidth(), artist.get_markersize()]
        marker = artist.get_marker() if isinstance(artist.get_marker(), str) else ""
        yield f"style {artist.get_linestyle()} {artist.get_drawstyle()} {marker}"
    elif "Text" in kinds and artist.get_text():
        colours = [artist.get_color()]
    elif "Patch" in kinds:
        colours, widths = [artist.get_facecolor(), artist.get_edgecolor()], [artist.get_linewidth()]
    elif "Collection" in kinds and not mapped:  # in 3D its getters sort and fade them by depth
        faces = getattr(artist, "_facecolor3d", artist._facecolors)
        colours = [faces, getattr(artist, "_edgecolor3d", artist._edgecolors)]
        widths = getattr(artist, "_linewidths3d", artist._linewidths)
    if colours or mapped:
        opacity = 1 if artist.get_alpha() is None else artist.get_alpha()
        numbers = [*(to_rgba(each) for each in colours if not _is(each, "face")), opacity]
        yield f"colours {sketch(_flat(numbers))} widths {sketch(widths)}"


def _is(value: object, word: str) -> bool:
    return isinstance(value, str) and value == word


def _flat(arrays: Any) -> Any:
    if isinstance(arrays, np.ndarray):
        return arrays
    return np.ma.concatenate([[], *(np.ma.asarray(each, float).ravel() for each in arrays)])
