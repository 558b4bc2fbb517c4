"""What a cell found missing. If it catches the error, its result may differ from Jupyter's."""

from lab_core.cells.obstacles import Obstacle

ELSEWHERE = ("google", "google.colab")  # code imports this only to learn where it runs


class Lacks(dict[tuple[str, str], None]):
    """Each is a kind and a name, in the order in which they were met."""

    def note(self, error: BaseException) -> None:
        if isinstance(error, ModuleNotFoundError) and error.name and error.name not in ELSEWHERE:
            self["module", error.name] = None
        elif isinstance(error, NameError) and error.name:
            self["name", error.name] = None
        elif isinstance(error, FileNotFoundError) and isinstance(error.filename, str):
            self["file", error.filename] = None
        elif obstacle := _obstacle_behind(error):
            self["obstacle", str(obstacle)] = None


def _obstacle_behind(error: BaseException | None) -> Obstacle | None:
    """A library wraps it in an error of its own."""
    while error is not None and not isinstance(error, Obstacle):
        error = error.__context__
    return error
