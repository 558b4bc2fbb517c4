"""Cells' outputs as HTML. The page's own scripts draw them, so baked and live are alike."""

import json
import re
import struct
from base64 import b64decode, b64encode
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path

from builder.assets import Asset, payload_script
from builder.cache import remember
from builder.directives.outcome import Outcome
from builder.fingerprints import code_version, fingerprint
from builder.project.metadata import Damaged, clean_address, without_metadata
from builder.toolchain import bundle, node_modules, npm_fingerprint, run_node, scripts_fingerprint
from lab_core.cells.outputs import PICTURES, PLAIN, RICH, Output

SCRIPTS = ("editor", "rich", "typeset")
SMALL = 4000  # characters of a picture, past which it is a file and does not hold up the text
DRAW = Path(__file__).with_suffix(".cjs")
FONT = re.compile(r"src:url\(fonts/([\w-]+\.woff2)\)[^}]*")


def described(outputs: Iterable[Output], alt: str) -> list[Output]:
    """Copies, in which pictures have the author's text alternative, and those that load a size."""
    return [
        output | {"metadata": {kind: _facts(output, kind, alt)}}
        if (kind := _picture_in(output))
        else {**output}
        for output in outputs
    ]


def _picture_in(output: Output) -> str:
    """The type of the picture that the page will show, if that is what it will show."""
    kind = next((kind for kind in RICH if kind in output["data"]), "")
    return kind if kind.startswith("image/") else ""


def _facts(output: Output, kind: str, alt: str) -> dict[str, str]:
    facts = dict(output.get("metadata", {}).get(kind, {}))
    is_file = kind in PICTURES and len(output["data"][kind]) > SMALL
    if is_file and not ("width" in facts and "height" in facts):
        import imagesize  # type: ignore[import-untyped]

        with suppress(ValueError, ZeroDivisionError, struct.error):  # then the browser finds out
            width, height = imagesize.get(BytesIO(b64decode(output["data"][kind])))[:2]
            scale = float(facts.get("width", 0)) / width or float(facts.get("height", 0)) / height
            if width > 0:
                facts["width"] = str(round(width * (scale or 1)))
                facts["height"] = str(round(height * (scale or 1)))
    return facts | ({"alt": alt} if alt else {})


def draw(outputs: list[Output]) -> Outcome:
    """Give each output that is more than plain text its "html", and return the styles they need."""
    rich = [o for o in outputs if list(o["data"]) != [PLAIN] or "\x1b" in o["data"][PLAIN]]
    if not rich:
        return Outcome()

    def make() -> list[tuple[str, bool]]:
        scripts = [bundle(f"cells/{name}.js").decode() for name in ("rich", "typeset")]
        return list(json.loads(run_node(DRAW, json.dumps({"scripts": scripts, "outputs": rich}))))

    key = fingerprint(scripts_fingerprint(), code_version(), json.dumps(rich))
    answers = remember("formulas", key, make)
    pictures = []
    for output, (html, _) in zip(rich, answers, strict=True):
        if (kind := _picture_in(output)) in PICTURES and len(data := output["data"][kind]) > SMALL:
            with suppress(Damaged, ValueError):  # then it stays where it is
                picture = without_metadata(b64decode(data))
                pictures.append(Asset.of(kind.replace("image/", "output."), picture))
                html = html.replace(f"data:{kind};base64,{data}", pictures[-1].path)
        output["html"] = re.sub(r'(?<= src=")data:[^"<]*', lambda a: clean_address(a[0]), html)
    pictures = list(dict.fromkeys(pictures))
    if not any(typeset for _, typeset in answers):
        return Outcome(media=pictures)
    css, fonts = _formula_style()
    assets = {name: Asset.of(f"output-{name}", data) for name, data in fonts.items()}
    css = FONT.sub(lambda font: f"src:url({assets[font[1]].path})", css)
    return Outcome(styles=[css], media=[*pictures, *assets.values()])


@cache
def live_scripts() -> Outcome:
    """What a page with editable code loads when it first needs it."""
    return remember("packs", fingerprint(scripts_fingerprint(), code_version()), _live_scripts)


def typesetter() -> Outcome:
    """The part of that which a live formula needs."""
    whole = live_scripts()
    config = {name: whole.config[name] for name in ("typeset", "formulaStyle")}
    return Outcome(assets=[a for a in whole.assets if a.path in config.values()], config=config)


def _live_scripts() -> Outcome:
    css, fonts = _formula_style()
    address = "src:url(data:font/woff2;base64,{})".format
    css = FONT.sub(lambda font: address(b64encode(fonts[font[1]]).decode()), css)
    assets = {name: Asset.of(f"{name}.js", bundle(f"cells/{name}.js")) for name in SCRIPTS}
    assets["formulaStyle"] = payload_script("formula-style", css)
    return Outcome(assets=[*assets.values()], config={n: a.path for n, a in assets.items()})


def _formula_style() -> tuple[str, dict[str, bytes]]:
    """KaTeX's, under names of its own: the prose's fonts have only the glyphs that it uses."""

    def make() -> tuple[str, dict[str, bytes]]:
        folder = node_modules() / "katex/dist"
        css = (folder / "katex.min.css").read_text(encoding="utf-8")
        css = re.sub(r"(?<=[{},])\.katex", ":is(.cell-output,[data-set=live]) .katex", css)
        css = re.sub(r"(?<!/)KaTeX_", "Output_", css)
        css = css.replace("body{counter-reset", ".rich{counter-reset")
        return css, {name: (folder / "fonts" / name).read_bytes() for name in FONT.findall(css)}

    return remember("fonts", fingerprint("outputs", npm_fingerprint(), code_version()), make)
