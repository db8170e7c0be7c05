"""GLR clustering beside fastcluster's Ward, which has a far cheaper cost.

No peer has this linkage, so NumPy checks our merges against its definition.
"""

from collections.abc import Iterator
from itertools import groupby

import fastcluster
import numpy as np
from scipy.cluster.hierarchy import is_valid_linkage

from peers.bench import Bench, Run, best_time, check
from peers.points import Floats, mixture
from peers.rows import Growth, Row, Speed, Threads

ROWS = 4_325
RIDGE = 0.1


def scores(points: Floats, clusters: list[list[int]]) -> Floats:
    """n·ln|S/n + εI| less n·ln|εI|, from the rows of each cluster. All have the same size."""
    rows = points[clusters]
    rows -= rows.mean(axis=1, keepdims=True)
    size, width = rows.shape[1:]
    # Both products give the same determinant.
    products = rows @ rows.swapaxes(1, 2) if size < width else rows.swapaxes(1, 2) @ rows
    return np.asarray(size * np.linalg.slogdet(products / (size * RIDGE) + np.eye(min(size, width))).logabsdet)


def costs(points: Floats, part: list[int], others: list[list[int]]) -> Floats:
    """The cost of merging `part` with each of `others`, which all have the same size."""
    unions = scores(points, [part + other for other in others])
    return (unions - scores(points, [part]) - scores(points, others)) / 2


def check_merges(points: Floats, linkage: Floats) -> None:
    """Checks every cost, and at ten steps that no other partner was cheaper for either cluster."""
    check(is_valid_linkage(linkage), "SciPy refuses the linkage matrix")
    rows = len(points)
    live = {row: [row] for row in range(rows)}
    for step, (left, right, cost, _) in enumerate(linkage):
        parts = live.pop(int(left)), live.pop(int(right))
        expected = costs(points, parts[0], [parts[1]])
        check(np.allclose(expected, cost, rtol=1e-6, atol=1e-6), f"merge {step} has the wrong cost")
        if step % (rows // 10) == rows // 20:
            by_size = [list(others) for _, others in groupby(sorted(live.values(), key=len), key=len)]
            least = min(costs(points, part, others).min() for part in parts for others in by_size)
            check(least > cost - 1e-6 * (1 + cost), f"merge {step} is not the cheapest")
        live[rows + step] = parts[0] + parts[1]


def cluster(bench: Bench, points: Floats, repeats: int, threads: int = 1, portable: bool = False) -> tuple[Run, Floats]:
    source, out = bench.scratch / "points.npy", bench.scratch / "linkage.npy"
    np.save(source, points)
    return bench.kernel("glr", source, out, repeats=repeats, threads=threads, portable=portable), np.load(out)


def ward(points: Floats, repeats: int) -> float:
    return best_time(lambda: fastcluster.linkage_vector(points, method="ward"), repeats)[0]


def speed(bench: Bench, kind: str, points: Floats, must: float | None = None, aim: float | None = None) -> Speed:
    # A few milliseconds need more tries to be timed well.
    repeats = 3 if len(points) >= 1_000 else 15
    best, linkage = cluster(bench, points, repeats)
    portable, same = cluster(bench, points, repeats // 2 + 1, portable=True)
    check_merges(points, linkage)
    check(np.allclose(linkage, same), "the portable path merges differently")
    work = f"GLR, {len(points):,} × {points.shape[1]}{kind}"
    return Speed(work, "fastcluster, Ward", ward(points, repeats), best.seconds, portable.seconds, must, aim)


def compare(bench: Bench) -> Iterator[Row]:
    usual, large = mixture(ROWS, 20)[0], mixture(10 * ROWS, 20)[0]
    yield speed(bench, "", usual, must=2, aim=4)

    (one, linkage), (two, same) = cluster(bench, large, 1), cluster(bench, large, 1, threads=2)
    check(np.array_equal(linkage, same), "the merges depend on the thread count")
    check_merges(large, linkage)
    work = f"GLR, {len(large):,} × 20"
    yield Speed(work, "fastcluster, Ward", ward(large, 1), one.seconds, must=1, aim=2)
    yield Threads(work, one.seconds, two.seconds)
    yield Growth(f"GLR, {ROWS:,} × 20", cluster(bench, usual, 3)[0], one, limit_megabytes=200)

    small = [(500, 20), (700, 20)]
    narrow = [(ROWS, width) for width in (2, 4, 8, 12, 16, 24)]
    wide = [(400, 384), (1_000, 300), (2_000, 384)]
    for rows, width in small + narrow + wide:
        yield speed(bench, "", mixture(rows, width)[0], must=1, aim=2)
    rng = np.random.default_rng(0)
    yield speed(bench, ", uniform", rng.uniform(-(3**0.5), 3**0.5, usual.shape))
    yield speed(bench, ", each point about 4 times", usual[rng.integers(ROWS // 4, size=ROWS)])
    yield speed(bench, ", offset by 1e6", usual + 1e6)
    yield speed(bench, ", heavy-tailed", rng.normal(size=usual.shape) / np.sqrt(rng.chisquare(3, size=(ROWS, 1))))
