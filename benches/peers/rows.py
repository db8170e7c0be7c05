"""What an area reports. Each kind of row has a Markdown table of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from peers.bench import Run


@dataclass(frozen=True)
class Speed:
    """Seconds on one thread. `must` and `aim` are the peer's time over ours."""

    TITLE: ClassVar = "One thread, beside the peer"
    HEADER: ClassVar = ("Work", "Peer", "Its time", "Ours", "Speed-up", "Portable path")
    GOALS: ClassVar = ("Must reach", "Aim")

    work: str
    peer: str
    peer_seconds: float
    seconds: float
    portable_seconds: float | None = None
    must: float | None = None
    aim: float | None = None

    def met(self) -> bool:
        return self.must is None or self.peer_seconds / self.seconds >= self.must

    def cells(self) -> Sequence[str]:
        gain = self.peer_seconds / self.seconds
        portable = times(self.peer_seconds / self.portable_seconds) if self.portable_seconds else ""
        return self.work, self.peer, duration(self.peer_seconds), duration(self.seconds), times(gain), portable

    def goals(self) -> Sequence[str]:
        gain = self.peer_seconds / self.seconds
        return [verdict(f"{goal:,g}×", gain >= goal) if goal else "" for goal in (self.must, self.aim)]


@dataclass(frozen=True)
class Threads:
    """Seconds on one thread and on two, once the outputs are known to be the same."""

    TITLE: ClassVar = "Two threads, with the same output"
    HEADER: ClassVar = ("Work", "One thread", "Two threads", "Speed-up")
    GOALS: ClassVar = ("Must reach",)

    work: str
    one: float
    two: float
    must: float = 1.6

    def met(self) -> bool:
        return self.one / self.two >= self.must

    def cells(self) -> Sequence[str]:
        return self.work, duration(self.one), duration(self.two), times(self.one / self.two)

    def goals(self) -> Sequence[str]:
        return [verdict(f"{self.must}×", self.met())]


@dataclass(frozen=True)
class Growth:
    """Time and peak memory at the usual size, which `work` names, and at ten times that."""

    TITLE: ClassVar = "Ten times the size, on one thread"
    HEADER: ClassVar = ("Work at the usual size", "Time", "Memory", "Time at 10×", "Memory at 10×")
    GOALS: ClassVar = ("Must stay under",)

    work: str
    usual: Run
    tenfold: Run
    limit_megabytes: float | None = None
    limit_slowdown: float | None = None

    def limits(self) -> dict[str, bool]:
        """Each limit that there is, and whether it holds."""
        limits = {}
        if self.limit_megabytes:
            limits[f"{self.limit_megabytes:,g} MB"] = self.tenfold.megabytes < self.limit_megabytes
        if self.limit_slowdown:
            limits[f"{self.limit_slowdown:g}× the time"] = (
                self.tenfold.seconds < self.limit_slowdown * self.usual.seconds
            )
        return limits

    def met(self) -> bool:
        return all(self.limits().values())

    def cells(self) -> Sequence[str]:
        runs = (self.usual, self.tenfold)
        return self.work, *(cell for run in runs for cell in (duration(run.seconds), f"{run.megabytes:,.0f} MB"))

    def goals(self) -> Sequence[str]:
        return ["; ".join(verdict(limit, met) for limit, met in self.limits().items())]


Row = Speed | Threads | Growth


def markdown(rows: Sequence[Row], with_goals: bool) -> str:
    """A heading and a table for each kind of row that there is."""
    sections = []
    for kind in (Speed, Threads, Growth):
        header = [*kind.HEADER, *(kind.GOALS if with_goals else ())]
        if body := [[*row.cells(), *(row.goals() if with_goals else ())] for row in rows if isinstance(row, kind)]:
            lines = (f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *body))
            sections.append(f"### {kind.TITLE}\n\n" + "\n".join(lines))
    return "\n\n".join(sections)


def three_figures(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def duration(seconds: float) -> str:
    units = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"))
    scale, unit = next((unit for unit in units if seconds >= unit[0]), (1e-9, "ns"))
    return f"{three_figures(seconds / scale)} {unit}"


def times(ratio: float) -> str:
    return f"{three_figures(ratio)}×"


def verdict(goal: str, met: bool) -> str:
    return f"{goal}: {'met' if met else '**not met**'}"
