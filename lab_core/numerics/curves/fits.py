"""What can be asked of a fitted polynomial, whichever method found it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from lab_core.numerics.arrays import Array
from lab_core.numerics.curves.spectrum import Spectrum
from lab_core.numerics.series.cosine_sums import Grid
from lab_core.numerics.work import Work, stage


class Curve(ABC):
    """Values that pass the largest double come out infinite or NaN."""

    @abstractmethod
    def at(self, points: Array) -> Work[Array]:
        """Values that stay accurate where a wild curve is small, and a little beyond [−1, 1]."""

    def on(self, grid: Grid) -> Work[Array]:
        """Many values quickly, right to about eleven digits of the largest."""
        return self.at(grid.points)


@dataclass(frozen=True)
class Remainder(Curve):
    """A curve less a small part of it, which is as accurate as the whole where that is small."""

    whole: Curve
    part: Curve

    def at(self, points: Array) -> Work[Array]:
        values = yield from stage(self.whole.at(points), 0, 0.5)
        return values - (yield from stage(self.part.at(points), 0.5, 1))

    def on(self, grid: Grid) -> Work[Array]:
        values = yield from stage(self.whole.on(grid), 0, 0.5)
        return values - (yield from stage(self.part.on(grid), 0.5, 1))


class Fit(Curve):
    @abstractmethod
    def spectrum(self) -> Work[Spectrum]: ...

    @abstractmethod
    def truncated(self, degree: int, x: Array, y: Array, error: float) -> Work[tuple[Curve, float]]:
        """The terms up to `degree` and their training RMSE, given the data and the whole fit's.

        The whole fit's residual is orthogonal to the terms dropped, so their squares add.
        """
