import random

from builder.runtime import packs
from builder.toolchain import SITE_ASSETS


def test_the_page_decodes_what_the_builder_encodes(page, monkeypatch):
    monkeypatch.setattr(packs, "PART_BYTES", 8)
    module = (SITE_ASSETS / "js/runtime/base85.js").read_text().replace("export ", "")
    samples = [random.Random(size).randbytes(size) for size in range(1, 60)]
    samples += [bytes([byte]) * size for byte in (0, 255) for size in range(1, 6)]
    scripts = [
        "".join(part.data.decode() for part in packs.PackSet().add_compressed("x", data, 0).assets)
        for data in samples
    ]
    decoded = page.evaluate(
        f"""(scripts) => {{ {module}
            return scripts.map((script) => {{
                const parts = [];
                Function("labpressAsset", script)((_, payload) => parts.push(payload.data));
                return parts.flatMap((part) => [...fromBase85(part)]);
            }});
        }}""",
        scripts,
    )
    assert list(map(bytes, decoded)) == samples
