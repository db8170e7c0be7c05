"""Running and timing both sides."""

import os
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


class Failure(Exception):
    """An area could not be measured, or its two sides disagree."""


def check(holds: object, otherwise: str) -> None:
    """Ends the area unless the two sides agree."""
    if not holds:
        raise Failure(otherwise)


def best_time(work: Callable[[], T], repeats: int = 3) -> tuple[float, T]:
    """The least wall time of some calls to a peer, and what the last one returned."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


@dataclass(frozen=True)
class Run:
    """One run of a program."""

    seconds: float
    megabytes: float
    output: str


@dataclass(frozen=True)
class Bench:
    """Where the built programs are, and an empty folder for the area's files."""

    programs: Path
    scratch: Path

    def data(self, relative: str) -> Path:
        """A path in the folder of corpora, such as `data/emodb`."""
        check("AFFECT_DATA" in os.environ, "set AFFECT_DATA to the folder of corpora")
        path = Path(os.environ["AFFECT_DATA"]) / relative
        check(path.exists(), f"{path} is missing")
        return path

    def kernel(self, *arguments: object, threads: int = 1, portable: bool = False, repeats: int = 3) -> Run:
        """The fastest of some runs of `kernel`, by the seconds of computation that it prints last."""
        command = (self.programs / "kernel", "--instruction-set", "portable" if portable else "best", *arguments)
        runs = [self.command(*command, threads=threads, repeats=1) for _ in range(repeats)]
        own = (Run(float(run.output.splitlines()[-1]), run.megabytes, run.output) for run in runs)
        return min(own, key=lambda run: run.seconds)

    def example(self, name: str, *arguments: object, threads: int = 1, repeats: int = 3) -> Run:
        """The fastest of some runs of an example program, start-up included."""
        return self.command(self.programs / "examples" / name, *arguments, threads=threads, repeats=repeats)

    def command(self, *command: object, threads: int = 1, repeats: int = 3) -> Run:
        """The fastest of some runs of any command, by wall time."""
        # A child of this process would count our memory as its own, so GNU time starts it.
        peak = self.scratch / "peak-kilobytes"
        words = [str(word) for word in ("time", "--format=%M", f"--output={peak}", *command)]
        environment = os.environ | {"RAYON_NUM_THREADS": str(threads)}

        def once() -> str:
            done = subprocess.run(words, env=environment, capture_output=True, text=True, check=False)
            check(done.returncode == 0, f"{' '.join(words[3:])} failed: {done.stderr.strip()}")
            return done.stdout

        seconds, output = best_time(once, repeats)
        return Run(seconds, int(peak.read_text()) * 1024 / 1e6, output)
