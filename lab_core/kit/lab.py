"""What a lab is: a state, a pure compute, a pure view, and actions from state to state."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, field, is_dataclass
from functools import cached_property
from typing import Any, Final, Literal

from lab_core.kit.display.panels import Panel
from lab_core.kit.record import record
from lab_core.kit.state.fields import within
from lab_core.kit.state.schema import Schema

type Settings = Mapping[str, object]
type Tolerance = float | Literal["rounding"] | None  # of a comparison; None asks for the same bytes

ROUNDING: Final = "rounding"


@record
class Progress:
    """What a slow `compute` yields: the share that is done, and perhaps a result to show so far."""

    fraction: float
    result: Any = None


@record
class Action[S]:
    """`apply(state, *texts)` gives the next state. With a label, the action gets a button."""

    apply: Callable[..., S]
    label: str | None = None
    when: Callable[[S], bool] = lambda _: True

    @property
    def name(self) -> str:
        return self.apply.__name__


@record
class Lab[S]:
    _: KW_ONLY
    title: str
    state: type[S]
    compute: Callable[[S], Any]  # a result, or a generator of Progress that returns one
    view: Callable[[S, Any], Panel | Iterable[Panel | None]]
    actions: Sequence[Action[S]] = ()
    on_edit: Callable[[S, S], S] = lambda _, after: after  # what else follows from a reader's edit
    on_jump: Callable[[S, S], S] | None = None  # what a link or Undo must not make the lab forget
    replay: Mapping[str, Settings] = field(default_factory=dict)  # each step's label and changes
    bake: Sequence[Settings] = ()  # states that answer before Python starts
    goldens: Sequence[Settings] = ()  # more states for `verify`; refused ones are welcome
    probes: Sequence[Callable[[], object]] = ()  # results for `verify` that no state reaches
    tolerance: float | None = None  # by default rounding is allowed; 0 demands the same bytes

    def __post_init__(self) -> None:
        if not (isinstance(self.state, type) and is_dataclass(self.state)):
            raise TypeError("state must be a class with @dataclass(frozen=True) above it")
        if not all(isinstance(action, Action) for action in self.actions):
            raise TypeError('give each action as Action(function, "Label")')
        if len({action.name for action in self.actions}) < len(self.actions):
            raise ValueError("each action needs a function with a name of its own, made by def")
        if not (self.tolerance is None or within(self.tolerance, 0, 1)):
            raise ValueError(f"tolerance is a number from 0 to 1, not {self.tolerance!r}")
        _ = self.schema  # so that a fault in it is reported at the lab's own line

    @cached_property
    def schema(self) -> Schema[S]:
        return Schema(self.state)

    @property
    def compared_within(self) -> Tolerance:
        return ROUNDING if self.tolerance is None else self.tolerance or None

    def run(self, **values: object) -> Any:
        """The finished result for a state, as `compute` gave it."""
        return finish(self.compute(self.schema.make(values)))


class Steps:
    """The steps of an outcome that may be a generator. After the last one, `result` is set."""

    def __init__(self, outcome: object) -> None:
        self.result: Any = outcome

    def __iter__(self) -> Iterator[Any]:
        if isinstance(self.result, Generator):
            self.result = yield from self.result


def finish[T](work: Generator[object, None, T]) -> T:
    """Run a generator to its end, and give what it returns."""
    steps = Steps(work)
    for _ in steps:
        pass
    result: T = steps.result
    return result
