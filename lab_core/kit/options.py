"""Checking what an author chose, with a message that lists what there is to choose from."""

from collections.abc import Collection


def one_of(options: Collection[str], kind: str, value: object) -> None:
    if not (isinstance(value, str) and value in options):
        raise ValueError(f"there is no {kind} {value!r}; use {_listed(options)}")


def only_options(options: Collection[str], owner: str, given: Collection[str]) -> None:
    for name in given:
        if name not in options:
            raise TypeError(f"{owner} has no option {name!r}; use {_listed(options)}") from None


def _listed(options: Collection[str]) -> str:
    return " or ".join(", ".join(options).rsplit(", ", 1))
