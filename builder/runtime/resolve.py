"""From the packages that an author names to the wheels that the page needs."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.tags import compatible_tags, cpython_tags, sys_tags
from packaging.utils import InvalidWheelFilename, canonicalize_name, parse_wheel_filename

from builder.problems import LabpressError
from builder.runtime.distribution import Listed
from builder.runtime.distribution import shipped as shipped_packages
from builder.runtime.downloads import NETWORK_TROUBLE, Pin, download, pinned_wheels, read_pins
from builder.runtime.target import EMSCRIPTEN_VERSION, MAJOR, MINOR, PLATFORM, PYTHON_VERSION
from builder.runtime.wheel import Wheel
from builder.toolchain import download_failure

KINDS = f"pure Python (py3-none-any) or built for Pyodide (cp{MAJOR}{MINOR}, {PLATFORM})"

# The same wheels bake on the host, so take what any Python that labpress runs on would need.
ENVIRONMENTS = [
    {
        "implementation_name": "cpython",
        "implementation_version": version,
        "os_name": "posix",
        "platform_machine": "wasm32",
        "platform_python_implementation": "CPython",
        "platform_release": EMSCRIPTEN_VERSION,
        "platform_system": "Emscripten",
        "platform_version": "#1",
        "python_full_version": version,
        "python_version": version.rpartition(".")[0],
        "sys_platform": "emscripten",
    }
    for version in ("3.12.0", "3.13.0", PYTHON_VERSION)
]


type Lookup = Callable[[str], Listed | None]


def resolve(
    names: Sequence[str], own: Sequence[Wheel], earlier: Sequence[Pin], in_pyodide: Lookup
) -> tuple[list[Wheel], list[Listed]]:
    """`own` wheels, and the newest that fit of the others, unless an `earlier` pin still fits.

    Pyodide's build is the first choice for a dependency, and the second for one of the `names`.

    When a later requirement rules out a choice, the walk starts again knowing it. It never tries
    an older version of one package to suit another, which the author can do with a specifier.
    """
    fixed = {canonicalize_name(wheel.name): wheel for wheel in own}
    shipped = {canonicalize_name(pin.name): pin for pin in read_pins("shipped.txt")}
    preferred: dict[str, Pin] = {canonicalize_name(pin.name): pin for pin in earlier}
    if clash := sorted(fixed.keys() & shipped.keys()):
        raise LabpressError(f"packages: labpress ships {shipped[clash[0]]}; remove that wheel.")
    roots = [(_parse(name), "") for name in [*names, *fixed]]
    allowed: dict[str, SpecifierSet] = {}
    chosen: dict[str, Wheel | Listed] = dict(fixed.items())

    while True:
        reached: dict[str, set[str]] = {}  # with the extras that were followed
        queue = list(roots)
        for requirement, parent in queue:
            name = canonicalize_name(requirement.name)
            need = f"{requirement}, which {parent} needs," if parent else str(requirement)
            versions = allowed[name] = allowed.get(name, SpecifierSet()) & requirement.specifier
            if settled := shipped.get(name) or fixed.get(name):
                if not versions.contains(settled.version, prereleases=True):
                    raise LabpressError(
                        f"packages: {need} does not accept the {name} {settled.version} "
                        "that the page has."
                    )
                if name in shipped:
                    continue
            elif name not in chosen or not versions.contains(chosen[name].version, True):
                chosen[name] = _choose(name, versions, need, preferred, in_pyodide, bool(parent))
                if name in reached:
                    break
            extras = {"", *requirement.extras} - reached.setdefault(name, set())
            reached[name] |= extras
            if isinstance(wheel := chosen[name], Wheel):  # Pyodide's lock knows what its own need
                queue += [(each, name) for each in _dependencies(wheel, extras)]
        else:
            found = [chosen[name] for name in sorted(reached)]
            wheels = [each for each in found if isinstance(each, Wheel)]
            return wheels, [each for each in found if isinstance(each, Listed)]


def own_wheel(file: Path, data: bytes) -> Wheel:
    try:
        tags = parse_wheel_filename(file.name)[3]
    except InvalidWheelFilename as error:
        raise LabpressError(f"packages: {error}") from None
    python = (MAJOR, MINOR)
    runs = {
        *cpython_tags(python, [f"cp{MAJOR}{MINOR}"], [PLATFORM]),
        *compatible_tags(python, None, [PLATFORM]),
    }
    if not tags & runs:
        raise LabpressError(
            f"packages: {file.name} cannot run in a browser. A wheel must be {KINDS}."
        )
    return Wheel(data, file.name)


def host_twin(file: Path) -> Wheel:
    """The build for this computer of an author's compiled wheel. An index has only namesakes."""
    name, version, *_ = parse_wheel_filename(file.name)
    for other in sorted(file.parent.glob(f"{file.name.partition('-')[0]}-{version}-*.whl")):
        if not parse_wheel_filename(other.name)[3].isdisjoint(sys_tags()):
            return Wheel(other.read_bytes(), other.name)
    raise LabpressError(
        f"packages: labs also run in CPython, so put a wheel of {name}=={version} "
        f"for this computer beside {file.name}."
    )


def _parse(text: str) -> Requirement:
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        raise LabpressError(
            f"packages: {text!r} is neither a name such as mpmath or mpmath==1.3.0, "
            "nor the path of a .whl file."
        ) from None
    if requirement.url:
        raise LabpressError(
            f"packages: {text} names an address. Save the wheel in the project and give its path."
        )
    return requirement


def _dependencies(wheel: Wheel, extras: set[str]) -> Iterator[Requirement]:
    settings = [each | {"extra": extra} for each in ENVIRONMENTS for extra in extras]
    for line in wheel.metadata.get_all("Requires-Dist", []):
        marker = Requirement(line).marker
        if any(marker is None or marker.evaluate(setting) for setting in settings):
            yield _parse(line.partition(";")[0])


def _choose(
    name: str,
    versions: SpecifierSet,
    need: str,
    preferred: Mapping[str, Pin],
    in_pyodide: Lookup,
    is_dependency: bool,
) -> Wheel | Listed:
    def pyodides() -> Listed | None:
        entry = None if name in shipped_packages() else in_pyodide(name)
        return entry if entry and versions.contains(entry.version, prereleases=True) else None

    if (pin := preferred.get(name)) and versions.contains(pin.version, prereleases=True):
        return Wheel(pinned_wheels([pin])[0], name)
    if is_dependency and (entry := pyodides()):
        return entry
    wheels, complaint = download([f"{name}{versions}"])
    if wheels:
        return Wheel(wheels[0], name)
    if entry := pyodides():
        return entry
    if NETWORK_TROUBLE.search(complaint):
        raise download_failure(name, "pip", complaint)
    offered = re.search(r"from versions: (\d[^)]*)\)", complaint)
    reason = (
        f"None fits {name}{versions}; the newest that runs there is {offered[1].split()[-1]}."
        if offered
        else f"A wheel must be {KINDS}, and pip finds none. Is the name spelled right?"
    )
    if entry := in_pyodide(name):
        reason = f"Pyodide has only {entry}."
    raise LabpressError(f"packages: {need} has no wheel that runs in a browser. {reason}")
