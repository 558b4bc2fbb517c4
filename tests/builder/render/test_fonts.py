import io
import re

from fontTools.ttLib import TTFont

from builder.render.fonts import fonts_for


def names(fonts):
    return [asset.path.removeprefix("assets/").split(".")[0] for asset in fonts.assets]


def test_a_page_without_formulas_has_three_small_faces():
    fonts = fonts_for("Plain text", {})
    assert names(fonts) == ["serif-400-normal", "serif-400-italic", "serif-600-normal"]
    assert sum(len(asset.data) for asset in fonts.assets) < 45_000
    assert "katex" not in fonts.css.lower()
    assert fonts_for("Quite other—“words”, by Poincaré", {}).css == fonts.css


def test_other_scripts_bring_their_own_files():
    assert "serif-cyrillic-400-normal" in names(fonts_for("Маятник", {}))


def test_only_the_math_glyphs_in_use_are_shipped():
    fonts = fonts_for("", {"KaTeX_AMS-Bold": {"R"}})
    assert names(fonts)[3:] == ["KaTeX_AMS-Regular"]
    assert TTFont(io.BytesIO(fonts.assets[3].data)).getBestCmap().keys() == {ord("R")}
    assert re.findall(r"url\((.*?)\)", fonts.css) == [asset.path for asset in fonts.assets]
