"""IPython as a page needs it: no terminal, no files of its own, and outputs that go to a list."""

import ast
import builtins
import os
import re
import sys
import warnings
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.formatters import DisplayFormatter
from IPython.core.inputtransformer2 import leading_empty_lines
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.profiledir import ProfileDir
from IPython.display import display
from traitlets.config import Config

from lab_core.cells.awaiting import run_awaiting, use_plain_loop
from lab_core.cells.libraries import show_as_in_a_notebook
from lab_core.cells.obstacles import Unavailable, no_input, refuse
from lab_core.cells.outputs import PLAIN, Outputs, text_stream
from lab_core.cells.timing import keep_brief
from lab_core.cells.tracebacks import file_of
from lab_core.kit.display.panels import Download, Panel
from lab_core.kit.importing import after_import
from lab_core.kit.words import say

INSTALLING = re.compile(r"\s*(\S+ -m )?(uv )?(pip3?|conda|mamba) install [^;&|\n]*")
INLINE = "module://matplotlib_inline.backend_inline"


class Shell(InteractiveShell):
    outputs = Outputs()
    cell_name = ""
    error: BaseException | None = None  # the first that the running cell raised

    def run(self, name: str, code: str, outputs: Outputs) -> BaseException | None:
        self.cell_name, self.outputs, self.error = name, outputs, None
        self.user_ns.pop("__warningregistry__", None)  # it would take line 1 for any other line 1
        self.run_cell(code, store_history=True)
        return self.error

    def transform_cell(self, raw_cell: str) -> str:
        """Plain Python runs as it is. IPython would strip `>>>` even from a string."""
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            ast.parse(raw_cell)
            return f"{raw_cell}\n"
        return str(super().transform_cell(raw_cell))  # type: ignore[no-untyped-call]

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        self.error = self.error or (exc_tuple or sys.exc_info())[1]

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def system(self, command: str, *_: Any, **__: Any) -> Any:  # type: ignore[override]
        """If the page lacks a package, it is the import that says so."""
        if not INSTALLING.fullmatch(command):
            self.getoutput(command)
        self.outputs.write("stdout", say("cell.no_install") + "\n")

    def getoutput(self, *_: Any, **__: Any) -> Any:
        raise Unavailable(say("cell.no_shell"))

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        """A page has one backend, from the start. So `%matplotlib` alone downloads nothing."""
        if matplotlib := sys.modules.get("matplotlib"):
            matplotlib.use(INLINE)
            matplotlib.interactive(True)
        return None, "inline"

    def show_warning(self, message: object, category: type, file: str, line: int, *_: Any) -> None:
        place = say("cell.line", line=line) + ": " if file == file_of(self.cell_name) else ""
        self.outputs.write("warning", f"{place}{category.__name__}: {message}")

    def init_display_formatter(self) -> None:
        self.display_formatter = Formatter(parent=self)

    def init_completer(self) -> None:
        """The page does not have that part of IPython."""

    def init_virtualenv(self) -> None:
        """It would add the author's own packages to sys.path."""

    def _tee(self, channel: str) -> Any:
        return nullcontext()  # no second copy of all that is printed

    def _format_exception_for_storage(self, *_: Any, **__: Any) -> dict[str, Any]:
        return {}


class Compiler(CachingCompiler):
    def get_code_name(self, *_: Any) -> str:
        return file_of(Shell.instance().cell_name)


class Publisher(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        outputs, name = self.shell.outputs, (options.get("transient") or {}).get("display_id")
        (outputs.update if options.get("update") else outputs.show)(data, metadata, name)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.clear(wait)


class LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        Shell.instance().outputs.show(format_dict, md_dict)


class Formatter(DisplayFormatter):
    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> Any:
        """The kit's panels are drawn, and so is each of a list of them."""
        obj = getattr(obj, "figure", obj) if _is_panel(obj) else obj  # that of a `Figure`
        if _is_panel(obj):
            return {"text/html": _drawing(obj), PLAIN: f"<{type(obj).__name__}>"}, {}
        if isinstance(obj, getattr(sys.modules.get("matplotlib.figure"), "Figure", ())):
            from lab_core.cells.figures import bundle

            return bundle(obj)
        if type(obj) in (list, tuple) and obj and all(map(_is_panel, obj)):
            display(*obj)
            return {}, {}
        return super().format(obj, include, exclude)  # type: ignore[no-untyped-call]


def start_shell() -> Shell:
    """It takes over this Python's streams and warnings for good, as a notebook's does."""
    config = Config({"HistoryManager": {"enabled": False, "hist_file": ":memory:"}})
    shell: Shell = Shell.instance(
        config=config,
        ipython_dir="",
        profile_dir=ProfileDir(),
        colors="nocolor",
        display_page=True,
        separate_in="",
        loop_runner=run_awaiting,
        compiler_class=Compiler,
        display_pub_class=Publisher,
        displayhook_class=LastValue,
    )
    shell.input_transformer_manager.cleanup_transforms.remove(leading_empty_lines)  # lines count
    shell.compile.reset_compiler_flags()  # or an open bracket is only "incomplete input"
    for tool in ("pip", "conda", "mamba"):
        magic = partial(lambda tool, line: shell.system(f"{tool} {line}"), tool)
        shell.magics_manager.magics["line"][tool] = magic
    shell.db = {}  # or `%cd` and `%store` would make a folder
    del shell.user_ns["open"]
    shell.push({"exit": sys.exit, "quit": sys.exit}, interactive=False)
    sys.path.append("")  # after `%cd`, Jupyter imports from the new folder
    builtins.input, sys.argv = no_input, [""]
    sys.stdout = text_stream(lambda text: shell.outputs.write("stdout", text), "stdout")
    sys.stderr = text_stream(lambda text: shell.outputs.write("stderr", text), "stderr")
    vars(sys)["__stdout__"] = sys.stdout  # to which code goes back after a redirection
    warnings.showwarning = shell.show_warning  # type: ignore[assignment]
    warnings.filterwarnings("ignore", "To exit: use")
    sys.addaudithook(refuse)
    after_import("asyncio", use_plain_loop)
    scripts = "IPython.core.magics.script"  # such as %%sh, which would first ask for a thread
    after_import(scripts, lambda module: setattr(module.ScriptMagics, "shebang", shell.getoutput))
    after_import("getpass", lambda module: setattr(module, "getpass", no_input))
    after_import("IPython.core.magics.execution", keep_brief)
    os.environ["MPLBACKEND"] = INLINE
    show_as_in_a_notebook()
    shell.run_cell("pass", silent=True)  # what IPython leaves to a first run, no rerun repeats
    display([0])  # to outputs that nobody reads
    return shell


def _is_panel(value: object) -> bool:
    return isinstance(value, Panel) and not isinstance(value, Download)


def _drawing(panel: Any) -> str:
    html = panel.still(downloads=False) if panel.is_drawing else panel.html()
    return f'<div class="panel">{html}</div>'
