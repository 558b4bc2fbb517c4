"""Cells' outputs as HTML. The page's own scripts draw them, so baked and live are alike."""

import json
import re
from base64 import b64encode
from pathlib import Path

from builder.assets import Asset, payload_script
from builder.cache import code_version, fingerprint, remember
from builder.directives.outcome import Outcome
from builder.toolchain import bundle, node_modules, npm_fingerprint, run_node
from lab_core.cells.outputs import PLAIN, Output

SCRIPTS = ("editor", "rich", "typeset")
DRAW = Path(__file__).with_suffix(".cjs")
FONT = re.compile(r"src:url\(fonts/([\w-]+\.woff2)\)[^}]*")


def draw(outputs: list[Output]) -> Outcome:
    """Give each output that is more than plain text its "html", and return the styles they need."""
    rich = [o for o in outputs if list(o["data"]) != [PLAIN] or "\x1b" in o["data"][PLAIN]]
    if not rich:
        return Outcome()
    scripts = [bundle(f"cells/{name}.js").decode() for name in ("rich", "typeset")]
    job = json.dumps({"scripts": scripts, "outputs": rich})
    answers = remember("formulas", fingerprint(job), lambda: json.loads(run_node(DRAW, job)))
    for output, (html, _) in zip(rich, answers, strict=True):
        output["html"] = html
    if not any(typeset for _, typeset in answers):
        return Outcome()
    css, fonts = _formula_style()
    assets = {name: Asset.of(f"output-{name}", data) for name, data in fonts.items()}
    css = FONT.sub(lambda font: f"src:url({assets[font[1]].path})", css)
    return Outcome(styles=[css], media=[*assets.values()])


def live_scripts() -> Outcome:
    """What a page with editable code loads when it first needs it."""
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
        css = re.sub(r"(?<=[{},])\.katex", ".cell-output .katex", css)
        css = re.sub(r"(?<!/)KaTeX_", "Output_", css).replace(
            "body{counter-reset", ".rich{counter-reset"
        )
        return css, {name: (folder / "fonts" / name).read_bytes() for name in FONT.findall(css)}

    return remember("fonts", fingerprint("outputs", npm_fingerprint(), code_version()), make)
