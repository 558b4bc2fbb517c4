import subprocess
import sys

import pytest

from builder.runtime import Packages, pack_runtime
from tests.builder.runtime.wheel_maker import make_wheel


def test_a_package_arrives_with_its_first_import(open_console, make_site, tmp_path):
    files = {"own/dice.py": "import numpy.random, tomllib\n", "own/old.py": "print 'Python 2'"}
    wheel = make_wheel(tmp_path, "own", "1.5", "numpy", files=files)
    assert "The terms of own." in pack_runtime({}, Packages([wheel.name], tmp_path)).notices
    console = open_console((make_site([wheel.name], tmp_path) / "index.html").as_uri())
    console.ask()
    assert "packages" not in console.packs
    assert console.ask("own.version", "import own.dice") == "1.5"
    assert "packages" in console.packs


@pytest.mark.installs
def test_published_wheels_run_on_both_sides(open_console, make_site, host, tmp_path):
    packages = ["mpmath==1.3.0", "msgpack"]
    console = open_console(host(make_site(packages, tmp_path)))
    assert console.ask("mpmath.nstr(mpmath.pi, 10)", "import mpmath") == "3.141592654"
    native = "msgpack.__version__, msgpack.Packer.__module__, msgpack.packb([1, 'a'])"
    folders = [str(folder) for folder in Packages(packages, tmp_path).folders()]
    code = f"import sys; sys.path[:0] = {folders}; import msgpack; print(({native}))"
    on_the_host = subprocess.check_output([sys.executable, "-c", code], text=True).strip()
    assert console.ask(native, "import msgpack") == on_the_host
    assert "_cmsgpack" in on_the_host
