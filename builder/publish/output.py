"""Which folders `-o` may name."""

import os
from pathlib import Path

from builder.execute.files import FOLDERS
from builder.problems import LabpressError
from builder.publish.hosted import PAGE


def check_output(output: Path, path: Path) -> None:
    """Refuse, before any work, a folder that the chapter at `path` cannot be built into."""
    if output.suffix.lower() in (".html", ".htm") and not output.is_dir():
        raise LabpressError(
            f"-o names a folder, and the page is its {PAGE}. Try -o {output.with_suffix('')}; "
            "a page made with --single-file can then be renamed."
        )
    root = path if path.is_dir() else path.parent
    for name in FOLDERS:
        if output.resolve().is_relative_to((root / name).resolve()):
            raise LabpressError(
                f"{output} is in the project's {name}/, so the next build would take the site "
                "for the project's own files. Name another folder with -o."
            )
    for place in (output / "assets", output, *output.parents):
        if os.path.lexists(place) and not place.is_dir():
            what = "a file" if place.exists() else "a broken link"
            raise LabpressError(f"{place} is {what}. Move it, or name another folder with -o.")
