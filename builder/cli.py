"""The `labpress` command. Each subcommand imports its own code, so that all of them start fast."""

import gc
import io
import json
import os
import sys
from pathlib import Path
from typing import Any

import click

from builder.listing import default_project
from builder.problems import LabpressError, disk_failure
from builder.signals import end_on_signals

PATH = click.Path(path_type=Path)
ENGINES = ("chromium", "firefox", "webkit")
WITH = click.option(
    "--with", "packages", multiple=True, metavar="NAME", help="Add a package. May be repeated."
)


class Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # Windows gives a file or a pipe a code page
                encoding = stream.encoding if stream.isatty() else "utf-8"
                stream.reconfigure(encoding=encoding, errors="backslashreplace")
        return super().main(*args, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LabpressError as error:
            failure = error
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            from builder.cache import cache_folder

            failure = disk_failure(error, Path(error.filename or cache_folder()))
        click.echo(str(failure), err=True)
        ctx.exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="labpress")
def main() -> None:
    """Turn Markdown and notebooks into a book whose Python runs in the reader's browser."""
    end_on_signals()
    gc.set_threshold(100_000)  # start-up makes many objects and little garbage


def default_path() -> Path:
    return default_project(Path())


@main.command()
@click.argument("path", type=PATH, default=default_path)
@click.option("-o", "--output", type=PATH, default="dist", metavar="DIR", help="[default: dist]")
@click.option("--single-file", is_flag=True, help="Write one HTML file that holds everything.")
@click.option("--no-solutions", is_flag=True, help="Leave out all that gives an answer away.")
@click.option("--strict", is_flag=True, help="Treat warnings as errors.")
@click.option("--report", type=PATH, metavar="FILE", help="Write how many cells are live, as JSON.")
@WITH
def build(
    path: Path,
    output: Path,
    single_file: bool,
    no_solutions: bool,
    strict: bool,
    report: Path | None,
    packages: tuple[str, ...],
) -> None:
    """Run the code, and write the site.

    PATH is a Markdown file, a notebook, a Quarto file, or the folder of a chapter or book. It is
    this folder by default, or content/ if that has an index.md.
    """
    from builder.build import build
    from builder.publish.output import check_output

    gc.set_threshold(1_000_000)  # a build is short, and keeps nearly all that it makes
    check_output(output, path)
    flags = {"single_file": single_file, "strict": strict, "solutions": not no_solutions}
    built = build(path, output, with_packages=packages, **flags)
    for warning in built.warnings:
        click.echo(warning, err=True)
    for note in built.notes:
        click.echo(note)
    if report:
        pages = json.dumps({"pages": [page._asdict() for page in built.pages]}, indent=2)
        report.parent.mkdir(parents=True, exist_ok=True)
        report.write_text(pages + "\n", encoding="utf-8")
    if cells := sum(page.cells for page in built.pages):
        click.echo(f"Live cells: {sum(page.live for page in built.pages)} of {cells}")
    click.echo(f"Open {os.path.abspath(built.page)}")  # noqa: PTH100 - keeps links as typed
    gc.freeze()  # spares the interpreter a search for garbage on its way out


@main.command()
@click.argument("site", type=PATH, default="dist", metavar="[DIR]")
@click.option(
    "--browser",
    "engines",
    type=click.Choice(ENGINES),
    multiple=True,
    default=ENGINES[:1],
    help="May be repeated.  [default: chromium]",
)
@click.option(
    "--over",
    "routes",
    type=click.Choice(["file", "http", "single-file"]),
    multiple=True,
    help="How to open the page. May be repeated.  [default: every way]",
)
@click.option(
    "--page",
    "pages",
    multiple=True,
    metavar="NAME",
    help="Only this page or folder of a book, such as week2/heat.ipynb. May be repeated.",
)
def verify(
    site: Path, engines: tuple[str, ...], routes: tuple[str, ...], pages: tuple[str, ...]
) -> None:
    """Check that a browser computes what CPython computed.

    DIR is a built site, by default dist/, or a single file.
    """
    from builder.commands.verify import verify

    verify(site, engines, routes, report=click.echo, patterns=pages)


@main.command()
@click.argument("path", type=PATH, default=default_path)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 takes any free port.")
@WITH
def serve(path: Path, port: int, packages: tuple[str, ...]) -> None:
    """Preview on this machine, and reload on every save."""
    from builder.commands.serve import serve

    serve(path, port, report=click.echo, packages=packages)


@main.command()
@click.argument("lab")
@click.option("--state", default="{}", metavar="JSON|@FILE", help="Omitted fields take defaults.")
@click.option("--file", "files", multiple=True, metavar="FIELD=PATH", help="Fill a field.")
@click.option("--project", type=PATH, help="The project whose lab this is.")
def run(lab: str, state: str, files: tuple[str, ...], project: Path | None) -> None:
    """Print a lab's result as canonical JSON."""
    from builder.commands.run import BadState, run_lab

    if state.startswith("@"):
        try:
            state = Path(state[1:]).read_text(encoding="utf-8-sig")
        except (OSError, UnicodeDecodeError) as error:
            raise click.BadParameter(str(error), param_hint="--state") from None
    fields = {}
    for given in files:
        field, _, file = given.partition("=")
        if not Path(file).is_file():
            message = f"{file} is not a file." if file else f"write FIELD=PATH, not {given}."
            raise click.BadParameter(message, param_hint="--file")
        fields[field] = Path(file)
    if project is None and (default_path() / "labs").is_dir():
        project = default_path()
    try:
        click.echo(run_lab(lab, state, fields, project).encode())  # bytes, whatever the locale
    except BadState as error:
        click.echo(str(error), err=True)
        raise click.exceptions.Exit(2) from None


@main.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option("--example", is_flag=True, help="Copy the full chapter on double descent.")
@click.option("--book", is_flag=True, help="Start a book of two chapters.")
@click.option("--workflow", is_flag=True, help="Only add the GitHub workflow, for DIR or a file.")
def new(folder: Path, example: bool, book: bool, workflow: bool) -> None:
    """Start a chapter or a book."""
    from builder.commands.new import add_workflow, new_project

    if example + book + workflow > 1:
        raise click.UsageError("Choose one. --example and --book already include the workflow.")
    if workflow:
        click.echo(add_workflow(folder))
    else:
        new_project(folder, example=example, book=book)
        kind = "book" if book else "chapter"
        click.echo(f"Wrote a {kind} to {folder}. In that folder, run: labpress serve")
