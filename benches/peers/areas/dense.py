"""The linear SVM, the linear SVR and PCA on dense rows, beside scikit-learn, which picks its own solver for each shape.

The rows are overlapping clouds that share five strong directions, as features of speech do. Fitting alone is timed.
"""

from collections.abc import Iterator

import numpy as np
from sklearn.decomposition import PCA
from sklearn.svm import LinearSVC, LinearSVR

from peers.bench import Bench, best_time, check
from peers.points import Floats
from peers.rows import Row, Speed

CLASSES = 6
SHAPES = ((300, 1_000), (4_000, 256), (50_000, 30))


def clouds(rows: int, width: int) -> Floats:
    """Standardised points, with the class in the last column."""
    rng = np.random.default_rng(0)
    classes = rng.integers(CLASSES, size=rows)
    shared = rng.normal(size=(rows, 5)) @ rng.normal(size=(5, width)) / 2
    points = rng.normal(size=(CLASSES, width))[classes] * 2 / np.sqrt(width) + shared + rng.normal(size=(rows, width))
    return np.column_stack([(points - points.mean(axis=0)) / points.std(axis=0), classes])


def objective(model: str, points: Floats, targets: Floats, weights: Floats) -> float:
    """What the model minimises, summed over its functions. For PCA it is the scatter that is left."""
    if model == "pca":
        return float(((points - points @ weights.T @ weights) ** 2).sum())
    values = points @ weights[:, :-1].T + weights[:, -1]
    signs = np.where(targets[:, None] == np.arange(CLASSES), 1, -1)
    slacks = np.maximum(1 - signs * values, 0) if model == "svm" else targets[:, None] - values
    return float((weights**2).sum() / 2 + (slacks**2).sum())


def peer(model: str, points: Floats, targets: Floats) -> Floats:
    if model == "pca":
        return np.asarray(PCA(10, random_state=0).fit(points).components_)
    estimator = (
        LinearSVC(random_state=0) if model == "svm" else LinearSVR(loss="squared_epsilon_insensitive", dual="auto")
    )
    estimator.fit(points, targets)
    return np.column_stack([np.atleast_2d(estimator.coef_), estimator.intercept_])


def speed(bench: Bench, model: str, name: str, table: Floats) -> Speed:
    source, out = bench.scratch / "points.npy", bench.scratch / "weights.npy"
    points, targets = np.ascontiguousarray(table[:, :-1]), table[:, -1]
    if model == "svr":
        # Our bias is drawn towards the targets' mean and the peer's towards 0, so this makes the problems the same.
        targets = targets - targets.mean()
    np.save(source, np.column_stack([points, targets]))
    run = bench.kernel("dense", model, source, out)
    seconds, weights = best_time(lambda: peer(model, points, targets), repeats=2)
    ours, theirs = (objective(model, points, targets, own) for own in (np.load(out), weights))
    check(ours <= 1.001 * theirs, f"our objective of {model} is {ours}, and the peer's {theirs}")
    return Speed(f"{name}, {len(points):,} × {points.shape[1]:,}", "scikit-learn", seconds, run.seconds, aim=2)


def compare(bench: Bench) -> Iterator[Row]:
    names = {"svm": "Dense linear SVM, 6 classes", "svr": "Dense linear SVR", "pca": "Ten principal components"}
    for model, name in names.items():
        for shape in SHAPES:
            yield speed(bench, model, name, clouds(*shape))
