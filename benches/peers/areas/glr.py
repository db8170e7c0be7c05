"""GLR clustering beside fastcluster's Ward, which has a far cheaper cost.

No peer has this linkage, so NumPy checks our merges against its definition.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import fastcluster
import numpy as np
from scipy.cluster.hierarchy import is_valid_linkage

from peers.bench import Bench, Run, best_time, check
from peers.points import Floats, mixture
from peers.rows import Growth, Row, Speed, Threads

ROWS = 4_325
RIDGE = 0.1


@dataclass(frozen=True)
class Clusters:
    """The statistics of each cluster of a dendrogram, by its number."""

    sizes: Floats
    means: Floats
    scatters: Floats

    def __getitem__(self, ids: int | list[int] | slice) -> "Clusters":
        return Clusters(self.sizes[ids], self.means[ids], self.scatters[ids])

    def union(self, other: "Clusters") -> "Clusters":
        sizes, gaps = self.sizes + other.sizes, other.means - self.means
        between = self.sizes * other.sizes / sizes * gaps * gaps.swapaxes(-1, -2)
        return Clusters(sizes, self.means + gaps * other.sizes / sizes, self.scatters + other.scatters + between)

    def scores(self) -> Floats:
        covariances = self.scatters / self.sizes + RIDGE * np.eye(self.scatters.shape[-1])
        return np.asarray(self.sizes[..., 0, 0] * np.linalg.slogdet(covariances).logabsdet)

    def costs(self, other: "Clusters") -> Floats:
        return (self.union(other).scores() - self.scores() - other.scores()) / 2


def check_merges(points: Floats, linkage: Floats) -> None:
    """Checks every cost, and at ten steps that no other partner was cheaper for either cluster."""
    check(is_valid_linkage(linkage), "SciPy refuses the linkage matrix")
    (rows, width), total = points.shape, 2 * len(points) - 1
    tree = Clusters(np.ones((total, 1, 1)), np.zeros((total, width, 1)), np.zeros((total, width, width)))
    tree.means[:rows, :, 0] = points
    live = set(range(rows))
    for step, (left, right) in enumerate(linkage[:, :2].astype(int).tolist()):
        cost, new = linkage[step, 2], rows + step
        if step % (rows // 10) == rows // 20:
            others = tree[list(live - {left, right})]
            least = min(tree[part].costs(others).min() for part in (left, right))
            check(least > cost - 1e-6 * (1 + cost), f"merge {step} is not the cheapest")
        union = tree[left].union(tree[right])
        tree.sizes[new], tree.means[new], tree.scatters[new] = union.sizes, union.means, union.scatters
        live ^= {left, right, new}
    scores = tree.scores()
    costs = (scores[rows:] - scores[linkage[:, :2].astype(int)].sum(axis=1)) / 2
    check(np.allclose(costs, linkage[:, 2], rtol=1e-6, atol=1e-6), "a merge has the wrong cost")


def cluster(bench: Bench, points: Floats, repeats: int, threads: int = 1, portable: bool = False) -> tuple[Run, Floats]:
    source, out = bench.scratch / "points.npy", bench.scratch / "linkage.npy"
    np.save(source, points)
    return bench.kernel("glr", source, out, repeats=repeats, threads=threads, portable=portable), np.load(out)


def ward(points: Floats, repeats: int) -> float:
    return best_time(lambda: fastcluster.linkage_vector(points, method="ward"), repeats)[0]


def usual_size(bench: Bench, kind: str, points: Floats, must: float | None = None, aim: float | None = None) -> Speed:
    (best, linkage), (portable, same) = cluster(bench, points, 3), cluster(bench, points, 2, portable=True)
    check_merges(points, linkage)
    check(np.allclose(linkage, same), "the portable path merges differently")
    work = f"GLR, {len(points):,} × {points.shape[1]}{kind}"
    return Speed(work, "fastcluster, Ward", ward(points, 3), best.seconds, portable.seconds, must, aim)


def compare(bench: Bench) -> Iterator[Row]:
    usual, large = mixture(ROWS, 20)[0], mixture(10 * ROWS, 20)[0]
    yield usual_size(bench, "", usual, must=1, aim=2)

    (one, linkage), (two, same) = cluster(bench, large, 1), cluster(bench, large, 1, threads=2)
    check(np.array_equal(linkage, same), "the merges depend on the thread count")
    check_merges(large, linkage)
    work = f"GLR, {len(large):,} × 20"
    yield Speed(work, "fastcluster, Ward", ward(large, 1), one.seconds, must=1, aim=2)
    yield Threads(work, one.seconds, two.seconds)
    yield Growth(f"GLR, {ROWS:,} × 20", cluster(bench, usual, 3)[0], one, limit_megabytes=200)

    for width in (8, 12, 16, 24):
        yield usual_size(bench, "", mixture(ROWS, width)[0], must=1 / 1.25, aim=2)
    rng = np.random.default_rng(0)
    yield usual_size(bench, ", uniform", rng.uniform(-(3**0.5), 3**0.5, usual.shape))
    yield usual_size(bench, ", each point about 4 times", usual[rng.integers(ROWS // 4, size=ROWS)])
    yield usual_size(bench, ", offset by 1e6", usual + 1e6)
